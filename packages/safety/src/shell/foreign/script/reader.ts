// Finds the calls that delete, write, read or run something in Python, JavaScript, Ruby, Perl, PHP and awk.
import { concat, literal, literalOf, UNKNOWN, type Value, Variables } from "../values.ts"
import type { Syntax } from "./languages.ts"
import {
  type Call,
  type Effect,
  effectOfCall,
  OPENS_SQLITE,
  parentOf,
  resolvePath,
  SQL_CALL,
  valueOfCall,
} from "./library.ts"
import { splitAt, type Token, textOf, tokenize } from "./tokenize.ts"

export const DECLARATION = /^(const|let|var|my|our|await|new|with|return)$/
const MEMBER = /^(\.|\?\.|::|->)$/
const BARE_CALL = /^(system|exec|unlink|rmtree|remove_tree|open|chdir|glob|(FileUtils|File|Dir)\.\w+)$/
const MAX_BARE_CALLS = 200
const MAX_INTERPOLATION_DEPTH = 4

const moduleName = (source = "") => source.replace(/^node:/, "")

/** An operand read so far: a dotted name that is yet to be resolved, or a value. */
export interface Operand {
  name: string
  value?: Value
}

/** The effect of one call, and its offset in the source. */
export interface Step {
  effect: Effect
  at: number
}

/** Reads code once, from top to bottom, as if every line ran. */
export class Reader {
  protected readonly variables = new Variables()
  readonly #imports: Map<string, string>
  /** The fields of variables that hold a dictionary or an object. */
  readonly #records = new Map<string, Call["options"]>()
  readonly steps: Step[] = []
  /** What each call that opens a database names: a SQLite file, or `UNKNOWN`. */
  readonly databases: Value[] = []
  /** The offset of the statement that is being read. */
  #at = 0
  #interpolationDepth = 0
  #hasBranched = false
  #bareCalls = 0

  constructor(readonly syntax: Syntax) {
    this.#imports = new Map(Object.entries(syntax.builtIns ?? {}))
  }

  statements(tokens: Token[]): void {
    const endsStatement = (mark: string, index: number) =>
      mark === ";" || (mark === "\n" && textOf(tokens[index + 1]) !== ".")
    for (const statement of splitAt(tokens, endsStatement)) this.statement(statement)
  }

  protected bind(name: string, value: Value, isCertain: boolean): void {
    this.variables.set(name, value, isCertain)
  }

  /** Braces in an expression. */
  protected block(tokens: Token[]): void {
    this.statements(tokens)
  }

  /** The function that is given to `forEach` or its like. */
  protected callback(tokens: Token[]): void {
    this.statements(tokens)
  }

  protected record(effect: Effect | undefined): void {
    if (effect) this.steps.push({ effect, at: this.#at })
  }

  protected statement(all: Token[]): void {
    this.#at = all[0]?.at ?? 0
    const tokens = all.slice(
      Math.max(
        0,
        all.findIndex((token) => !DECLARATION.test(textOf(token))),
      ),
    )
    const words = tokens.map(textOf)
    const [first = "", second] = words
    this.#hasBranched ||= /^(if|unless|try|while|def|function|case|switch)$/.test(first)
    if (first === "import" || first === "from") this.#import(tokens)
    else if (first === "def" || first === "function") this.expression(tokens.slice(2))
    else if (first === "for" || first === "foreach") this.loop(tokens.slice(1))
    else if (second === "=" && tokens[0]?.kind === "name") this.#assign(first, tokens.slice(2))
    else if (second === "as" || words.lastIndexOf("as") > 0) this.#bindAs(tokens, words.lastIndexOf("as"))
    else {
      if (/^[-+*/.]=$/.test(second ?? "")) this.bind(first, UNKNOWN, true)
      this.expression(tokens)
    }
  }

  /** `with EXPRESSION as NAME: …` */
  #bindAs(tokens: Token[], as: number): void {
    this.#assign(textOf(tokens[as + 1]), tokens.slice(0, as))
    this.expression(tokens.slice(as + 2))
  }

  #assign(name: string, tokens: Token[]): void {
    const { name: module } =
      textOf(tokens[0]) === "require" && tokens.length === 2 ? this.#operand(tokens, 0).operand : { name: "" }
    const fields = this.#fieldsOf(tokens)
    this.#records.set(name, fields ?? new Map())
    if (module) this.#imports.set(name, module)
    else if (fields?.size) this.bind(name, UNKNOWN, true)
    else this.bind(name, this.expression(tokens), !this.#hasBranched)
  }

