// Finds what the packs and the user say about a program. Nothing is compiled until its program is met.
import { once } from "../../platform/once.ts"
import { listOf, lookupNamesOf, type Pack, type Program } from "../format.ts"
import { localPacks, tables } from "../local-packs.ts"
import { servicePacksFor } from "../service-packs.ts"
import type { RuleSetting } from "./files.ts"
import { Grammar } from "./grammar.ts"
import { type Alternative, RuleSet } from "./rule-set.ts"

export interface Entry {
  /** The main name. */
  program: string
  grammar: Grammar
  rules: RuleSet
}

export interface Choices {
  programs?: Record<string, Program>
  /** A pack that is not named is on, unless it is optional. */
  packs?: Record<string, boolean>
}

interface Index {
  /** By each of a program's names. */
  mainNames: Map<string, string>
  programs: Map<string, Program[]>
  /** By program; those for any program are under the empty name. */
  matches: Map<string, Alternative[]>
}

function append<T>(map: Map<string, T[]>, key: string, item: T): void {
  const list = map.get(key)
  if (list) list.push(item)
  else map.set(key, [item])
}

function indexOf({ programs = {}, rules = [] }: Pick<Pack, "programs" | "rules">): Index {
  const index: Index = { mainNames: new Map(), programs: new Map(), matches: new Map() }
  for (const [names, entry] of Object.entries(programs)) {
    for (const name of names.toLowerCase().split("|")) append(index.programs, name, entry)
    for (const name of entry.names ?? []) index.mainNames.set(name.toLowerCase(), names.toLowerCase())
  }
  for (const rule of rules) {
    for (const match of listOf(rule.match)) {
      const names = lookupNamesOf(match)
      for (const name of names.length ? names : [""]) append(index.matches, name, { rule, match })
    }
  }
  return index
}

/** `python3.12` is `python`, and `mkfs.ext4` is `mkfs`, with whatever its own entry adds. */
const FAMILY = /^(?:python|pypy|pip|ruby|perl|php|node|lua|bash)(?=[\d.]+$)|^(?:mkfs|newfs|fsck)(?=[._])/
const NO_GRAMMAR = new Grammar([])
const UNLISTED = new Grammar([{ extractor: "unlisted-program" }])
const KEPT_ENTRIES = 2000

export class Catalogue {
  readonly #indexes = new Map<object, Index>()
  readonly #entries = new Map<string, Entry>()
  #local: readonly Index[] | undefined
  #general: RuleSet | undefined
  #forUnknown: RuleSet | undefined

  constructor(
    readonly choices: Choices,
    readonly setting: RuleSetting,
  ) {}

  /** The built-in rules that name no program: those about files and tools. */
  get general(): RuleSet {
    this.#general ??= this.#rulesFor("", NO_GRAMMAR)
    return this.#general
  }

  entryOf(name: string): Entry {
    const known = this.#entries.get(name)
    if (known) return known
    if (this.#entries.size > KEPT_ENTRIES) this.#entries.clear()
    const entry = this.#build(name)
    this.#entries.set(name, entry)
    return entry
  }

  #index(source: Pick<Pack, "programs" | "rules">): Index {
    return once(this.#indexes, source, () => indexOf(source))
  }

  /** A pack that is switched off still says how its programs are spelled, for the user's own rules. */
  #tablesFor(name: string): Index[] {
    this.#local ??= [...tables(), ...localPacks()].map((source) => this.#index(source))
    return this.#local.concat([...servicePacksFor(name), this.choices].map((source) => this.#index(source)))
  }

  #rulesFor(program: string, grammar: Grammar): RuleSet {
    const { setting, choices } = this
    const isOn = ({ name, optional }: Pack) => choices.packs?.[name] ?? !optional
    const packs = [...localPacks(), ...servicePacksFor(program)].filter(isOn)
    const found = packs.flatMap((pack) => this.#index(pack).matches.get(program) ?? [])
    return new RuleSet(found, setting, grammar)
  }

  #build(name: string): Entry {
    if (name === "" || name === "*")
      return { program: name, grammar: NO_GRAMMAR, rules: new RuleSet([], this.setting, NO_GRAMMAR) }
    const ofName = this.#tablesFor(name)
    const mainName = ofName.findLast(({ mainNames }) => mainNames.has(name))?.mainNames.get(name)
    const family = mainName ? undefined : FAMILY.exec(name)?.[0]
    const program = mainName ?? (family ? this.entryOf(family).program : name)
    const indexes = program === name ? ofName : this.#tablesFor(program)
    // Another name of a program may have an entry too, for what it does differently.
    const names = program === name ? [program] : [program, name]
    if (
      indexes.some(
        ({ programs, matches }) => matches.has(program) || programs.has(program) || (family && programs.has(name)),
      )
    ) {
      const grammar = new Grammar(names.flatMap((key) => indexes.flatMap(({ programs }) => programs.get(key) ?? [])))
      return { program, grammar, rules: this.#rulesFor(program, grammar) }
    }
    this.#forUnknown ??= this.#rulesFor("*", NO_GRAMMAR)
    return { program, grammar: UNLISTED, rules: this.#forUnknown }
  }
}
