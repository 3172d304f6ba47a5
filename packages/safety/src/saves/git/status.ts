// One reading of a repository, which checkpoints and prompts share. It writes nothing and starts none of its helpers.
import { childOf, parentOf } from "../../policy/index.ts"
import { bytesAt, exists, Pacer } from "../disk.ts"
import { git, gitBytes, linesOf, recordsOf } from "./run.ts"

export interface StagedEntry {
  /** Relative to the repository's root. */
  path: string
  mode: string
  blob: string
}

export interface Ref {
  /** In full, or `HEAD` when that is detached. Each stash is `refs/stash`. */
  name: string
  commit: string
  /** The id of an annotated tag itself. */
  tag?: string
  stashMessage?: string
}

/** What a repository holds apart from its working files. */
export interface History {
  /** Missing before the first commit. */
  head?: string
  /** The full name of the branch that is checked out, or `HEAD`. */
  branch: string
  refs: Ref[]
  /** Where the index differs from the last commit. */
  staged: StagedEntry[]
  /** The other side of a merge, rebase or cherry-pick that has stopped. */
  merging?: string
}

export interface GitStatus extends History {
  readAt: number
  /** The id of each file in the last commit, by its absolute path. */
  committed: Map<string, string>
  /** Tracked files that may differ from the last commit. */
  dirty: Set<string>
  /** The folders that hold tracked files, at any depth. */
  trackedFolders: Set<string>
  /** Settings under which git compares files without starting their filters. */
  config?: Record<string, string>
}

const ABSENT_MODE = "000000"
/** A repository may have told git to compare less of a file's times. */
const STRICT = { "core.trustctime": "true", "core.checkStat": "default", "core.preloadIndex": "true" }
const SUBMODULE_MODE = "160000"

export const isStash = ({ stashMessage }: Ref) => stashMessage !== undefined
export const isRemote = ({ name }: Ref) => name.startsWith("refs/remotes/")
export const hasContent = ({ mode }: StagedEntry) => mode !== ABSENT_MODE

/** Stashes come last, newest first. */
async function readRefs(root: string): Promise<Ref[]> {
  const format = "--format=%(refname) %(objectname) %(*objectname) %(symref)"
  const refs = linesOf(await git(root, ["for-each-ref", format])).flatMap((line): Ref[] => {
    const [name = "", id = "", tagged, symbolic] = line.split(" ")
    return symbolic ? [] : [tagged ? { name, commit: tagged, tag: id } : { name, commit: id }]
  })
  const others = refs.filter(({ name }) => name !== "refs/stash")
  if (others.length === refs.length) return refs
  const stashes = linesOf(await git(root, ["log", "--walk-reflogs", "--format=%H %gs", "refs/stash", "--"]))
  return others.concat(
    stashes.map((line) => {
      const [commit = "", stashMessage = ""] = line.split(/ (.*)/)
      return { name: "refs/stash", commit, stashMessage }
    }),
  )
}

/** Comparing a file runs its filter. Without the filter, the file at worst looks modified. */
async function readChanges(root: string) {
  const keys = linesOf(await git(root, ["config", "--name-only", "--get-regexp", "^filter\\."], { noneOn: 1 }))
  const config = {
    ...STRICT,
    ...Object.fromEntries(keys.map((key) => [key, key.endsWith(".required") ? "false" : ""])),
  }
  const args = ["status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames", "-uno"]
  const changes = await gitBytes(root, [...args, "--ignore-submodules=all"], { config })
  // A filter may leave something out of what git stores, as one for notebooks' output does.
  const names = keys.flatMap((key) => /^filter\.(?!lfs\.)([\w-]+)\.(?:clean|process)$/.exec(key)?.[1] ?? [])
  const pathspecs = names.map((name) => `:(attr:filter=${name})`)
  const filtered = names.length ? [...recordsOf(await gitBytes(root, ["ls-files", "-z", "--", ...pathspecs]))] : []
  return { changes, filtered, config }
}

