// A file that is not there cannot be lost or shown. But a command that takes it for granted has mistaken where it is,
// or we have, so the ask is only dropped where the file's absence is no surprise.
import type { RuleSetting } from "./matching/files.ts"
import type { Hit } from "./matching/rule.ts"
import { deletesToolsFolder, holdsUsersData, isInert } from "./paths/dotfiles.ts"
import { isInside, nameOf, within } from "./paths/spelling.ts"
import { whyMayChange } from "./read-only/index.ts"
import { isScratchName } from "./scratch-name.ts"
import type { FileEffect, Invocation } from "./types.ts"

const HIDES_ERRORS = /[2&]> ?\/dev\/null/
/** Keeps the time linear in a long command line. */
const NEARBY = 30

/** It may put the user's only copy of something where nothing is now. */
const bringsFiles = ({ program, effects }: Invocation) =>
  /mount|fuse|fs$|^rclone$/.test(program) || effects.some(({ operation }) => operation === "move")

function isExpected(effect: FileEffect, at: number, invocations: readonly Invocation[], setting: RuleSetting): boolean {
  const { operation, path = "", glob, recursive, class: kind } = effect
  const { project, home } = setting
  const hidesErrors = HIDES_ERRORS.test(invocations[at]?.text ?? "")
  const earlier = invocations.slice(0, Math.min(at, NEARBY))
  if (operation === "read") {
    if (at >= NEARBY || within(project, path) === undefined) return false
    const tests = ({ program, argv }: Invocation) => /^(?:test|\[\[?)$/.test(program) && argv.includes(effect.word)
    // Whatever ran before may have made the file.
    return (hidesErrors || earlier.some(tests)) && !earlier.some(whyMayChange)
  }
  if (operation !== "delete" || (kind !== "outside" && kind !== "dotfile")) return false
  if (isInert(effect, home)) return !holdsUsersData(effect, home)
  // Elsewhere, a folder that we may not look into or that is yet to be mounted makes every file seem missing.
  const isMadeHere = earlier.some(
    ({ program, effects }) => program === "mkdir" && effects.some((made) => isInside(path, made.path ?? "")),
  )
  if (within(home, path) === undefined || !(isMadeHere || isScratchName(nameOf(path)))) return false
  if (at >= NEARBY || earlier.some(bringsFiles)) return false
  if (kind === "dotfile") return deletesToolsFolder(effect, home)
  const remakes = ({ argv, program }: Invocation) =>
    program !== "rm" && argv.some((word) => word.startsWith(effect.word))
  return (!recursive && !glob) || hidesErrors || invocations.slice(at + 1, at + NEARBY).some(remakes)
}

/** What a built-in rule has matched in the invocation `at`, without such files. Nothing is returned if none is left. */
export function withoutMissingFiles(
  hit: Hit,
  at: number,
  all: readonly Invocation[],
  setting: RuleSetting,
): Hit | undefined {
  if (hit.effects.every(({ exists }) => exists)) return hit
  const effects = hit.effects.filter((effect) => effect.exists || !isExpected(effect, at, all, setting))
  return effects.length ? { ...hit, effects } : undefined
}
