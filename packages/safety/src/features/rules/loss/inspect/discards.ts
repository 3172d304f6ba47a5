// What git's own destructive commands would take, by the id of the rule that matched.

import { join, resolve } from "node:path"
import { followLinks, realDisk } from "../../../../policy/paths/disk.ts"
import type { Invocation } from "../../../../policy/types.ts"
import { linesOf, unquotePath } from "../git.ts"
import type { GitStake } from "../stake.ts"
import { ABSENT_MODE, type Repository } from "./repository.ts"
import type { Shift } from "./shifts.ts"
import type { Survey } from "./survey.ts"
import { obstacleAt, statsOf } from "./walk.ts"

export interface Discard {
  invocation: Invocation
  /** The operands after the subcommand. */
  words: string[]
  repository: Repository
  survey: Survey
  gitStake: GitStake
  /** What earlier parts of the command line will have done by then. */
  shifts: ReadonlySet<Shift>
  /** Refs that the command line deletes or moves, up to here. They keep no commit safe. */
  doomedRefs: Set<string>
}

async function commitOf({ repository }: Discard, revision: string): Promise<string> {
  const commit = await repository.commitOf(revision === "-" ? "@{-1}" : revision)
  if (!commit) throw new Error(`git does not know ${revision}`)
  return commit
}

/** Working files are set back to the index or, with `source`, to a commit. */
async function revertFiles(discard: Discard, pathspecs: string[], source?: string, resetsIndex = source !== undefined) {
  const { repository, survey, gitStake, invocation, shifts } = discard
  const [commit, changes, unwatched] = await Promise.all([
    // A missing ref leaves the verdict to the rule, but what is uncommitted is still worth saving.
    source && commitOf(discard, source).catch((error) => survey.giveUp(error)),
    repository.changes(pathspecs),
    repository.unwatched(pathspecs),
  ])
  const recurses = invocation.flags.has("--recurse-submodules") || (await repository.mayRecurseIntoSubmodules())
  if (recurses && statsOf(join(repository.root, ".gitmodules"))) survey.stake.doubt = "it also resets submodules"

  const written: string[] = []
  const picksSide = invocation.flags.has("--ours") || invocation.flags.has("--theirs")
  for (const { path, isUnstaged, isUnmerged, staged, committed } of changes) {
    const stats = statsOf(path)
    const isFile = stats !== undefined && !stats.isDirectory()
    const losesStaged = (resetsIndex || shifts.has("unstages")) && staged !== undefined
    if (losesStaged) gitStake.staged.push(staged)
    if (!isFile) written.push(path)
    const losesContent = isFile
      ? isUnstaged || source !== undefined || shifts.has("unstages")
      : losesStaged && staged.mode !== ABSENT_MODE
    if (losesContent) survey.addModified(path, committed, picksSide && isUnmerged)
  }
  for (const path of unwatched ?? []) if (statsOf(path)) survey.addModified(path)
  const incoming = commit ? await repository.differences(commit, pathspecs) : []
  const matchesNothing = pathspecs.length > 0 && !unwatched && !changes.length && !incoming.length
  if (matchesNothing && !picksSide && !shifts.has("stages")) survey.stake.doubt ??= `git does not know ${pathspecs[0]}`
  for (const { path, isTracked } of incoming) (isTracked ? survey.stake.companions : written).push(path)
  await survey.add([...new Set(written.flatMap((path) => obstacleAt(path) ?? []))])
  if (shifts.has("stages")) await survey.add([...(await repository.listing(pathspecs)).untracked])
  if (shifts.has("moves")) await survey.addUncommitted(repository.root)
  if (shifts.has("stages") && shifts.has("unignores")) survey.stake.doubt ??= "ignored files are staged first"
}

export const otherRefs = (doomedRefs: Set<string>) => [
  ...[...doomedRefs].map((ref) => `--exclude=${ref}`),
  "--glob=refs/*",
]

async function dropRef(discard: Discard, name: string, commit: string, movedTo?: string): Promise<void> {
  const { repository, gitStake, doomedRefs } = discard
  doomedRefs.add(name)
  gitStake.keptBy = [...(movedTo ? [movedTo] : []), ...otherRefs(doomedRefs)]
  const unshared = await repository.countCommits([commit, "--not", ...gitStake.keptBy])
  gitStake.refs.push({ name, commit, unshared, movedTo })
}

async function resetHard(discard: Discard): Promise<void> {
  const {
    repository,
    words: [target = "HEAD"],
  } = discard
  await revertFiles(discard, [], target)
  if (target === "HEAD") return
  const [name, head, movedTo] = await Promise.all([
    repository.currentRef(),
    commitOf(discard, "HEAD"),
    repository.commitOf(target),
  ])
  if (head !== movedTo) await dropRef(discard, name, head, movedTo)
}

async function checkoutPaths(discard: Discard): Promise<void> {
  const {
    words,
    invocation: { dashesAt },
    repository,
  } = discard
  const [first = "", ...rest] = words
  const namesSource = dashesAt === undefined ? Boolean(await repository.commitOf(first)) : dashesAt > 1
  // With one word that is both a branch and a file, git switches branch.
  if (namesSource && !rest.length && !discard.invocation.flags.has("--force")) return
  await revertFiles(discard, namesSource ? rest : words, namesSource ? first : undefined)
}