/** `root` is spelled with forward slashes, as every path in the result is. */
export async function parseStatus(root: string, index: Buffer, changes: Buffer): Promise<GitStatus> {
  const status: GitStatus = {
    readAt: 0,
    branch: "HEAD",
    refs: [],
    staged: [],
    committed: new Map(),
    dirty: new Set(),
    trackedFolders: new Set([root]),
  }
  const { committed, dirty, trackedFolders } = status
  const pacer = new Pacer()
  await pacer.each(recordsOf(index), (record) => {
    const tab = record.indexOf("\t")
    const path = childOf(root, record.slice(tab + 1))
    for (let folder = parentOf(path); !trackedFolders.has(folder); folder = parentOf(folder)) trackedFolders.add(folder)
    if (record.startsWith(SUBMODULE_MODE, 2)) return
    committed.set(path, record.slice(9, tab - 2))
    // Git has been told not to look at files with another letter, so it would not report their changes.
    if (record[0] !== "H") dirty.add(path)
  })
  await pacer.each(recordsOf(changes), (record) => {
    const fields = record.split(" ")
    const [kind, state = "", value = "", , mode = "", , inCommit = "", blob = ""] = fields
    if (state === "branch.oid" && value !== "(initial)") status.head = value
    if (state === "branch.head" && value !== "(detached)") status.branch = `refs/heads/${value}`
    if (kind === "#") return
    const name = fields.slice(kind === "u" ? 10 : 8).join(" ")
    const path = childOf(root, name)
    dirty.add(path)
    if (kind === "u" || /^0+$/.test(inCommit)) committed.delete(path)
    else committed.set(path, inCommit)
    if (kind === "1" && state[0] !== "." && mode !== SUBMODULE_MODE) status.staged.push({ path: name, mode, blob })
  })
  return status
}

/** Files in the git folder that name a commit. */
const MERGING = ["MERGE_HEAD", "CHERRY_PICK_HEAD", "rebase-merge/stopped-sha", "rebase-apply/original-commit"]
export const AUTOSTASHES = ["MERGE_AUTOSTASH", "rebase-merge/autostash", "rebase-apply/autostash"]
/** The message of a stash that git holds for the length of a rebase or merge, and does not list. */
export const AUTOSTASH = "put aside for a rebase or merge"

function commitNamedIn(gitFolder: string, names: readonly string[]): string | undefined {
  const file = names.map((name) => `${gitFolder}/${name}`).find(exists)
  return file && /^[0-9a-f]+/.exec(String(bytesAt(file)))?.[0]
}

export const mergingIn = (gitFolder: string) => commitNamedIn(gitFolder, MERGING)
export const autostashIn = (gitFolder: string) => commitNamedIn(gitFolder, AUTOSTASHES)

export async function readStatus(root: string, gitFolder: string): Promise<GitStatus> {
  const readAt = Date.now()
  const [merging, autostash] = [mergingIn(gitFolder), autostashIn(gitFolder)]
  const [index, { changes, filtered, config }, refs] = await Promise.all([
    gitBytes(root, ["ls-files", "-z", "--stage", "-v"]),
    readChanges(root),
    readRefs(root),
  ])
  const status = await parseStatus(root, index, changes)
  for (const name of filtered) status.dirty.add(childOf(root, name))
  if (status.head && status.branch === "HEAD") refs.unshift({ name: "HEAD", commit: status.head })
  if (autostash) refs.push({ name: "refs/stash", commit: autostash, stashMessage: AUTOSTASH })
  return Object.assign(status, { readAt, refs, config, merging })
}

/** The folders with a tracked file that git's own `stat` finds touched. Git does that in several threads. */
export async function touchedFoldersOf(root: string, { config }: GitStatus): Promise<Set<string>> {
  const output = await gitBytes(root, ["diff-files", "-z", "--name-only", "--ignore-submodules=all"], {
    config,
  })
  const folders = new Set<string>()
  await new Pacer().each(recordsOf(output), (name) => folders.add(parentOf(childOf(root, name))))
  return folders
}

/** What the last commit has for a few files, without reading the whole repository. */
export async function committedIdsOf(root: string, names: readonly string[]): Promise<Map<string, string>> {
  const output = await gitBytes(root, ["--literal-pathspecs", "ls-tree", "-z", "HEAD", "--", ...names])
  const entries = [...recordsOf(output)].map((record) => /^\d+ blob (\w+)\t(.*)$/s.exec(record) ?? [])
  return new Map(entries.flatMap(([, id, name]) => (id && name ? [[childOf(root, name), id] as const] : [])))
}
