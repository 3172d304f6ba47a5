// The two things that a git command can discard: uncommitted changes, and refs.
// The disk is inspected before the line runs. Its earlier parts are not played through: each only widens the reach.
import { childOf, type Invocation } from "../../policy/index.ts"
import { isKnown } from "../../shell/unknown.ts"
import type { FileState } from "../checkpoint/state.ts"
import { lossStampOf } from "../describe.ts"
import { statsOf } from "../disk.ts"
import { commitOf } from "../git/repository.ts"
import { gitBytes, recordsOf } from "../git/run.ts"
import { type GitStatus, hasContent, isRemote, isStash, type Ref } from "../git/status.ts"
import { ancestry } from "../paths.ts"
import type { AtRisk } from "./at-risk.ts"
import { movesFiles, popsStash } from "./effects.ts"

export interface Discard {
  invocation: Invocation
  /** The operands after the subcommand. */
  words: string[]
  cwd: string
  root: string
  status: GitStatus
  earlier: readonly Invocation[]
  /** The earlier git commands that change something. */
  changesGit: readonly Invocation[]
  doomedRefs: Set<string>
  atRisk: AtRisk
  /** Its pathspecs cannot be relied on. */
  hasUnknownScope: boolean
}

/** Whether one of these git commands comes earlier in the line. If so, what is found is an upper bound. */
export function follows({ changesGit, atRisk }: Discard, ...commands: string[]): boolean {
  const does = changesGit.some(({ operands: [command = ""] }) => commands.includes(command))
  atRisk.isUpperBound ||= does
  return does
}

/** The line's earlier stashes, if they take every change and stay. That is the way that the rules advise. */
export function stashedFirst({ changesGit, invocation }: Discard): readonly Invocation[] {
  const stashes = [...changesGit, invocation].filter(({ operands }) => operands[0] === "stash")
  const takesAll = ({ operands: [, verb = "push", ...paths], flags, cwd: folder }: Invocation) =>
    (verb === "save" || (verb === "push" && !paths.length)) &&
    !flags.has("-p") &&
    !flags.has("--patch") &&
    !flags.has("--staged") &&
    folder === invocation.cwd
  return stashes.every(takesAll) ? stashes : []
}

/** Whether files that are ignored now may no longer be. */
export async function mayUnignore(discard: Discard): Promise<boolean> {
  const { earlier, changesGit, root, atRisk } = discard
  const named = earlier.flatMap(({ effects, operands, program }) => [
    ...effects.flatMap(({ operation, path = "" }) => (operation === "read" || operation === "append" ? [] : path)),
    ...(program === "git" && /^(?:rm|checkout|restore)$/.test(operands[0] ?? "") ? operands : []),
  ])
  if (named.some((name) => /(?:\.gitignore|\/info\/exclude)$/.test(name))) return true
  if (!changesGit.length) return false
  const path = `${root}/.gitignore`
  await atRisk.scan({ paths: [path] })
  const file = atRisk.inspection.scanner.state.files.get(path)
  return (
    file?.committed !== undefined &&
    file.id !== file.committed &&
    follows(discard, "stash", "reset", "checkout", "restore")
  )
}

async function listed(
  { cwd, root, atRisk }: Discard,
  args: string[],
  pathspecs: readonly string[],
): Promise<Set<string>> {
  const paths = new Set<string>()
  const output = await gitBytes(cwd, [...args, "-z", "--", ...(pathspecs.length ? pathspecs : [":/"])], {
    signal: atRisk.inspection.signal,
  })
  await atRisk.pacer.each(recordsOf(output), (name) => paths.add(childOf(root, name)))
  return paths
}

interface Revert {
  /** Files are set back to this commit, and not to the index. */
  source?: string
  resetsIndex?: boolean
  /** Only files that the last commit does not have. */
  onlyNew?: boolean
}

