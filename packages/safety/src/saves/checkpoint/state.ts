// What is known of the disk, and how that has changed since the changes were last taken.
import type { Stats } from "node:fs"
import { parentOf } from "../../policy/index.ts"
import type { GitFolders, Repository } from "../git/repository.ts"
import type { GitStatus, History } from "../git/status.ts"
import type { Worth } from "../worth.ts"

export interface Stamp extends Pick<Stats, "ino" | "size" | "mtimeMs" | "ctimeMs" | "mode"> {
  /** It was seen so soon after its last change that another could follow with the same times. */
  isFresh: boolean
}

export interface FileState extends Stamp {
  /** Names its content: see `versionAt`. */
  id: string
  /** The id of its content in the last commit. */
  committed?: string
  /** The root of the repository that it is in. */
  repository?: string
  worth: Worth
  linkTarget?: string
  /** A large file that is kept by a copy or a clone. No link of ours then moves its `ctime`. */
  isCopied?: boolean
  /** When the reading of git that `committed` comes from was made. */
  readAt?: number
}

export interface FolderState extends Stamp {
  /** The paths of its entries. */
  children: string[]
  names: Set<string>
  /** The entries that are not simply git's, by the reading of git from `readAt`. It is dropped when an entry changes. */
  own?: { readAt: number; children: string[] }
}

export type RepositoryState = GitFolders & History

/** Each holds the earlier state, which is `undefined` for what is new. */
export interface Changes {
  files: Map<string, FileState | undefined>
  folders: Map<string, FolderState | undefined>
  repositories: Map<string, RepositoryState | undefined>
}

/** File systems take times from a clock that ticks every few milliseconds, and some keep only every other second. */
export const TICK_MS = 20
export const tickOf = ({ ctimeMs }: Pick<Stats, "ctimeMs">) => (ctimeMs % 1000 ? TICK_MS : 2000)

export function stampOf(stats: Stats, seenAt: number): Stamp {
  const { ino, size, mtimeMs, ctimeMs, mode } = stats
  return { ino, size, mtimeMs, ctimeMs, mode, isFresh: ctimeMs + tickOf(stats) > seenAt }
}

export const isUnchanged = (stamp: Stamp, stats: Stats) =>
  stamp.ctimeMs === stats.ctimeMs &&
  stamp.mtimeMs === stats.mtimeMs &&
  stamp.size === stats.size &&
  stamp.ino === stats.ino &&
  !stamp.isFresh

/** Git can give it back. */
export const isInGit = ({ id, committed }: FileState) => id === committed

const noChanges = (): Changes => ({ files: new Map(), folders: new Map(), repositories: new Map() })

function record<State>(states: Map<string, State>, changes: Map<string, State | undefined>, path: string, now?: State) {
  if (!changes.has(path)) changes.set(path, states.get(path))
  if (now) states.set(path, now)
  else states.delete(path)
}

export class ProjectState {
  readonly files = new Map<string, FileState>()
  readonly folders = new Map<string, FolderState>()
  readonly repositories = new Map<string, RepositoryState>()
  /** What could not be looked at, and why. */
  readonly unreadable = new Map<string, string>()
  /** Build and scratch folders with more files than are followed. */
  readonly crowded = new Map<string, "build" | "scratch">()
  /** Those among `files`. */
  readonly symlinks = new Set<string>()
  /** The outermost folders that tools fill, and whose files are not all followed. */
  readonly toolFolders = new Set<string>()
  /** Paths that no scan of the whole project has come across. They were named by a call, or read from a checkpoint. */
  readonly namedOnly = new Set<string>()
  readonly #readings = new Map<string, GitStatus | undefined>()
  #changes = noChanges()

  setFile(path: string, state: FileState): void {
    const old = this.files.get(path)
    this.#touch(path)
    if (state.linkTarget !== undefined) this.symlinks.add(path)
    const isSame = old?.id === state.id && old.committed === state.committed && old.mode === state.mode
    if (isSame) this.files.set(path, state)
    else record(this.files, this.#changes.files, path, state)
  }

  #touch(path: string): void {
    const folder = this.folders.get(parentOf(path))
    if (folder) folder.own = undefined
  }

  /** The folder's entries, without the files that git has and would report a change to. */
  ownChildrenOf(folder: FolderState, { readAt, dirty, committed }: GitStatus): string[] {
    const isGits = (path: string) => {
      const file = this.files.get(path)
      return file && isInGit(file) && file.id === committed.get(path) && !file.isFresh && !dirty.has(path)
    }
    if (folder.own?.readAt !== readAt)
      folder.own = { readAt, children: folder.children.filter((path) => !isGits(path)) }
    return folder.own.children
  }

  setFolder(path: string, state: FolderState): void {
    const old = this.folders.get(path)
    if (old) this.folders.set(path, state)
    else record(this.folders, this.#changes.folders, path, state)
  }

  setRepository({ root, folders, status }: Repository): void {
    if (this.#readings.has(root) && this.#readings.get(root) === status) return
    this.#readings.set(root, status)
    const state = status && {
      ...folders,
      head: status.head,
      branch: status.branch,
      refs: status.refs,
      staged: status.staged,
      merging: status.merging,
    }
    record(this.repositories, this.#changes.repositories, root, state)
  }

  /** Returns the paths that a folder held, which are to be removed in their turn. */
  remove(path: string): readonly string[] {
    const children = this.folders.get(path)?.children
    this.#touch(path)
    if (children) record(this.folders, this.#changes.folders, path)
    if (this.files.has(path)) record(this.files, this.#changes.files, path)
    this.namedOnly.delete(path)
    this.unreadable.delete(path)
    this.symlinks.delete(path)
    this.crowded.delete(path)
    this.toolFolders.delete(path)
    return children ?? []
  }

  /** Stops following a path, which does not count as a change. */
  forget(path: string): void {
    this.#touch(path)
    for (const map of [this.files, this.folders, this.namedOnly, this.#changes.files, this.#changes.folders])
      map.delete(path)
  }

  /** The file at `path`, or all that the folder there holds. */
  *filesAt(path: string): Generator<[string, FileState]> {
    const file = this.files.get(path)
    if (file) yield [path, file]
    for (const child of this.folders.get(path)?.children ?? []) yield* this.filesAt(child)
  }

  takeChanges(): Changes {
    const changes = this.#changes
    this.#changes = noChanges()
    return changes
  }
}