  /** `import a as b`, `from a import b as c`, `import b from "a"` */
  #import(tokens: Token[]): void {
    const words = tokens.map(textOf)
    const last = tokens.at(-1)
    if (last?.kind === "string") {
      this.#imports.set(words.at(-3) ?? "", moduleName(last.parts[0]))
      return
    }
    const start = words.indexOf("import")
    const prefix = start > 0 ? `${words.slice(1, start).join("")}.` : ""
    const list = tokens.slice(start + 1).flatMap((token) => (token.kind === "group" ? token.tokens : token))
    for (const item of splitAt(list, (mark) => mark === "," || mark === "\n")) {
      const [name = "", alias = name] = item
        .map((token) => (textOf(token) === "as" ? " " : textOf(token)))
        .join("")
        .split(" ")
      this.#imports.set(alias, prefix + name)
    }
  }

  /** `for x in ITEMS: …`, `for (const x of ITEMS) …` */
  protected loop(tokens: Token[]): void {
    const [first, ...rest] = tokens
    const header = first?.kind === "group" ? first.tokens : tokens
    const keyword = header.findIndex((token) => /^(in|of)$/.test(textOf(token)))
    const [items = [], ...body] = splitAt(header.slice(keyword + 1), (mark) => mark === ":")
    const value = this.expression(items)
    const names = header
      .slice(0, Math.max(0, keyword))
      .map(textOf)
      .filter((name) => !DECLARATION.test(name))
    // Of what `os.walk` yields, the first is the folder.
    const bindsFirst = names.length === 1 || textOf(items[2]) === "walk"
    for (const [index, name] of names.entries()) this.bind(name, bindsFirst && !index ? value : UNKNOWN, true)
    this.expression(first?.kind === "group" ? rest : body.flat())
  }

  /** Joined texts and paths have a value. Anything else is only searched for calls. */
  protected expression(tokens: Token[]): Value {
    let value: Value | undefined
    let operator = ""
    for (let index = 0; index < tokens.length; ) {
      const token = tokens[index]
      if (token?.kind === "mark" || DECLARATION.test(textOf(token))) {
        if (token?.kind === "mark" && token.text !== "\n") operator += token.text
        index++
        continue
      }
      const { operand, end } = this.#operand(tokens, index)
      const next = this.#valueOf(operand)
      if (!value) value = operator ? UNKNOWN : next
      else if (operator === this.syntax.join || (operator === "" && token?.kind === "string"))
        value = concat(value, next)
      else value = operator === "/" ? resolvePath([value, next]) : UNKNOWN
      operator = ""
      index = end
    }
    return value ?? UNKNOWN
  }

