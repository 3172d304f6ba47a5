// What a call did to a repository's refs, stashes and commits.
import { isInside } from "../../policy/index.ts"
import type { Checkpoint } from "../checkpoint/checkpoint.ts"
import type { ObjectLinks } from "../checkpoint/objects.ts"
import { type Changes, type ProjectState, type RepositoryState, TICK_MS } from "../checkpoint/state.ts"
import { bytesAt, exists, Pacer, statsOf } from "../disk.ts"
import { commitOf, range } from "../git/repository.ts"
import { type GitOptions, git, linesOf, succeeds } from "../git/run.ts"
import { isRemote, isStash, type Ref } from "../git/status.ts"
import type { SavedRef } from "../store/saves.ts"

export interface Commit {
  id: string
  subject: string
  /** The contents that it brings. */
  blobs: string[]
}

export interface DroppedRef extends SavedRef {
  /** Those that no ref leads to any more. For a stash, its parts. */
  commits: Commit[]
  /** It was no ref, but an entry of the reflog. */
  isFromReflog?: boolean
  /** It leads to as many new commits as it has left, as after an amend or a rebase. */
  isRewritten?: boolean
}

export interface HistoryChange {
  before: RepositoryState
  /** Missing if the repository is gone, or another stands in its place. */
  after?: RepositoryState
  /** Commits and stashes that the call made. */
  made: (Commit & { isStash: boolean })[]
  /** Refs that were deleted, or moved off their commits. */
  dropped: DroppedRef[]
  /** The commits that refs lead to now. */
  kept: string[]
  /** The contents that a merge in progress has taken from its other side. */
  merged?: string[]
}

const MOST_COMMITS = 1000

type GitRunner = (args: string[], input?: string) => Promise<string>

export function runnerIn(cwd: string, env?: GitOptions["env"]): GitRunner {
  return (args, input) => git(cwd, args, { env, input })
}

/** `env` lets git read the objects that the repository had before, too. */
const runnerOf = (env: { GIT_DIR: string }) => runnerIn(env.GIT_DIR, env)

/** The new contents in git's raw list of changes. */
const blobsIn = (changes: string[]) => changes.flatMap((line) => /^:\d+ 1[02]\d+ \w+ (\w+)/.exec(line)?.[1] ?? [])

export async function commitsIn(
  run: GitRunner,
  tips: string[],
  kept: string[],
  ...limits: string[]
): Promise<Commit[]> {
  if (!tips.length) return []
  const format = ["--raw", "--no-abbrev", "--no-renames", "--root", "--diff-merges=first-parent", "--format=%x00%H %s"]
  const log = await run(
    ["log", ...format, ...limits, `--max-count=${MOST_COMMITS}`, "--ignore-missing", "--stdin"],
    range(tips, kept),
  )
  return log
    .split("\0")
    .slice(1)
    .map((text) => {
      const [title = "", ...changes] = linesOf(text)
      const [id = "", subject = ""] = title.split(/ (.*)/)
      return { id, subject, blobs: blobsIn(changes) }
    })
}

const keyOf = (ref: Ref) => (isStash(ref) ? ref.commit : ref.name)
const targetOf = (ref: Ref | undefined) => ref?.tag ?? ref?.commit
const commitsOf = (refs: readonly Ref[]) => [...new Set(refs.map(({ commit }) => commit))]

/** Whether the history that was there can still be read where it was. */
async function isIntact(
  { root, gitFolder, commonFolder, head }: RepositoryState,
  now: RepositoryState,
  objects: ObjectLinks,
): Promise<boolean> {
  if (!exists(`${gitFolder}/HEAD`)) return false
  if (head && head !== now.head && !(await succeeds(commitOf(commonFolder, head, { env: { GIT_DIR: commonFolder } }))))
    return false
  const harm = await objects.harmTo(commonFolder)
  // Git removes objects too, but never one that is still needed.
  const needed = ["rev-list", "--quiet", "--objects", "--all", "--indexed-objects", "--not", "--remotes"]
  return !harm || (harm === "removed" && succeeds(git(root, needed)))
}

/** Only refs that `isOwn` picks are compared. */
async function compareHistory(
  before: RepositoryState,
  after: RepositoryState | undefined,
  refsNow: Ref[] | undefined,
  isOwn: (ref: Ref) => boolean,
  run: GitRunner,
) {
  const [old, now] = [
    new Map(before.refs.map((ref) => [keyOf(ref), ref])),
    new Map(refsNow?.map((ref) => [keyOf(ref), ref])),
  ]
  const kept = commitsOf(refsNow ?? before.refs.filter(isRemote))
  const change: HistoryChange = { before, after, made: [], dropped: [], kept }

  if (before.head && before.merging) {
    const changed = await run(["diff-tree", "-r", "--no-renames", before.head, before.merging]).catch(() => "")
    change.merged = blobsIn(linesOf(changed))
  }

  const fresh = (refsNow ?? []).filter(
    (ref) => isOwn(ref) && !isRemote(ref) && old.get(keyOf(ref))?.commit !== ref.commit,
  )
  const fetched = after?.refs.filter(isRemote) ?? []
  const known = commitsOf([...before.refs, ...fetched])
  const branches = commitsOf(fresh.filter((ref) => !isStash(ref)))
  for (const commit of await commitsIn(run, branches, known)) change.made.push({ ...commit, isStash: false })
  for (const commit of await commitsIn(run, commitsOf(fresh.filter(isStash)), [...known, ...branches]))
    change.made.push({ ...commit, isStash: true })

  const left = before.refs.filter(
    (ref) => isOwn(ref) && !isRemote(ref) && targetOf(now.get(keyOf(ref))) !== targetOf(ref),
  )
  // Many refs may go at once, as when a fetch prunes tags, and mostly no commit goes with them.
  const losesAny = left.length > 0 && (left.length === 1 || (await commitsIn(run, commitsOf(left), kept)).length > 0)
  for (const ref of left) {
    const commits = losesAny ? await commitsIn(run, [ref.commit], kept) : []
    const movedTo = now.get(keyOf(ref))?.commit ?? (ref.name === "HEAD" ? after?.head : undefined)
    // A rebase that stopped has made some of its commits in earlier calls, on a detached HEAD.
    const others = commitsOf([...before.refs.filter(({ name }) => name !== "HEAD" || name === ref.name), ...fetched])
    const gained = movedTo && commits.length ? await commitsIn(run, [movedTo], others) : []
    const isRewritten = gained.length > 0 && gained.length >= commits.length
    if (commits.length || !movedTo || ref.tag) change.dropped.push({ ...ref, movedTo, commits, isRewritten })
  }

  // The remote may not have these any more either. One that has only moved keeps its commits in its reflog.
  const pruned = after ? before.refs.filter((ref) => isOwn(ref) && isRemote(ref) && !now.has(ref.name)) : []
  const commits = await commitsIn(run, commitsOf(pruned), kept)
  const ids = new Set(commits.length < MOST_COMMITS ? commits.map(({ id }) => id) : [])
  for (const ref of pruned) if (ids.has(ref.commit)) change.dropped.push({ ...ref, commits })
  return change
}

