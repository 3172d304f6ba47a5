import { isWhollyUnknown } from "../../shell/unknown.ts"
import type { Emitter } from "../analysis/emitter.ts"
import type { LocalExtractor } from "../analysis/look-into.ts"
import { effectOf } from "../paths/effect.ts"
import { upstreamOf } from "./upstream.ts"

/** As many as a person would name. Each is looked up on the disk. */
const MOST_PATHS = 1000

/** The paths that a `git ls-files` before it has listed. */
function listedFor(emit: Emitter): readonly string[] {
  const listing = upstreamOf(emit).find(({ program, operands }) => program === "git" && operands[0] === "ls-files")
  return listing?.operands.slice(1) ?? []
}

/** Notes what `git rm`, `clean`, `checkout` and `restore` do to the paths that they are given, for users' rules. */
export const gitPaths: LocalExtractor = (invocation, emit) => {
  const { operands, flags, facts, dashesAt } = invocation
  const [command] = operands
  const onlyIndex = flags.has("--cached") || (flags.has("--staged") && !flags.has("--worktree"))
  if (onlyIndex || !emit.disk || (command === "checkout" && !facts?.has("names-files"))) return
  const operation = command === "rm" || command === "clean" ? "delete" : "write"
  const named = operands
    .slice(command === "checkout" ? dashesAt || 1 : 1)
    .filter((word) => !/^:[!^]|^:\(exclude/.test(word))
  const all = named.some(isWhollyUnknown) ? [...named, ...listedFor(emit)] : named
  const words = all.length > MOST_PATHS ? ["."] : all
  invocation.pathspecs = words.flatMap((word) => {
    // `:/` starts at the repository's root, and in a pathspec `*` reaches into folders.
    const path = word
      .replace(/^:(?:\/|\(([a-z,]*)\))/, (_, magic = "top") =>
        magic.includes("top") ? `${emit.topLevel ?? "."}/` : "",
      )
      .replace(/(^|\/)(?=\*[^/]*$)/, "$1**/")
    return effectOf(operation, path, emit.cwd, emit.analysis.surroundings, { recursive: true }) ?? []
  })
}
