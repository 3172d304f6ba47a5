/** `mysql` has backslash escapes, `#` comments and comments that run; `standard` has `$$` strings and `[names]`. */
export type Dialect = "standard" | "mysql"

export interface Token {
  /** `name` is a quoted identifier; `meta` is a line for the client itself, such as `\dt` or `.tables`. */
  kind: "word" | "name" | "string" | "symbol" | "meta"
  /** Without its quotes. */
  text: string
  /** A word in lower case, or a symbol. Empty for the other kinds, so that quoted text is never taken for a keyword. */
  key: string
}

/** What a reader found, if it is not white space or a comment, and where it ends. */
type Read = [token: Token | undefined, end: number]

const SPACE = /\s+/y
/** Private-use characters stand for text that the shell would fill in. */
const WORD = /[\p{L}\p{N}\p{Co}_@][\p{L}\p{N}\p{Co}_@$]*/uy
const DOLLAR_TAG = /\$[A-Za-z_]{0,63}\$/y
const BRACKETED_NAME = /\[[^[\]\n]{1,128}\]/y
const RUNNING_COMMENT_EDGE = /\/\*M?!\d*|\*\//y
const DOT_COMMAND = /\.[a-z]/y

/** Splits SQL into tokens in one pass. Any text is accepted: a quote or comment left open runs to the end. */
export function tokenize(sql: string, dialect: Dialect): Token[] {
  const tokens: Token[] = []
  for (let at = 0; at < sql.length; ) {
    const [token, end] = skipBlank(sql, at, dialect) ?? readToken(sql, at, dialect, tokens.at(-1))
    if (token) tokens.push(token)
    at = end
  }
  return tokens
}

function skipBlank(sql: string, at: number, dialect: Dialect): Read | undefined {
  const blank = matchAt(SPACE, sql, at) ?? (dialect === "mysql" ? matchAt(RUNNING_COMMENT_EDGE, sql, at) : undefined)
  if (blank) return [undefined, at + blank.length]
  if (sql.startsWith("--", at) || (dialect === "mysql" && sql[at] === "#")) return [undefined, find(sql, "\n", at)]
  if (sql.startsWith("/*", at)) return [undefined, find(sql, "*/", at + 2) + 2]
  return undefined
}

function readToken(sql: string, at: number, dialect: Dialect, previous: Token | undefined): Read {
  const char = sql.charAt(at)
  const startsStatement = !previous || previous.key === ";" || previous.kind === "meta"
  if (char === "'") return readQuoted("string", sql, at, dialect === "mysql" || previous?.key === "e")
  if (char === '"' || char === "`") return readQuoted("name", sql, at, dialect === "mysql" && char === '"')
  if (char === "\\" || (startsStatement && matchAt(DOT_COMMAND, sql, at))) return readMeta(sql, at, dialect)

  const word = matchAt(WORD, sql, at)
  if (word) return [{ kind: "word", text: word, key: word.toLowerCase() }, at + word.length]
  const enclosed = dialect === "standard" ? (readDollarString(sql, at) ?? readBracketedName(sql, at)) : undefined
  return enclosed ?? [{ kind: "symbol", text: char, key: char }, at + 1]
}

function readQuoted(kind: Token["kind"], sql: string, start: number, backslashEscapes: boolean): Read {
  const quote = sql.charAt(start)
  let at = start + 1
  while (at < sql.length) {
    const escapes = sql[at] === quote ? sql[at + 1] === quote : backslashEscapes && sql[at] === "\\"
    if (!escapes && sql[at] === quote) break
    at += escapes ? 2 : 1
  }
  return [{ kind, text: sql.slice(start + 1, at).replaceAll(quote + quote, quote), key: "" }, at + 1]
}

/** MySQL's are one letter long (`\G`); the other clients' take the rest of the line. */
function readMeta(sql: string, at: number, dialect: Dialect): Read {
  const end = dialect === "mysql" && sql[at + 1] !== "!" ? at + 2 : find(sql, "\n", at)
  return [{ kind: "meta", text: sql.slice(at, end).trimEnd(), key: "" }, end]
}

function readDollarString(sql: string, at: number): Read | undefined {
  const tag = matchAt(DOLLAR_TAG, sql, at)
  if (!tag) return undefined
  const end = find(sql, tag, at + tag.length)
  return [{ kind: "string", text: sql.slice(at + tag.length, end), key: "" }, end + tag.length]
}

function readBracketedName(sql: string, at: number): Read | undefined {
  const name = matchAt(BRACKETED_NAME, sql, at)
  return name ? [{ kind: "name", text: name.slice(1, -1), key: "" }, at + name.length] : undefined
}

function matchAt(pattern: RegExp, text: string, at: number): string | undefined {
  pattern.lastIndex = at
  return pattern.exec(text)?.[0]
}

function find(text: string, needle: string, from: number): number {
  const index = text.indexOf(needle, from)
  return index < 0 ? text.length : index
}