function restore(discard: Discard): Promise<void> {
  const { flags } = discard.invocation
  const source = flags.get("--source")?.at(-1) ?? (flags.has("--staged") ? "HEAD" : undefined)
  return revertFiles(discard, discard.words, source, flags.has("--staged"))
}

async function removeFiles(discard: Discard): Promise<void> {
  const { repository, words, survey, gitStake } = discard
  await revertFiles(discard, words, "HEAD", false)
  const folders = words.map((word) => resolve(repository.cwd, word))
  await survey.add(folders.filter((folder) => folder !== repository.root && statsOf(join(folder, ".git"))))
  if (survey.stake.isEmpty) return
  gitStake.staged = await repository.indexEntries(words)
  for (const { path } of gitStake.staged) survey.stake.companions.push(join(repository.root, path))
}

/** Whether files that are ignored now may no longer be. */
async function mayUnignore({ shifts, repository }: Discard): Promise<boolean> {
  if (shifts.has("unignores") || shifts.has("checks-out")) return true
  return shifts.has("reverts") && (await repository.dirtyFiles()).some(({ path }) => path.endsWith("/.gitignore"))
}

async function clean(discard: Discard): Promise<void> {
  const {
    invocation: { flags, argv },
    words,
    repository,
    survey,
    shifts,
  } = discard
  const scope = flags.has("-x") || (await mayUnignore(discard)) ? ["-x"] : flags.has("-X") ? ["-X"] : []
  const switches = flags.has("-d") ? ["-d", ...scope] : scope
  const excludes = (flags.get("--exclude") ?? []).map((pattern) => `--exclude=${pattern}`)
  // Given twice, --force also takes nested repositories.
  const forces = argv.flatMap((word) => (/^--f/.test(word) ? "f" : /^-\w+$/.test(word) ? (word.match(/f/g) ?? []) : []))
  const force = forces.length > 1 ? ["-ff"] : []
  const args = ["clean", "--dry-run", ...force, ...switches, ...excludes, "--", ...words]
  const lines = linesOf(await repository.run(args, { config: { "core.quotePath": "false" } }))
  const names = lines.flatMap((line) => /^Would remove (.*)$/s.exec(line)?.[1] ?? [])
  await survey.add(names.map((name) => resolve(repository.cwd, unquotePath(name))))
  if (!shifts.has("unstages")) return
  for (const { path, committed } of await repository.changes(words)) survey.addModified(path, committed)
}

async function dropStashes({ words: [verb, which = "0"], repository, survey, gitStake, doomedRefs }: Discard) {
  // An earlier part may stash what is uncommitted now, and renumber the rest.
  const all = survey.stake.doubt !== undefined
  if (all) await survey.addUncommitted(repository.root)
  const stashes = await repository.stashes()
  const index = /^(?:stash@\{)?(\d+)\}?$/.exec(which)?.[1]
  const dropped =
    verb === "clear" || all || index === undefined ? stashes : stashes.slice(Number(index), Number(index) + 1)
  if (!dropped.length && !all) throw new Error("there is no such stash")
  gitStake.keptBy = otherRefs(doomedRefs)
  gitStake.refs.push(...dropped)
}

async function deleteRefs(discard: Discard, kind: "heads" | "tags"): Promise<void> {
  const refs = discard.words.map((name) => `refs/${kind}/${name}`)
  for (const ref of refs) discard.doomedRefs.add(ref)
  for (const ref of refs) {
    const commit = await discard.repository.commitOf(ref)
    if (commit) await dropRef(discard, ref, commit)
    else discard.survey.stake.doubt = `git does not know ${ref}`
  }
}

async function resetBranch(discard: Discard): Promise<void> {
  const {
    words,
    invocation: { flags },
    repository,
  } = discard
  const created = (flags.get("-B") ?? flags.get("--force-create"))?.at(-1)
  const renames = ["-M", "-C", "--move", "--copy"].some((flag) => flags.has(flag))
  const [name, start = "HEAD"] = created ? [created, words[0]] : renames ? words.toReversed() : words
  if (renames && words.length === 1 && `refs/heads/${name}` === (await repository.currentRef())) return
  const commit = await repository.commitOf(`refs/heads/${name}`)
  if (commit) await dropRef(discard, `refs/heads/${name}`, commit, await commitOf(discard, start))
  // The other forms are the usual way to make or name a branch.
  else if (!created && !renames) throw new Error(`git does not know ${name}`)
}

async function removeWorktree({ words: [, folder = ""], repository, survey }: Discard): Promise<void> {
  const typed = followLinks(resolve(repository.cwd, folder), realDisk)
  // Git also takes the last part of a worktree's path.
  const path = (await repository.worktrees()).find((known) => known === typed || known.endsWith(`/${folder}`))
  if (!path || !statsOf(join(path, ".git"))?.isFile()) throw new Error(`${folder} is not a worktree`)
  await survey.add([path])
}

export const DISCARDS: Record<string, (discard: Discard) => Promise<void>> = {
  "git.reset-hard": resetHard,
  "git.checkout-paths": checkoutPaths,
  "git.checkout-force": (discard) => revertFiles(discard, [], discard.words[0] ?? "HEAD"),
  "git.restore": restore,
  "git.rm-force": removeFiles,
  "git.clean": clean,
  "git.stash-drop": dropStashes,
  "git.branch-delete": (discard) => deleteRefs(discard, "heads"),
  "git.tag-delete": (discard) => deleteRefs(discard, "tags"),
  "git.branch-reset": resetBranch,
  "git.worktree-remove": removeWorktree,
}