  #valueOf({ name, value }: Operand): Value {
    if (!name) return value ?? UNKNOWN
    return /\.(env\.\w+|home|pwd|tmpdir)$/.test(name) ? valueOfCall({ name, args: [], options: new Map() }) : UNKNOWN
  }

  /** Reads a name, string or group, and the members and calls that follow it. */
  #operand(tokens: Token[], start: number): { operand: Operand; end: number } {
    let operand = this.#primary(tokens[start])
    let index = start + 1
    for (let token = tokens[index]; token; token = tokens[index]) {
      const isMember =
        MEMBER.test(textOf(token)) && textOf(token) !== this.syntax.join && tokens[index + 1]?.kind === "name"
      if (isMember && operand.value && !operand.name && textOf(tokens[index + 1]) === "parent") {
        operand = { name: "", value: parentOf(operand.value) }
        index++
      } else if (isMember) {
        operand = { ...operand, name: `${operand.name.slice(-100)}.${textOf(tokens[++index])}` }
      } else if (token.kind === "group" && operand.value && /^\.(each|forEach|map)$/.test(operand.name)) {
        this.#eachItem(operand.value, token.tokens)
        operand = { name: "", value: UNKNOWN }
      } else if (token.kind === "group" && (token.text !== "{" || operand.name === "$ENV")) {
        operand = this.call(
          operand,
          token.text === "{"
            ? [{ kind: "string", parts: [textOf(token.tokens[0])], isCommand: false, at: token.at }]
            : token.tokens,
        )
      } else if (token.kind === "string" && operand.name.endsWith("$")) {
        operand = this.call(operand, [token])
      } else if (this.#takesBareArguments(operand, token)) {
        return { operand: this.call(operand, tokens.slice(index)), end: tokens.length }
      } else break
      index++
    }
    return { operand, end: index }
  }

  /** `{ |item| … }`, `item => …` or `(item) => …` */
  #eachItem(items: Value, [first, ...rest]: Token[]): void {
    const parameter = first?.kind === "group" ? first.tokens[0] : textOf(first) === "|" ? rest[0] : first
    if (textOf(first) === "|" || textOf(rest[0]) === "=>") this.bind(textOf(parameter), items, true)
    this.callback(first ? [first, ...rest] : [])
  }

  #takesBareArguments({ name }: Operand, next: Token): boolean {
    return (
      Boolean(this.syntax.isShellLike) &&
      next.kind !== "mark" &&
      BARE_CALL.test(name) &&
      ++this.#bareCalls <= MAX_BARE_CALLS
    )
  }

  #primary(token: Token | undefined): Operand {
    if (token?.kind === "string") return { name: "", value: this.#string(token.parts, token.isCommand) }
    if (token?.kind === "group" && token.text === "{") this.block(token.tokens)
    else if (token?.kind === "group") return { name: "", value: this.arguments(token.tokens).args.flat() }
    const name = textOf(token)
    const value = this.variables.get(name)
    return value ? { name: "", value } : { name: this.#imports.get(name) ?? name }
  }

  #string(parts: string[], isCommand: boolean): Value {
    const canNest = this.#interpolationDepth++ < MAX_INTERPOLATION_DEPTH
    const interpolate = (source: string) => (canNest ? this.expression(tokenize(source, this.syntax) ?? []) : UNKNOWN)
    const value = concat(...parts.map((part, index) => (index % 2 ? interpolate(part) : literal(part))))
    this.#interpolationDepth--
    if (!isCommand) return value
    this.record(effectOfCall({ name: "shell_exec", args: [value], options: new Map() }))
    return UNKNOWN
  }

  protected arguments(tokens: Token[]): Omit<Call, "name"> {
    const loopAt = tokens.findIndex((token) => textOf(token) === "for")
    if (loopAt > 0) return this.#comprehension(tokens.slice(0, loopAt), tokens.slice(loopAt + 1))
    const args: Value[] = []
    const options = new Map<string, Value>()
    for (const run of splitAt(tokens, (mark) => mark === ",")) {
      const argument = run.filter((token) => textOf(token) !== "\n")
      const [first, second] = argument
      const key = first?.kind === "string" ? first.parts[0] : first?.kind === "name" && first.text
      if (key && /^[=:]$/.test(textOf(second))) {
        const fields = this.#fieldsOf(argument.slice(2))
        const value = fields?.size ? UNKNOWN : this.expression(argument.slice(2))
        for (const [field, fieldValue] of fields ?? []) options.set(`${key}.${field}`, fieldValue)
        if (!/^false$/i.test(textOf(argument[2]))) options.set(key, value)
      } else if (first?.kind === "group" && first.text === "{" && !second) {
        for (const [key, value] of this.arguments(first.tokens).options) options.set(key, value)
      } else if (first) args.push(this.expression(argument))
    }
    return { args, options }
  }

  /** The fields of `{"key": value}`, or of a variable that holds one. */
  #fieldsOf([token, more]: Token[]): Call["options"] | undefined {
    if (more || token?.kind !== "group") return more ? undefined : this.#records.get(textOf(token))
    const [, colon] = token.tokens.filter((inner) => textOf(inner) !== "\n")
    return token.text === "{" && textOf(colon) === ":" ? this.arguments(token.tokens).options : undefined
  }

  /** `[ITEM for x in ITEMS if CONDITION]` */
  #comprehension(item: Token[], loop: Token[]): Omit<Call, "name"> {
    const conditionAt = loop.findIndex((token) => textOf(token) === "if")
    this.loop(conditionAt < 0 ? loop : loop.slice(0, conditionAt))
    this.expression(item)
    return { args: [UNKNOWN], options: new Map() }
  }

  protected call({ name, value: receiver }: Operand, tokens: Token[]): Operand {
    const { args, options } = this.arguments(tokens)
    if (/^(require|import|__import__)$/.test(name)) return { name: moduleName(literalOf(args[0])) }
    const call = { name, args: receiver ? [receiver, ...args] : args, options }
    const text = SQL_CALL.test(name) && args[0]?.[0]?.map((piece) => (typeof piece === "string" ? piece : "x")).join("")
    if (text) this.record({ sql: text })
    if (OPENS_SQLITE.test(name)) this.databases.push(args[0] ?? UNKNOWN)
    else if (/connect|engine|client|pool/i.test(name.slice(name.lastIndexOf(".") + 1))) this.databases.push(UNKNOWN)
    this.record(effectOfCall(call))
    return { name: "", value: valueOfCall(call) }
  }
}
