// Reads PowerShell as commands and their arguments. Expressions are only split into words and groups.
import { MAX_NESTING } from "../values.ts"

export type Part =
  | { kind: "bare" | "quoted"; text: string }
  | { kind: "variable"; name: string }
  | { kind: "group"; isBlock: boolean; body: Statement[] }

export type Word = Part[]
/** Operators that stand between words, such as `,`, `=` and `>`, are bare words of their own. */
export type Command = Word[]
export interface Statement {
  pipeline: Command[]
  /** What joins it to the next statement. */
  joiner: ";" | "&&" | "||"
}

const SPACE = /(?:[^\S\n]|`\r?\n|<#[\s\S]*?(?:#>|$)|#.*)+/y
const SEPARATOR = /&&|\|\||[|;\n]/y
const OPERATOR = /[\d*]?>>?(?:&\d)?|[,&]|[-+*/]?=(?!\S*[\\/]{2})/y
const BARE = /[^\s;|&,(){}'"`$>‘’“”]+|\$/y
const VARIABLE = /\$(?:\{([^}\n]{1,200})\}|((?:\w+:(?=\w))?\w+))/y
const GROUP = /[$@]?\(|@?\{/y
const SINGLE_QUOTED = /['‘’]((?:[^'‘’]+|['‘’]{2})*)(['‘’]?)/y
const HERE_STRING = /@(['"])\r?\n/y
const DOUBLE_QUOTED_TEXT = /[^"“”`$]+|["“”]{2}|\$/y

class Parser {
  #at = 0
  complete = true
  constructor(readonly source: string) {}

  #take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.#at
    const match = pattern.exec(this.source)
    if (match) this.#at = pattern.lastIndex
    return match
  }

  get #next(): string {
    return this.source[this.#at] ?? ""
  }

  statements(depth: number): Statement[] {
    const statements: Statement[] = []
    let pipeline: Command[] = []
    while (this.#next) {
      const command = this.#command(depth)
      if (command.length) pipeline.push(command)
      const separator = this.#take(SEPARATOR)?.[0]
      if (separator === "|" || (separator === "\n" && !command.length)) continue
      if (pipeline.length)
        statements.push({ pipeline, joiner: separator === "&&" || separator === "||" ? separator : ";" })
      pipeline = []
      if (separator) continue
      if (depth > 0) break
      this.complete &&= !this.#next // a bracket that closes nothing
      this.#at++
    }
    return pipeline.length ? [...statements, { pipeline, joiner: ";" }] : statements
  }

  #command(depth: number): Command {
    const words: Command = []
    for (
      this.#take(SPACE);
      this.#next && !/^(&&|[|;\n)}])/.test(this.source.slice(this.#at, this.#at + 2));
      this.#take(SPACE)
    ) {
      const operator = this.#take(OPERATOR)
      words.push(operator ? [{ kind: "bare", text: operator[0] }] : this.#word(depth))
    }
    return words
  }

  /** A word that starts with a quote ends with it: `"a\"b` is the two words `a\` and `b`. */
  #word(depth: number): Word {
    const quoted = this.#quoted(depth)
    if (quoted) return quoted
    const word: Word = []
    for (let parts = this.#parts(depth); parts; parts = this.#parts(depth)) {
      for (const part of parts) word.push(part)
      const last = word.at(-1)
      if (last?.kind === "group" && (last.isBlock || this.#next === "{")) break
      if (last?.kind === "variable" && /^[-+]?=/.test(this.source.slice(this.#at, this.#at + 2))) break
    }
    return word
  }

  #parts(depth: number): Part[] | undefined {
    const single = this.#escape() ?? this.#group(depth) ?? this.#variable()
    if (single) return [single]
    const bare = this.#take(BARE)
    return bare ? [{ kind: "bare", text: bare[0] }] : this.#quoted(depth)
  }

  #escape(): Part | undefined {
    if (this.#next !== "`") return undefined
    const char = this.source[this.#at + 1] ?? ""
    this.#at += 2
    return { kind: "quoted", text: char === "n" ? "\n" : char }
  }

  #variable(): Part | undefined {
    const match = this.#take(VARIABLE)
    return match ? { kind: "variable", name: match[1] ?? match[2] ?? "" } : undefined
  }

  #group(depth: number): Part | undefined {
    const opener = this.#take(GROUP)?.[0]
    if (!opener) return undefined
    if (depth >= MAX_NESTING) this.#at = this.source.length
    const body = this.statements(depth + 1)
    this.#close(/[)}]/)
    return { kind: "group", isBlock: opener.endsWith("{"), body }
  }

  #close(closer: RegExp) {
    this.complete &&= closer.test(this.#next)
    this.#at++
  }

  #quoted(depth: number): Part[] | undefined {
    const here = this.#take(HERE_STRING)
    if (here) {
      const [start, end] = [this.#at, this.source.indexOf(`\n${here[1]}@`, this.#at - 1)]
      this.complete &&= end >= 0
      this.#at = end < 0 ? this.source.length : end + 3
      return [{ kind: "quoted", text: this.source.slice(start, Math.max(start, end)) }]
    }
    const single = this.#take(SINGLE_QUOTED)
    if (single) {
      this.complete &&= Boolean(single[2])
      return [{ kind: "quoted", text: (single[1] ?? "").replaceAll("''", "'") }]
    }
    return /["“”]/.test(this.#next) ? this.#doubleQuoted(depth) : undefined
  }

  #doubleQuoted(depth: number): Part[] {
    const parts: Part[] = [{ kind: "quoted", text: "" }]
    this.#at++
    for (;;) {
      const part = this.#escape() ?? (this.source.startsWith("$(", this.#at) ? this.#group(depth) : this.#variable())
      const text = part ? undefined : this.#take(DOUBLE_QUOTED_TEXT)?.[0]
      if (part) parts.push(part)
      else if (text) parts.push({ kind: "quoted", text: text === '""' ? '"' : text })
      else break
    }
    this.#close(/["“”]/)
    return parts
  }
}

export function parsePowerShell(source: string) {
  const parser = new Parser(source)
  return { statements: parser.statements(0), complete: parser.complete }
}

/** The word's text, in lower case, if it is written with no quotes or variables. */
export function bareText(word: Word | undefined): string | undefined {
  return word?.length === 1 && word[0]?.kind === "bare" ? word[0].text.toLowerCase() : undefined
}
