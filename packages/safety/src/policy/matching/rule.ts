// Compiles a rule's `match` into a function.
import { compilePattern } from "../../core/user-pattern.ts"
import { shown } from "../../shell/unknown.ts"
import { type FileMatch, listOf, type Match, type Rule } from "../format.ts"
import { resolveWord, within } from "../paths/spelling.ts"
import type { FileEffect, Finding, Invocation } from "../types.ts"
import type { Grammar } from "./grammar.ts"
import { flagTest, subcommandTest, type Test, wordTest } from "./patterns.ts"

export interface RuleSetting {
  project: string
  home: string
}

export interface Hit {
  effects: readonly FileEffect[]
  /** The operands after the subcommand. */
  targets: readonly string[]
}

export interface CompiledRule {
  rule: Rule
  id: string
  origin: Finding["origin"]
  match(invocation: Invocation): Hit | undefined
}

function pathTest(pattern: string, { project, home }: RuleSetting): Test<FileEffect> {
  const picomatch: typeof import("picomatch") = require("picomatch")
  const isName = !pattern.replace(/\/$/, "").includes("/") && pattern !== "~"
  const fromHome = pattern === "~" || pattern.startsWith("~/")
  const base = fromHome ? home : isName || /^(?:\/|\*\*|[a-z]:)/i.test(pattern) ? "" : project
  const relative = pattern.replace(/^~\/?|^\.\//, "").replace(/\/$/, "") || "**"
  const glob = isName ? `**/${relative}` : relative
  const fits = picomatch([glob, `${glob}/**`], { dot: true })
  const start = resolveWord(picomatch.scan(glob).base, base || "/")
  return ({ path, glob: tail, recursive }) => {
    if (path === undefined) return false
    const rest = base ? within(base, path) : path
    if (rest !== undefined && fits(tail ? `${rest}/${tail}`.replace(base ? /^\// : "", "") : rest || ".")) return true
    // Deleting a folder takes what the pattern names inside it.
    return recursive && (tail === undefined || tail === "*") && within(path, start) !== undefined
  }
}

function fileTest(files: FileMatch, setting: RuleSetting): Test<FileEffect> {
  const operations = listOf(files.operation)
  const classes = listOf(files.class)
  const paths = listOf(files.path).map((pattern) => pathTest(pattern, setting))
  return (effect) =>
    (!classes.length || classes.includes(effect.class)) &&
    (!operations.length || operations.includes(effect.operation)) &&
    (files.recursive === undefined || files.recursive === effect.recursive) &&
    (files.exists === undefined || files.exists === effect.exists) &&
    (!paths.length || paths.some((fits) => fits(effect)))
}

function outsideTest(word: string, { project, home }: RuleSetting): Test<FileEffect> {
  const folder = resolveWord(
    word.replace(/^\$?\{?PROJECT_ROOT\}?/, ".").replace(/^~/, () => home),
    project,
  )
  return ({ path }) => path === undefined || within(folder, path) === undefined
}

function envTest(pattern: string): Test<Invocation> {
  const alternatives = pattern.split("|").map((alternative) => {
    const [name = "", value = "*"] = alternative.split(/=(.*)/s)
    return { name, fits: wordTest(value) }
  })
  return ({ env }) => alternatives.some(({ name, fits }) => env.has(name) && fits(env.get(name) ?? ""))
}

function commandTest(source: string): Test<Invocation> {
  const pattern = compilePattern(source)
  return ({ text, program, argv }) => pattern.test(text) || pattern.test(shown([program, ...argv.slice(1)].join(" ")))
}

/** OpenCode 2's names, and the patch tool that some models get in place of `write` and `edit`. */
const TOOL_NAMES: Record<string, string> = {
  shell: "bash",
  patch: "apply_patch",
  subagent: "task",
  write: "apply_patch",
  edit: "apply_patch",
}

const toolTest = (pattern: string) =>
  wordTest([pattern, ...pattern.split("|").map((name) => TOOL_NAMES[name.toLowerCase()] ?? name)].join("|"))

function conditionsOf(match: Match, grammar: Grammar | undefined): Test<Invocation>[] {
  const conditions: Test<Invocation>[] = listOf(match.env).map(envTest)
  const tools = listOf(match.tool).map(toolTest)
  const places = listOf(match.place)
  // A flag's spelling may depend on the subcommand, and a rule's first word is that.
  const inner = grammar?.under(listOf(match.subcommand)[0]?.split(" ")[0] ?? "") ?? grammar
  const needed = listOf(match.flags).map((pattern) => flagTest(pattern, inner?.spell))
  const barred = listOf(match.without).map((pattern) => flagTest(pattern, inner?.spell))
  const exceptions = listOf(match.except).map(subcommandTest)
  if (tools.length) conditions.push(({ tool }) => tools.some((fits) => fits(tool)))
  if (places.length) conditions.push(({ place }) => places.includes(place))
  if (needed.length) conditions.push(({ flags }) => needed.every((fits) => fits(flags)))
  if (barred.length) conditions.push(({ flags }) => !barred.some((fits) => fits(flags)))
  if (exceptions.length) conditions.push((invocation) => exceptions.every((fit) => fit(invocation) < 0))
  if (match.command_match) conditions.push(commandTest(match.command_match))
  return conditions
}

/** Leaves `program` to the caller, who finds rules by it. */
export function compileMatch(match: Match, setting: RuleSetting, grammar?: Grammar): CompiledRule["match"] {
  const conditions = conditionsOf(match, grammar)
  const subcommands = listOf(match.subcommand).map(subcommandTest)
  const operands = listOf(match.operands).map(wordTest)
  const fileTests: Test<FileEffect>[] = []
  if (match.files) fileTests.push(fileTest(match.files, setting))
  if (match.path_outside) fileTests.push(outsideTest(match.path_outside, setting))
  const fitsFile = (effect: FileEffect) => fileTests.every((fits) => fits(effect))

  return (invocation) => {
    if (fileTests.length && !invocation.effects.some(fitsFile)) return undefined
    let end = subcommands.length ? -1 : 0
    for (const fit of subcommands) if (end < 0) end = fit(invocation)
    if (end < 0 || !conditions.every((holds) => holds(invocation))) return undefined
    const targets = invocation.operands.slice(end)
    if (operands.length && !targets.some((target) => operands.some((fits) => fits(target)))) return undefined
    return { targets, effects: fileTests.length ? invocation.effects.filter(fitsFile) : [] }
  }
}
