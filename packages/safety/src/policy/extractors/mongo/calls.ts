/** One method call in a MongoDB shell script. */
export interface MongoCall {
  method: string
  /** The collection or database it is made on, where the script names one. */
  receiver: string | undefined
  /** The first tokens of its arguments, strings without their quotes. */
  start: string[]
}

const TOKEN = /[\w$]+|\/\/[^\n]*|\/\*|\S/g
const QUOTES = new Set(["'", '"', "`"])
const LOOKAHEAD = 4

/** Finds the calls in a script, in one pass. Text in strings and comments is data. */
export function mongoCalls(script: string): MongoCall[] {
  const tokens = tokenize(script)
  return tokens.flatMap((method, at) => {
    if (tokens[at - 1] !== "." || tokens[at + 1] !== "(") return []
    // `db.orders.drop()`, or `db.getCollection("orders").drop()` and `db["orders"].drop()`
    const receiver = tokens[at - 2] === ")" || tokens[at - 2] === "]" ? tokens[at - 3] : tokens[at - 2]
    const start = tokens.slice(at + 2, at + 2 + LOOKAHEAD).map(unquote)
    return [{ method, receiver: receiver === "db" || !receiver ? undefined : unquote(receiver), start }]
  })
}

/** A string keeps its opening quote, so that it never equals a name or a bracket. */
function tokenize(script: string): string[] {
  const tokens: string[] = []
  TOKEN.lastIndex = 0
  for (let match = TOKEN.exec(script); match; match = TOKEN.exec(script)) {
    const [text] = match
    if (QUOTES.has(text)) {
      const end = closingQuote(script, match.index)
      tokens.push(script.slice(match.index, end))
      TOKEN.lastIndex = end + 1
    } else if (text === "/*") {
      const end = script.indexOf("*/", match.index + 2)
      TOKEN.lastIndex = end < 0 ? script.length : end + 2
    } else if (!text.startsWith("//")) tokens.push(text)
  }
  return tokens
}

function closingQuote(script: string, start: number): number {
  let at = start + 1
  while (at < script.length && script[at] !== script[start]) at += script[at] === "\\" ? 2 : 1
  return at
}

const unquote = (token: string): string => (QUOTES.has(token.charAt(0)) ? token.slice(1) : token)