const MOST_REFLOG_TIPS = 20
const commitsInReflog = (file: string) => (exists(file) && String(bytesAt(file)).match(/(?<=^\w+ )\w+/gm)) || []

/** Commits that only a reflog led to, as after work on a detached HEAD, if the call has removed their entries. */
async function droppedFromReflog(change: HistoryChange, changes: Changes, { copies, objects }: Checkpoint) {
  const logs = `${change.before.gitFolder}/logs`
  const [expired, left] = [new Set<string>(), new Set(commitsInReflog(`${logs}/HEAD`))]
  await new Pacer().each(change.after ? changes.files : [], ([path, old]) => {
    const copy = old && isInside(logs, path) && path !== `${logs}/refs/stash` && copies.pathOf(old.id)
    if (!copy) return
    for (const commit of commitsInReflog(copy)) expired.add(commit)
    for (const commit of commitsInReflog(path)) left.add(commit)
  })
  const tips = [...expired.difference(left)]
  const run = runnerOf(objects.environmentOf(change.before))
  const kept = [...change.kept, ...left, ...commitsOf(change.dropped)]
  const findNewest = ["rev-list", "--topo-order", "--max-count=1", "--ignore-missing", "--stdin"]
  const dropped: DroppedRef[] = []
  while (dropped.length < MOST_REFLOG_TIPS) {
    const newest = tips.length && (await run(findNewest, range(tips, kept)))
    if (!newest) break
    const name = `refs/heads/restored/${newest.slice(0, 8)}`
    dropped.push({ name, commit: newest, commits: await commitsIn(run, [newest], kept), isFromReflog: true })
    kept.push(newest)
  }
  return dropped
}

/** Of a repository that the call made. It may be a copy, so only the commits from `time` on are new. */
async function historyOfNew(after: RepositoryState, time: number): Promise<HistoryChange> {
  const run = runnerIn(after.root)
  const { remote = [], own = [] } = Object.groupBy(after.refs, (ref) => (isRemote(ref) ? "remote" : "own"))
  const commits = await commitsIn(run, commitsOf(own), commitsOf(remote), `--max-age=${Math.floor(time / 1000)}`)
  const made = commits.map((commit) => ({ ...commit, isStash: false }))
  return { before: { ...after, staged: [] }, after, made, dropped: [], kept: commitsOf(after.refs) }
}

/** `startedAt` is when the call began. */
export async function compareHistories(
  changes: Changes,
  state: ProjectState,
  checkpoint: Checkpoint,
  startedAt: number,
) {
  const { objects } = checkpoint
  const histories: HistoryChange[] = []
  for (const [root, before] of changes.repositories) {
    const now = before ? undefined : state.repositories.get(root)
    const isNew =
      now && now.gitFolder === now.commonFolder && (statsOf(now.gitFolder)?.birthtimeMs ?? 0) >= startedAt - TICK_MS
    if (isNew) histories.push(await historyOfNew(now, startedAt))
  }
  const compared = new Set<string>()
  // The main checkout comes first, and answers for the refs that its worktrees share.
  const repositories = [...changes.repositories.values()].filter((before) => before !== undefined)
  for (const before of repositories.sort((a, b) => a.gitFolder.length - b.gitFolder.length)) {
    const { root, gitFolder, commonFolder } = before
    const now = state.repositories.get(root)
    const after = now && (await isIntact(before, now, objects)) ? now : undefined
    // The branches of a worktree or a submodule outlast its folder.
    const sibling = state.repositories.values().find((other) => other.commonFolder === commonFolder)
    const outlasting =
      gitFolder !== `${root}/.git` && exists(`${commonFolder}/HEAD`) ? (sibling ?? before).refs : undefined
    const refsNow = after?.refs ?? outlasting?.filter(({ name }) => name !== "HEAD" || gitFolder === commonFolder)
    const isOwn = ({ name }: Ref) => !compared.has(commonFolder) || name === "HEAD"
    const change = await compareHistory(before, after, refsNow, isOwn, runnerOf(objects.environmentOf(before)))
    change.dropped.push(...(await droppedFromReflog(change, changes, checkpoint)))
    histories.push(change)
    compared.add(commonFolder)
  }
  return histories
}
