// A program's entries from every pack, merged into the form that the argument parser reads.
import { listOf, type Program, type Wraps } from "../format.ts"
import type { Invocation, Operation } from "../types.ts"
import { commandSpeller } from "./commands.ts"
import { flagTest, type Test } from "./patterns.ts"

export class Grammar {
  readonly aliases = new Map<string, string>()
  readonly values = new Set<string>()
  /** Every flag that the entries name, in any spelling. */
  readonly declared = new Set<string>()
  readonly fileFlags = new Map<string, Operation>()
  readonly harmless: Test<Invocation["flags"]>[] = []
  readonly extractors: string[] = []
  /** A subcommand's main spelling. */
  readonly canonicalCommand: (word: string) => string
  help: NonNullable<Program["help"]> = ["--help", "help"]
  actsWith: string | undefined
  scaffolds: Program["scaffolds"]
  singleDash = false
  abbreviations = false
  leadingFlags = false
  files: Operation | undefined
  wraps: Wraps | undefined
  onlyWraps: Test<Invocation["flags"]> = () => false
  readonly #entries: readonly Program[]
  /** Each is merged when it is first met. */
  readonly #subcommands = new Map<string, Program[] | Grammar>()

  /** A subcommand keeps the flags and extractors of what it is under, which is `inherited`. */
  constructor(own: readonly Program[], inherited: readonly Program[] = []) {
    this.#entries = [...inherited, ...own]
    this.canonicalCommand = commandSpeller(this.#entries.flatMap(({ commands = [] }) => commands))
    for (const entry of this.#entries) this.#addSpellings(entry)
    for (const entry of this.#entries) this.#addFlags(entry)
    for (const entry of own) this.#addOwn(entry)
  }

  get hasSubcommands(): boolean {
    return this.#subcommands.size > 0
  }

  under(typed: string): Grammar | undefined {
    const word = this.#subcommands.has(typed) ? typed : this.canonicalCommand(typed)
    const found = this.#subcommands.get(word)
    if (!Array.isArray(found)) return found
    const grammar = new Grammar(found, this.#entries)
    this.#subcommands.set(word, grammar)
    return grammar
  }

  /** A flag's main spelling. */
  canonicalFlag = (flag: string): string => {
    const isLong = this.singleDash && flag.length > 2 && flag[1] !== "-"
    return this.aliases.get(flag) ?? (isLong ? (this.aliases.get(`-${flag}`) ?? `-${flag}`) : flag)
  }

  #addSpellings(entry: Program): void {
    this.singleDash = entry.single_dash ?? this.singleDash
    this.abbreviations = entry.abbreviations ?? this.abbreviations
    this.leadingFlags = entry.leading_flags ?? this.leadingFlags
    for (const [alias, main] of Object.entries(entry.aliases ?? {})) {
      this.aliases.set(alias, main)
      this.declared.add(alias).add(main)
    }
  }

  #addFlags({ values = [], switches = [], harmless, file_flags = {}, extractor, help }: Program): void {
    this.help = help ?? this.help
    for (const flag of [...switches, ...values]) this.declared.add(flag).add(this.canonicalFlag(flag))
    for (const flag of switches) this.values.delete(this.canonicalFlag(flag))
    for (const flag of [...values, ...Object.keys(file_flags)]) this.values.add(this.canonicalFlag(flag))
    for (const [flag, operation] of Object.entries(file_flags)) this.fileFlags.set(this.canonicalFlag(flag), operation)
    if (harmless?.length === 0) this.harmless.length = 0
    for (const pattern of harmless ?? []) this.harmless.push(flagTest(pattern, this.canonicalFlag))
    if (extractor && !this.extractors.includes(extractor)) this.extractors.push(extractor)
  }

  #addOwn({ acts_with, files, wraps, only_wraps, scaffolds, subcommands = {} }: Program): void {
    this.actsWith = acts_with ?? this.actsWith
    this.scaffolds = scaffolds ?? this.scaffolds
    this.files = files ?? this.files
    this.wraps = wraps ?? this.wraps
    if (only_wraps) {
      const doesMore = flagTest(only_wraps.unless ?? "", this.canonicalFlag)
      this.onlyWraps = (flags) => !doesMore(flags)
    }
    for (const flag of [...listOf(wraps?.flag), ...listOf(wraps?.chdir)]) this.values.add(this.canonicalFlag(flag))
    for (const [words, entry] of Object.entries(subcommands)) {
      for (const word of words.split("|")) {
        const others = this.#subcommands.get(word)
        this.#subcommands.set(word, Array.isArray(others) ? [...others, entry] : [entry])
      }
    }
  }
}
