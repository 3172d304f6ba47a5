// Follows a command into the local files whose commands it would run. docs/scripts.md describes what is read.
import { UNKNOWN } from "../../shell/unknown.ts"
import type { LocalExtractor } from "../analysis/look-into.ts"
import { codeFromFile, programFile, shellFromFile, sourcedFile } from "./files.ts"
import { nodeRun, packageScripts, severalPackageScripts, workspaceScripts } from "./package-scripts.ts"
import { justRecipes, makeRecipes } from "./recipes.ts"

const RUNNERS = new Map(
  Object.entries<LocalExtractor>({
    "source .": sourcedFile,
    "npm pnpm yarn bun": packageScripts,
    "npm-run-all run-s run-p": severalPackageScripts,
    "turbo lerna": workspaceScripts,
    node: nodeRun,
    "make gmake": makeRecipes,
    just: justRecipes,
  }).flatMap(([programs, runner]) => programs.split(" ").map((program) => [program, runner] as const)),
)

export const followScripts: LocalExtractor = (invocation, emit) => {
  const { program, place } = invocation
  if (program === UNKNOWN) shellFromFile(invocation, emit)
  else if (program === "python" || program === "node") codeFromFile(invocation, emit)
  if (place !== "local") return
  RUNNERS.get(program)?.(invocation, emit)
  programFile(invocation, emit)
}