export async function revertFiles(
  discard: Discard,
  typed: readonly string[],
  { source, resetsIndex = source !== undefined, onlyNew }: Revert,
) {
  const { root, cwd, invocation, earlier, atRisk } = discard
  const { scanner, journal, isExcluded } = atRisk.inspection
  const pathspecs = discard.hasUnknownScope ? [] : typed
  const commit =
    source && source !== "HEAD" && source !== ":/" ? await commitOf(cwd, source === "-" ? "@{-1}" : source) : undefined
  const takesUntracked =
    follows(discard, "add") ||
    earlier.some(movesFiles) ||
    discard.changesGit.some(
      ({ operands, flags }) => operands[0] === "stash" && (flags.has("-u") || flags.has("--include-untracked")),
    )
  const [matched, incoming] = await Promise.all([
    pathspecs.length || takesUntracked
      ? listed(
          discard,
          ["ls-files", "--full-name", "--cached", ...(takesUntracked ? ["--others", "--exclude-standard"] : [])],
          pathspecs,
        )
      : undefined,
    commit
      ? listed(discard, ["diff-index", "--cached", "--name-only", "--no-renames", "--diff-filter=D", commit], pathspecs)
      : new Set<string>(),
  ])
  await atRisk.scan({ paths: matched && matched.size <= 1000 ? matched : [root], repositories: [root], isExcluded })
  const status = scanner.repositories.get(root)?.status ?? discard.status
  const staged = new Map(status.staged.filter(hasContent).map(({ path, blob }) => [childOf(root, path), blob]))
  const isMatched = (path: string, file?: FileState) =>
    matched?.has(path) ?? (file?.repository === root && (status.committed.has(path) || status.dirty.has(path)))
  const losesStaged = resetsIndex || follows(discard, "reset", "restore", "rm")
  const picksSide = invocation.flags.has("--ours") || invocation.flags.has("--theirs")
  const recurses =
    invocation.flags.has("--recurse-submodules") ||
    (statsOf(`${root}/.gitmodules`) &&
      (await gitBytes(root, ["config", "--bool", "submodule.recurse"], { noneOn: 1 })).includes("true"))
  const isStashed = stashedFirst(discard).length > 0

  const files =
    matched && matched.size <= 1000
      ? [...matched].flatMap((path) => [...scanner.state.filesAt(path)])
      : scanner.state.filesAt(root)
  await atRisk.pacer.each(files, ([path, file]) => {
    const isInSubmodule = recurses && file.repository !== root && file.committed !== undefined
    if ((!isMatched(path, file) && !isInSubmodule) || (onlyNew && !staged.has(path))) return
    if (file.id === staged.get(path) && source === undefined && !losesStaged) return
    const isConflict = !file.committed && !staged.has(path) && status.dirty.has(path)
    atRisk.addFile(path, file, (picksSide && isConflict) || (isStashed && !isInSubmodule))
  })
  for (const [path, id] of losesStaged && !isStashed && !onlyNew ? staged : []) {
    if (matched && !matched.has(path)) continue
    atRisk.needsSave = true
    if (journal.isAgents(id)) continue
    atRisk.staged.add(lossStampOf(path, id))
    if (!atRisk.files.has(path)) atRisk.files.set(path, { path, id, isTracked: true })
  }
  // What stands where the commit has a file goes too.
  const obstacleAt = (path: string) =>
    ancestry(path).find((part) => statsOf(part) && (part === path || !statsOf(part)?.isDirectory())) ?? []
  await atRisk.addPaths([...incoming].flatMap(obstacleAt))

  if (earlier.some(popsStash) && follows(discard, "stash"))
    await atRisk.addRefs(root, status.refs.filter(isStash).slice(0, 1), [])
  const uncommits = ({ operands: [command, target = "HEAD", path], flags, cwd: folder }: Invocation) =>
    command === "reset" && target !== "HEAD" && !path && !flags.has("--hard") && !statsOf(`${folder}/${target}`)
  const reset = discard.changesGit.find(uncommits)
  if (reset && follows(discard, "reset")) await dropRefs(discard, [status.branch], reset.operands[1])
  // Without `--`, the words of a checkout may as well be refs, and one that does not exist loses nothing.
  if (
    pathspecs.length &&
    (invocation.dashesAt !== undefined || invocation.operands[0] !== "checkout") &&
    !matched?.size &&
    !incoming.size &&
    !picksSide &&
    !onlyNew &&
    !discard.changesGit.length &&
    !status.staged.length
  )
    atRisk.unknownReason ??= `git does not know ${pathspecs[0]}`
}

/** The refs that the line's earlier `commands` name as branches. */
export function branchesNamedBy(discard: Discard, ...commands: string[]): string[] {
  const parts = follows(discard, ...commands) ? discard.changesGit : []
  const words = parts.flatMap(({ operands: [command = "", ...rest] }) => (commands.includes(command) ? rest : []))
  return words.flatMap((word) => (isKnown(word) && word !== "-" ? `refs/heads/${word}` : branchesOf(discard)))
}

const branchesOf = ({ status }: Discard) =>
  status.refs.map(({ name }) => name).filter((name) => name.startsWith("refs/heads/"))

const PLAIN_REF = /^\w[\w/-]*(?:\.[\w/-]+)*$/

/** The refs are deleted or, with `target`, moved there. One that does not exist loses nothing. */
export async function dropRefs(discard: Discard, names: readonly string[], target?: string): Promise<void> {
  const { status, root, cwd, changesGit, doomedRefs, atRisk } = discard
  // Any branch that the line has named may by now be gone, or go by one of these names.
  const others = branchesNamedBy(discard, "branch")
  const isRenamed = changesGit.some(
    ({ operands, flags }) => operands[0] === "branch" && (flags.has("--move") || flags.has("-M")),
  )
  const doomed = new Set(isRenamed ? [...names, ...others] : names)
  for (const name of [...doomed, ...others]) doomedRefs.add(name)

  const refs = status.refs.filter(({ name }) => doomed.has(name))
  const isTargetSure = target !== undefined && !(/^(?:HEAD|@)/.test(target) && follows(discard, "checkout", "switch"))
  const movedTo = refs.length && isTargetSure ? await commitOf(cwd, target).catch(() => null) : undefined
  // Git refuses to move a ref to nowhere.
  if (refs.length && movedTo === undefined && PLAIN_REF.test(target ?? "") && !changesGit.length) return
  atRisk.isUpperBound ||= target !== undefined && !movedTo
  const isKept = (ref: Ref) => !doomedRefs.has(isRemote(ref) ? "refs/remotes" : ref.name) && !isStash(ref)
  await atRisk.addRefs(root, refs, [
    ...status.refs.filter(isKept).map(({ commit }) => commit),
    ...(movedTo ? [movedTo] : []),
  ])
}
