// The disk is inspected before the command line runs, so what its earlier parts change can void the proof.
import { basename } from "node:path"
import { resolveWord, within } from "../../../../policy/paths/spelling.ts"
import { whyProgramMayChange } from "../../../../policy/read-only/index.ts"
import type { FileEffect, Invocation } from "../../../../policy/types.ts"
import { isKnown, UNKNOWN } from "../../../../shell/unknown.ts"
import { mayMatch } from "../../../../shell/wildcard.ts"
import { isToolFile, isToolFolder } from "./disposable.ts"

const subcommandOf = ({ program, operands }: Invocation) => (program === "git" ? operands.slice(0, 2).join(" ") : "")

/** Git commands that turn commits or stashes into working files, or move those. */
const BRINGS_WORK = /^(?:stash (?:pop|apply|branch)|mv\b)/
/** They take work away, or add only what a ref keeps. */
const KEEPS_PROOF =
  /^(?:clean|rm|add|push|tag|config|remote|init|clone|worktree (?:remove|prune)|stash(?: push| save)?$)/
/** These move `HEAD` or add to a branch, which matters to working files but not to another branch's commits. */
const KEEPS_BRANCH_PROOF = /^(?:checkout|switch|pull|fetch|restore|stash)/

const overlap = (one: string, other: string) => within(one, other) !== undefined || within(other, one) !== undefined

const knownPath = (path: string) => (isKnown(path) ? path : undefined)

/** Where something that exists now would be moved to, or a link or mount would appear. `undefined` is anywhere. */
function arrivalsOf({ program, effects, operands, flags, cwd }: Invocation): (string | undefined)[] {
  if (program === "mount") {
    const isNew = operands.length > 0 && !flags.get("-o")?.[0]?.includes("remount")
    return isNew ? [knownPath(resolveWord(operands.at(-1) ?? "", cwd ?? UNKNOWN))] : []
  }
  if (program === "ln" && !effects.length) return [cwd]
  const movesSomething = effects.some(({ operation, exists }) => operation === "move" && exists)
  if (!movesSomething && program !== "ln") return []
  return effects.filter(({ operation }) => operation !== "move" && operation !== "read").map(({ path }) => path)
}

const arrivesAt = (path: string, earlier: Invocation) =>
  arrivalsOf(earlier).some((arrival) => arrival === undefined || overlap(arrival, path))

/** Whether a move could bring something of worth that fits the last name of a pattern. */
function mayBringMatch(pattern: string, { effects }: Invocation): boolean {
  if (isToolFile(pattern) || isToolFolder(pattern)) return false
  const fits = (name: string) => mayMatch(pattern, name)
  const arrivals = effects.filter(({ operation }) => operation !== "move")
  return (
    !arrivals.length ||
    arrivals.some(({ path, glob, recursive }) => !path || glob || recursive || path.split("/").some(fits))
  )
}

function voidsDelete({ path, recursive, glob, word }: FileEffect, earlier: Invocation): boolean {
  if (path === undefined) return false
  if (glob && earlier.program === "mv" && !mayBringMatch(basename(glob), earlier)) return false
  if (earlier.program === "ln")
    return arrivalsOf(earlier).some(
      (link) => !link || (link === path ? /\/\.?$/.test(word) || !!glob : within(link, path) !== undefined),
    )
  return arrivesAt(path, earlier) || ((recursive || glob !== undefined) && BRINGS_WORK.test(subcommandOf(earlier)))
}

function voidsDiscard(rule: string, root: string, earlier: Invocation): boolean {
  const { effects, flags, operands, program } = earlier
  const isAboutRefs = rule.startsWith("git.branch-") || rule === "git.tag-delete"
  if (isAboutRefs && program !== "git") return false
  if (arrivesAt(root, earlier)) return true
  if (
    effects.some(({ operation, path = "" }) => operation !== "read" && /^(\.gitignore|exclude)$/.test(basename(path)))
  )
    return true
  if (program !== "git" || !whyProgramMayChange(earlier)) return false
  const subcommand = subcommandOf(earlier)
  if (flags.has("--prune") || flags.has("-p") || (subcommand.startsWith("push") && flags.has("--delete"))) return true
  if (rule === "git.stash-drop") return subcommand.startsWith("stash")
  if (isAboutRefs) return !KEEPS_PROOF.test(subcommand) && !KEEPS_BRANCH_PROOF.test(subcommand) && !flags.has("-D")
  const revertsInPlace =
    flags.has("--paths") || subcommand.startsWith("restore") || (flags.has("--hard") && operands.length === 1)
  // Unstaging and `rm --cached` turn tracked files into untracked ones.
  if (flags.has("--cached") || flags.has("--staged")) return true
  return !KEEPS_PROOF.test(subcommand) && !revertsInPlace
}

const doubtAbout = (earlier: Invocation | undefined) => earlier && `"${earlier.text}" changes what it would act on`

export function doubtAboutEffects(effects: readonly FileEffect[], earlier: readonly Invocation[]): string | undefined {
  return doubtAbout(earlier.find((invocation) => effects.some((effect) => voidsDelete(effect, invocation))))
}

export function doubtAboutDiscard(rule: string, root: string, earlier: readonly Invocation[]): string | undefined {
  return doubtAbout(earlier.find((invocation) => voidsDiscard(rule, root, invocation)))
}

/** Whether an invocation could void anything. Long command lines are mostly others. */
export const mayVoidProof = (invocation: Invocation) =>
  invocation.place === "local" &&
  (invocation.program === "git" ||
    arrivalsOf(invocation).length > 0 ||
    invocation.effects.some(({ path }) => path?.endsWith(".gitignore")))
