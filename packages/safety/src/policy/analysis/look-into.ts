// What a program's entry says about it: the files that it touches, and the commands that it runs.
import { UNKNOWN } from "../../shell/unknown.ts"
import { localExtractors } from "../extractors/local/index.ts"
import { unknownProgram, writtenScript } from "../extractors/local/launchers.ts"
import { SERVICE_EXTRACTORS } from "../extractors/services.ts"
import { listOf, type Wraps } from "../format.ts"
import type { Arguments } from "../matching/arguments.ts"
import type { Invocation } from "../types.ts"
import type { Emitter } from "./emitter.ts"

export type LocalExtractor = (invocation: Invocation, emit: Emitter, parsed?: Arguments) => void

const extractorNamed = (name: string) => localExtractors[name] ?? SERVICE_EXTRACTORS[name]

const ASSIGNMENT = /^([a-z_]\w*)=(.*)$/is

function unwrap(wraps: Wraps, { command, flags, grammar }: Arguments, { stdin }: Invocation, emit: Emitter): void {
  const valuesOf = (names: Wraps["flag"]) =>
    listOf(names).flatMap((name) => flags.get(grammar.canonicalFlag(name)) ?? [])
  const env = new Map<string, string>()
  const start = command.findIndex((word) => word !== "-" && !ASSIGNMENT.test(word))
  for (const word of command.slice(0, start)) {
    const [, name, value = ""] = ASSIGNMENT.exec(word) ?? []
    if (name) env.set(name, value)
  }
  const setting = { place: wraps.place, cwd: valuesOf(wraps.chdir).at(-1), env }
  const own = start < 0 ? [] : command.slice(start)
  const words = [...(wraps.prefix ?? valuesOf("--entrypoint")), ...own]
  const scripts = valuesOf(wraps.flag)
  for (const script of scripts) emit.shell([script, ...own].join(" "), setting)
  if (scripts.length) return
  const isText = words.length === 1 ? words[0]?.includes(" ") : wraps.shell
  const text = words.length ? words.join(" ") : stdin
  if (isText && text !== undefined) emit.shell(text, setting)
  // Joining loses the quotes of `ssh host sh -c 'a b'`, so what was meant is judged too.
  if (words.length && (!isText || words.includes("-c"))) emit.argv(words, setting)
}

export function lookInto(invocation: Invocation, parsed: Arguments, emit: Emitter): void {
  const { grammar, flags } = parsed
  if (grammar.files) {
    const options = { recursive: flags.has("--recursive") }
    for (const word of parsed.operands.slice(parsed.subcommandEnd))
      if (word !== "-") emit.file(grammar.files, word, options)
  }
  grammar.fileFlags.forEach((operation, flag) => {
    if (flags.has(flag)) for (const word of flags.get(flag) ?? []) if (word !== "-") emit.file(operation, word)
  })
  for (const name of grammar.extractors) extractorNamed(name)?.(invocation, emit, parsed)
  if (grammar.wraps) unwrap(grammar.wraps, parsed, invocation, emit)
  if (invocation.program === UNKNOWN) unknownProgram(invocation, emit)
  else if (invocation.argv[0]?.includes("/")) writtenScript(invocation, emit)
}
