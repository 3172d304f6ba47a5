import type { Grammar } from "./grammar.ts"

const NO_WORDS: readonly string[] = []

/** Splits a program's arguments into flags and operands, the way getopt and its relatives do. */
export class Arguments {
  readonly operands: string[] = []
  readonly doubtful: number[] = []
  readonly flags = new Map<string, string[]>()
  dashesAt: number | undefined
  /** For a wrapper: the words of the command that it runs. */
  command = NO_WORDS
  /** How many operands lead up to and name the subcommand. */
  subcommandEnd = 0
  /** That of the innermost subcommand. */
  grammar: Grammar
  readonly #argv: readonly string[]
  #at = 1
  /** The last flag, if it is undeclared and so may take the next word. */
  #undeclared: string | undefined

  constructor(argv: readonly string[], grammar: Grammar) {
    this.#argv = argv
    this.grammar = grammar
    let flagsEnded = false
    while (this.#at < argv.length) {
      const word = argv[this.#at++] ?? ""
      if (!flagsEnded && word === "--") {
        this.dashesAt = this.operands.length
        this.#undeclared = undefined
        flagsEnded = true
      } else if (!flagsEnded && word[0] === "-" && word.length > 1) {
        this.#readFlag(word)
      } else if (this.#startsCommand()) {
        this.command = argv.slice(this.#at - 1)
        break
      } else {
        this.#addOperand(word)
        flagsEnded ||= this.grammar.leadingFlags
      }
    }
  }

  #startsCommand(): boolean {
    const { wraps } = this.grammar
    if (!wraps) return false
    if (wraps.dashes) return this.dashesAt !== undefined
    if (wraps.flag && wraps.skip === undefined) return false
    return this.operands.length - this.subcommandEnd >= (wraps.skip ?? 0)
  }

  #addOperand(word: string): void {
    const isNext = this.grammar.hasSubcommands && this.operands.length - this.subcommandEnd <= this.doubtful.length
    const inner = isNext ? this.grammar.under(word) : undefined
    if (this.#undeclared && !inner) {
      this.doubtful.push(this.operands.length)
      this.flags.get(this.#undeclared)?.push(word)
    }
    this.#undeclared = undefined
    this.operands.push(word)
    if (!inner) return
    this.grammar = inner
    this.subcommandEnd = this.operands.length
  }

  #readFlag(word: string): void {
    const { grammar } = this
    const equals = word.indexOf("=")
    const name = equals < 0 ? word : word.slice(0, equals)
    if (word[1] === "-" || grammar.singleDash || (name.length > 2 && grammar.declared.has(name))) {
      this.#addFlag(this.#unabbreviated(name), equals < 0 ? undefined : word.slice(equals + 1))
      return
    }
    for (let index = 1; index < word.length; index++) {
      const flag = `-${word[index]}`
      const takesRest = grammar.values.has(grammar.canonicalFlag(flag)) || word[index + 1] === "="
      const rest = takesRest ? word.slice(index + 1) : ""
      this.#addFlag(flag, rest ? rest.replace(/^=/, "") : undefined)
      if (takesRest) return
    }
  }

  #unabbreviated(name: string): string {
    const { abbreviations, declared } = this.grammar
    if (!abbreviations || declared.has(name) || !name.startsWith("--")) return name
    const isNegated = name.startsWith("--no-") && !declared.values().some((flag) => flag.startsWith(name))
    const negation = isNegated ? "no-" : ""
    const start = `--${name.slice(2 + negation.length)}`
    const full = declared.has(start) ? start : declared.values().find((flag) => flag.startsWith(start))
    return full ? `--${negation}${full.slice(2)}` : name
  }

  #addFlag(typed: string, attached: string | undefined): void {
    const { grammar, flags } = this
    const flag = grammar.canonicalFlag(typed)
    const takesValue = grammar.values.has(flag)
    const value = attached ?? (takesValue ? this.#argv[this.#at++] : undefined)
    const values = flags.get(flag) ?? []
    if (value !== undefined) values.push(value)
    flags.set(flag, values)
    if (flag.startsWith("--no-")) flags.delete(`--${flag.slice(5)}`)
    this.#undeclared = value === undefined && !grammar.declared.has(flag) ? flag : undefined
  }
}
