// What git's commands do to the paths that they are given, for users' rules.
import { isKnown, isWhollyUnknown, UNKNOWN } from "../../../shell/unknown.ts"
import type { Emitter } from "../../analysis/emitter.ts"
import { effectOf } from "../../paths/effect.ts"
import type { Invocation, Operation } from "../../types.ts"
import { upstreamOf } from "../upstream.ts"

/** As many as a person would name. Each is looked up on the disk. */
const MOST_PATHS = 1000

/** What happens to the working files, and which operand is the first path. */
function changeOf({ operands, flags, facts, dashesAt }: Invocation): [Operation, number] | undefined {
  const [command, action] = operands
  if (command === "stash") return action === "push" ? ["write", 2] : dashesAt === 1 ? ["write", 1] : undefined
  if (flags.has("--cached") || (flags.has("--staged") && !flags.has("--worktree"))) return undefined
  if (command === "rm" || command === "clean") return ["delete", 1]
  if (command === "checkout" && facts?.has("names-files")) return ["write", dashesAt || 1]
  return command === "restore" ? ["write", 1] : undefined
}

/** The paths in the file of `--pathspec-from-file`. */
function pathsInList({ flags, stdin }: Invocation, emit: Emitter): string[] {
  const file = flags.get("--pathspec-from-file")?.at(-1)
  if (!file) return []
  const read = () => (isKnown(emit.resolve(file)) ? emit.disk?.read(emit.resolve(file)) : undefined)
  const text = file === "-" ? stdin : (emit.contentOf(file) ?? read())
  return (text ?? UNKNOWN).split(/[\r\n\0]+/).filter(Boolean)
}

/** The paths that a `git ls-files` before it has listed. */
function listedFor(emit: Emitter): readonly string[] {
  const listing = upstreamOf(emit).find(({ program, operands }) => program === "git" && operands[0] === "ls-files")
  return listing?.operands.slice(1) ?? []
}

export function notePathspecs(invocation: Invocation, emit: Emitter): void {
  const [operation, start] = changeOf(invocation) ?? []
  if (!operation || !emit.disk) return
  const named = [...invocation.operands.slice(start), ...pathsInList(invocation, emit)].filter(
    (word) => !/^:[!^]|^:\(exclude/.test(word),
  )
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
