// Checks a program's arguments against its entry in programs.yaml.
import { SCRIPT_CHECKS } from "./scripts.ts"

/** Flags are listed in one string, with spaces between. */
export interface Usage {
  /** Flags that take a value. They count among `only`. */
  values?: string
  /** Flags that make it write or run something. Subcommands inherit them. */
  unless?: string
  /** No other flag may be given. */
  only?: string
  /** One of these flags must be given. */
  needs?: string
  /** `-name` is one flag, not four. */
  whole?: boolean
  /** At most this many operands. */
  operands?: number
  /** A regular expression for every operand. */
  each?: string
  /** The check for what flags cannot tell, such as the script that it is given. */
  script?: keyof typeof SCRIPT_CHECKS
  /** By the first operand; `""` stands for none. The first key that fits counts. */
  commands?: Table
  /** The subcommand is the first operand that has a key. */
  anywhere?: boolean
}

export type Entry = boolean | Usage | Usage[]
export type Table = Record<string, Entry>

/** `undefined` is a word whose value is only known when it runs. */
export type Words = readonly (string | undefined)[]

export interface Arguments {
  flags: { name: string; value?: string }[]
  operands: string[]
}

const listOf = (names = "") => (names ? names.split(" ") : [])

export function entryFor(table: Table, word: string): Entry | undefined {
  const fits = (name: string) =>
    name.endsWith("*") ? word !== "" && word.startsWith(name.slice(0, -1)) : name === word
  return Object.entries(table).find(([names]) => names.split(" ").some(fits))?.[1]
}

function flagsIn(word: string, values: string[], isWhole: boolean): Arguments["flags"] {
  if (isWhole || word.startsWith("--")) {
    const equals = word.indexOf("=")
    return [equals < 0 ? { name: word } : { name: word.slice(0, equals), value: word.slice(equals + 1) }]
  }
  const names = word
    .split("")
    .slice(1)
    .map((letter) => `-${letter}`)
  const valued = names.findIndex((name) => values.includes(name))
  if (valued < 0) return names.map((name) => ({ name }))
  const value = word.slice(valued + 2) || undefined
  return names.slice(0, valued + 1).map((name, index) => (index === valued ? { name, value } : { name }))
}

const COMMON_SWITCHES = listOf("-A -g -q --global --json --quiet --no-pager --user --all-namespaces")
const isSwitch = (flag: string, { only }: Usage) => listOf(only).includes(flag) || COMMON_SWITCHES.includes(flag)

/**
 * Stops at the subcommand, if the usage has any. Nothing is returned if an unknown word could be a flag,
 * or if what looks like the subcommand could be a flag's value, as in `npm --loglevel info install`.
 */
function split(usage: Usage, words: Words): (Arguments & { rest: Words }) | undefined {
  const { commands } = usage
  const values = listOf(usage.values)
  const found: Arguments = { flags: [], operands: [] }
  let flagsEnded = false
  let valueAt = -1
  for (let at = 0; at < words.length; at++) {
    const word = words[at]
    if (word === undefined) {
      if (flagsEnded && !commands && !usage.operands && !usage.script && !usage.each) continue
      return undefined
    }
    if (word === "--" && !flagsEnded) flagsEnded = true
    else if (flagsEnded || !/^-./s.test(word)) {
      const mayBeValue = at === valueAt
      if (commands && mayBeValue && !usage.anywhere && at < words.length - 1) return undefined
      if (commands && (!usage.anywhere || (!mayBeValue && entryFor(commands, word) !== undefined)))
        return { ...found, rest: words.slice(at) }
      found.operands.push(word)
    } else {
      for (const flag of flagsIn(word, values, usage.whole ?? false)) found.flags.push(flag)
      const last = found.flags.at(-1)
      if (last && last.value === undefined && values.includes(last.name)) last.value = words[++at]
      else if (last && last.value === undefined && !isSwitch(last.name, usage)) valueAt = at + 1
    }
  }
  return { ...found, rest: [] }
}

/** Many programs take any unambiguous start of a long flag. */
const couldMean = (typed: string, flag: string) => typed === flag || (typed.startsWith("--") && flag.startsWith(typed))

function flagsFit({ only, values, needs }: Usage, { flags }: Arguments, forbidden: string[]): boolean {
  const names = [...new Set(flags.map(({ name }) => name))]
  const allowed = [...listOf(only), ...listOf(values)]
  if (names.some((name) => forbidden.some((flag) => couldMean(name, flag)))) return false
  if (only !== undefined && !names.every((name) => allowed.includes(name) || /^-\d$/.test(name))) return false
  return !needs || listOf(needs).some((flag) => names.includes(flag))
}

function usageFits(usage: Usage, words: Words, stdin: string | undefined, inherited: string[]): boolean {
  const found = split(usage, words)
  const forbidden = [...inherited, ...listOf(usage.unless)]
  if (!found || !flagsFit(usage, found, forbidden)) return false
  const { operands = Infinity, each, script, commands } = usage
  const mayExpand = operands < Infinity && found.operands.some((operand) => /[*?[]/.test(operand))
  if (mayExpand || found.operands.length > operands) return false
  if (each && !found.operands.every((operand) => new RegExp(each).test(operand))) return false
  if (script) return SCRIPT_CHECKS[script](found, stdin)
  const [command = "", ...rest] = found.rest
  return !commands || entryFits(entryFor(commands, command.toLowerCase()) ?? false, rest, stdin, forbidden)
}

export function entryFits(entry: Entry, words: Words, stdin: string | undefined, inherited: string[] = []): boolean {
  if (entry === false) return false
  if (entry === true) return !inherited.length || usageFits({}, words, stdin, inherited)
  return [entry].flat().some((usage) => usageFits(usage, words, stdin, inherited))
}
