// What git's own destructive commands would take, by the id of the rule that matched.

import { realpath } from "node:fs/promises"
import { join, resolve } from "node:path"
import type { Invocation } from "../../../../policy/types.ts"
import { linesOf, unquotePath } from "../git.ts"
import type { GitStake, RefAtStake } from "../stake.ts"
import { ABSENT_MODE, type Repository } from "./repository.ts"
import type { Survey } from "./survey.ts"
import { obstacleAt, statsOf } from "./walk.ts"

export interface Discard {
  invocation: Invocation
  /** The operands after the subcommand. */
  words: string[]
  repository: Repository
  survey: Survey
  gitStake: GitStake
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
  const { repository, survey, gitStake, invocation } = discard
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
    const losesStaged = resetsIndex && staged !== undefined
    if (losesStaged) gitStake.staged.push(staged)
    if (!isFile) written.push(path)
    const losesContent = isFile ? isUnstaged || source !== undefined : losesStaged && staged.mode !== ABSENT_MODE
    if (losesContent) survey.addModified(path, committed, picksSide && isUnmerged)
  }
  for (const path of unwatched ?? []) if (statsOf(path)) survey.addModified(path)
  const incoming = commit ? await repository.differences(commit, pathspecs) : []
  const matchesNothing = pathspecs.length > 0 && !unwatched && !changes.length && !incoming.length
  if (matchesNothing && !picksSide) survey.stake.doubt ??= `git does not know ${pathspecs[0]}`
  for (const { path, isTracked } of incoming) (isTracked ? survey.stake.companions : written).push(path)
  await survey.add([...new Set(written.flatMap((path) => obstacleAt(path) ?? []))])
}

const otherRefs = (doomedRefs: Set<string>) => [...[...doomedRefs].map((ref) => `--exclude=${ref}`), "--glob=refs/*"]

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
  if (survey.stake.isEmpty) return
  gitStake.staged = await repository.indexEntries(words)
  for (const { path } of gitStake.staged) survey.stake.companions.push(join(repository.root, path))
}

async function clean({ invocation: { flags, argv }, words, repository, survey }: Discard): Promise<void> {
  const switches = ["-d", "-x", "-X"].filter((flag) => flags.has(flag))
  const excludes = (flags.get("--exclude") ?? []).map((pattern) => `--exclude=${pattern}`)
  // Given twice, --force also takes nested repositories.
  const forces = argv.flatMap((word) => (/^--f/.test(word) ? "f" : /^-\w+$/.test(word) ? (word.match(/f/g) ?? []) : []))
  const force = forces.length > 1 ? ["-ff"] : []
  const args = ["clean", "--dry-run", ...force, ...switches, ...excludes, "--", ...words]
  const lines = linesOf(await repository.run(args, { config: { "core.quotePath": "false" } }))
  const names = lines.flatMap((line) => /^Would remove (.*)$/s.exec(line)?.[1] ?? [])
  await survey.add(names.map((name) => resolve(repository.cwd, unquotePath(name))))
}

async function dropStashes({ words: [verb, which = "0"], repository, gitStake, doomedRefs }: Discard, all: boolean) {
  const listed = linesOf(await repository.run(["stash", "list", "--format=%H %gs"]))
  const stashes = listed.map((line): RefAtStake => {
    const [commit = "", stashMessage = ""] = line.split(/ (.*)/)
    return { name: "refs/stash", commit, unshared: 1, stashMessage }
  })
  const index = /^(?:stash@\{)?(\d+)\}?$/.exec(which)?.[1]
  const dropped =
    verb === "clear" || all || index === undefined ? stashes : stashes.slice(Number(index), Number(index) + 1)
  if (!dropped.length) throw new Error("there is no such stash")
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
  const path = await realpath(resolve(repository.cwd, folder))
  if (!statsOf(join(path, ".git"))?.isFile()) throw new Error(`${folder} is not a worktree`)
  await survey.add([path])
}

export const DISCARDS: Record<string, (discard: Discard) => Promise<void>> = {
  "git.reset-hard": resetHard,
  "git.checkout-paths": checkoutPaths,
  "git.checkout-force": (discard) => revertFiles(discard, [], discard.words[0] ?? "HEAD"),
  "git.restore": restore,
  "git.rm-force": removeFiles,
  "git.clean": clean,
  "git.stash-drop": (discard) => dropStashes(discard, discard.survey.stake.doubt !== undefined),
  "git.branch-delete": (discard) => deleteRefs(discard, "heads"),
  "git.tag-delete": (discard) => deleteRefs(discard, "tags"),
  "git.branch-reset": resetBranch,
  "git.worktree-remove": removeWorktree,
}
