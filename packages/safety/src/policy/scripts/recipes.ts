// The recipes that make and just would run.
import { linesOfJust } from "../../shell/foreign/justfile.ts"
import { linesOfMake } from "../../shell/foreign/makefile.ts"
import { UNKNOWN } from "../../shell/unknown.ts"
import type { LocalExtractor } from "../analysis/look-into.ts"
import { Arguments } from "../matching/arguments.ts"
import { Grammar } from "../matching/grammar.ts"
import { flagTest } from "../matching/patterns.ts"
import { parentOf, resolveWord } from "../paths/spelling.ts"
import { follow } from "./script-run.ts"

const MAKE = new Grammar([
  {
    aliases: { "-C": "--directory", "-f": "--file", "--makefile": "--file" },
    values: ["--directory", "--file", "-I", "-o", "-W"],
  },
])
const makeRunsNothing = flagTest("-v|-h|--version|--help")
const isDryRun = flagTest("-n|-q|-t|--dry-run|--just-print|--recon|--question|--touch")

export const makeRecipes: LocalExtractor = ({ argv, env, exported }, emit) => {
  const { flags, operands } = new Arguments(argv, MAKE)
  if (makeRunsNothing(flags)) return
  const { changes, surroundings } = emit.analysis
  const folder = (flags.get("--directory") ?? []).reduce((from, word) => resolveWord(word, from), emit.cwd)
  const paths = (flags.get("--file") ?? ["GNUmakefile", "makefile", "Makefile"]).map((name) =>
    resolveWord(name, folder),
  )
  const path = paths.find((one) => changes.kindOf(one) === "file")
  const text = path && changes.scriptAt(path)
  if (!text) return
  const known = new Map(Object.entries({ CURDIR: folder, PWD: emit.cwd, HOME: surroundings.landmarks.home }))
  const assignments = operands
    .filter((word) => word.includes("="))
    .map((word) => word.split(/:?=(.*)/s, 2) as [string, string])
  follow(emit, (run) => {
    const lines = linesOfMake(text, {
      // The number is that of `-j 4`.
      goals: operands.filter((word) => !/=|^\d+$/.test(word)),
      overrides: new Map(assignments),
      environment: (name) =>
        (exported?.has(name) ? env.get(name) : undefined) ?? known.get(name) ?? (process.env[name] && UNKNOWN),
      exists: (file) => changes.kindOf(resolveWord(file, folder)) !== undefined,
      isDryRun: isDryRun(flags),
      budget: run.emit.analysis.shared.budget,
    })
    for (const { bash, line } of lines) run.shell(bash, { path, line }, run.scope(folder, ["sh"]))
  })
}

const JUST = new Grammar([
  {
    aliases: { "-f": "--justfile", "-d": "--working-directory" },
    values: ["--justfile", "--working-directory", "--color", "--dotenv-path", "--dotenv-filename"],
    leading_flags: true,
  },
])
/** Its other flags list, show, edit or check recipes, or change them in ways that are not followed. */
const JUST_RUNS_WITH = new Set([
  "-q",
  "--quiet",
  "-v",
  "--verbose",
  "--yes",
  "--unstable",
  "--no-dotenv",
  ...JUST.values,
])

export const justRecipes: LocalExtractor = ({ argv }, emit) => {
  const { flags, operands } = new Arguments(argv, JUST)
  if (![...flags.keys()].every((flag) => JUST_RUNS_WITH.has(flag))) return
  const names = flags.get("--justfile") ?? ["justfile", "Justfile", ".justfile", "JUSTFILE"]
  const found = emit.analysis.changes.nearestScript(emit.cwd, names)
  if (!found) return
  const { path, text } = found
  const folder = emit.resolve(flags.get("--working-directory")?.at(-1) ?? parentOf(path))
  follow(emit, (run) => {
    for (const { bash, line } of linesOfJust(text, operands, run.emit.analysis.shared.budget))
      run.shell(bash, { path, line }, run.scope(folder))
  })
}
