// Brings the state up to date with the disk. It only reads, and reads only what has changed: for the rest, a `stat`.
import type { Stats } from "node:fs"
import { stateFolder } from "../../platform/locations.ts"
import { once } from "../../platform/once.ts"
import { repositoryRootOf } from "../../platform/repository-root.ts"
import { childOf, followLinks, isInside, nameOf, parentOf, realDisk } from "../../policy/index.ts"
import { exists, namesIn, Pacer, reasonOf, statsOf } from "../disk.ts"
import { Repository } from "../git/repository.ts"
import { touchedFoldersOf } from "../git/status.ts"
import { ancestry, isGitData, isGitFolderName, spelled } from "../paths.ts"
import { isSharedMemory, isToolFolder, type Purpose, type Worth, worthOf } from "../worth.ts"
import { identify, type SeenFile } from "./identify.ts"
import { type Place, placeOfFolder } from "./place.ts"
import { type FolderState, isInGit, isUnchanged, ProjectState, stampOf } from "./state.ts"

export interface ScanRequest {
  /** Files and folders, in the project or not. */
  paths?: Iterable<string>
  /** What some of those are worth, if they are in a tool's folder. Others there are minor. */
  worths?: ReadonlyMap<string, Worth>
  /** The roots of repositories whose refs and index matter. */
  repositories?: Iterable<string>
  /** The whole project too. `quick` passes over files that git has, unless their folder has changed. */
  project?: "full" | "quick"
  /** With `project`, it does not apply to `paths`. */
  isExcluded?(path: string): boolean
  signal?: AbortSignal
}

/** With more tracked files than this, git finds the touched ones sooner than a `stat` of each from here does. */
const MANY_FILES = 2000
const MOST_FILES = 500_000
const FILLED_BY_TOOLS = new Set<Purpose>(["build", "tool", "environment"])

export class Scanner {
  readonly state = new ProjectState()
  readonly repositories = new Map<string, Repository>()
  readonly store = followLinks(spelled(stateFolder()), realDisk)

  constructor(readonly root: string) {}

  scan(request: ScanRequest): Promise<void> {
    return new Scan(this, request).run()
  }
}

class Scan {
  readonly state: ProjectState
  readonly pacer: Pacer
  readonly startedAt = Date.now()
  readonly #seen = new Map<Repository | undefined, SeenFile[]>()
  readonly #refreshed = new Set<Repository>()
  readonly #touched = new Map<Repository, Set<string> | undefined>()
  readonly #objectFolders: string[] = []
  #isWhole = false
  #visited = 0

  constructor(
    readonly scanner: Scanner,
    readonly request: ScanRequest,
  ) {
    this.state = scanner.state
    this.pacer = new Pacer(request.signal)
  }

  async run(): Promise<void> {
    const { paths = [], repositories = [], project } = this.request
    for (const root of repositories) await this.#enter(root)
    if (project) {
      this.#isWhole = true
      for (const root of new Set([...this.scanner.repositories.keys(), ...this.state.repositories.keys()]))
        if (isInside(this.scanner.root, root)) await this.#enter(root)
      await this.#visitNamed(this.scanner.root)
      // The refs, hooks and config of a worktree or a submodule are kept outside it.
      const common = this.state.repositories.get(this.scanner.root)?.commonFolder
      if (common && !isInside(this.scanner.root, common)) await this.#visit(common, { purpose: "git" })
      // A submodule that is not checked out cannot be read as a repository, so its objects are kept as plain files.
      const readable = new Set(this.state.repositories.values().map(({ commonFolder }) => commonFolder))
      for (const folder of this.#objectFolders)
        if (!readable.has(parentOf(folder))) await this.#visit(folder, { purpose: "git" })
      this.#isWhole = false
      await this.pacer.each([...this.state.namedOnly], (path) => this.#mayHaveChanged(path) && this.#visitNamed(path))
    }
    await this.pacer.each(paths, (path) => this.#visitNamed(path))
    for (const [repository, files] of this.#seen) {
      if (repository && files.length > 20) await this.#enter(repository.root)
      await identify(files, repository, repository !== undefined && this.#refreshed.has(repository), this)
    }
  }

  async #enter(root: string): Promise<Repository> {
    const repository = once(this.scanner.repositories, root, () => new Repository(root))
    if (!this.#refreshed.has(repository)) await repository.refresh()
    this.#refreshed.add(repository)
    this.state.setRepository(repository)
    const { status } = repository
    const asksGit = this.#isWhole && this.request.project === "full" && !this.#touched.has(repository)
    if (!asksGit || !status || status.committed.size <= MANY_FILES) return repository
    // A reading from this very scan has already named all that is touched.
    const isNew = status.readAt >= this.startedAt
    this.#touched.set(repository, isNew ? new Set() : await touchedFoldersOf(root, status).catch(() => undefined))
    return repository
  }

  #mayHaveChanged(path: string): boolean {
    const file = this.state.files.get(path)
    const stats = file && this.#statsOf(path)
    return file !== undefined && !(stats && isUnchanged(file, stats))
  }

  /** A file that is named counts wherever it is. A folder is first placed by the folders above it. */
  async #visitNamed(path: string): Promise<void> {
    const { root, repositories } = this.scanner
    const stats = this.#statsOf(path)
    const isGit = isGitData(path)
    const top = path === root || isGit ? undefined : repositoryRootOf(parentOf(path), exists)
    const repository = top === undefined ? undefined : once(repositories, top, () => new Repository(top))
    if (stats?.isDirectory() && top) await this.#enter(top)
    let place: Place = { purpose: isGit ? "git" : "plain", repository }
    const above = [...ancestry(parentOf(path))].filter((folder) => folder !== root && isInside(root, folder))
    for (const folder of above.reverse())
      place = await placeOfFolder(this.scanner.root, folder, place, (name) => exists(childOf(folder, name)))
    await this.#visit(path, place, !this.state.files.has(path))
  }

  #statsOf(path: string): Stats | undefined | null {
    try {
      return statsOf(path)
    } catch (error) {
      this.#noteUnreadable(path, error)
      return null
    }
  }

  #noteUnreadable(path: string, error: unknown): void {
    this.state.unreadable.set(path, reasonOf(error))
  }

  #remove(path: string): Promise<void> | undefined {
    const children = this.state.remove(path)
    return children.length ? this.pacer.each(children, (child) => this.#remove(child)) : undefined
  }

  /** Most visits find nothing changed, and return no promise. */
  #visit(path: string, place: Place, isNamed = false): Promise<void> | undefined {
    const { state } = this
    if ((this.#isWhole || !this.request.project) && this.request.isExcluded?.(path)) return undefined
    if (state.unreadable.size) state.unreadable.delete(path)
    const stats = this.#statsOf(path)
    if (stats === null) return undefined
    if (stats?.isDirectory())
      return this.#isAllGits(path, stats, place) ? undefined : this.#visitFolder(path, stats, place)
    if (!stats?.isFile() && !stats?.isSymbolicLink()) return this.#remove(path)

    const old = state.files.get(path)
    const status = place.repository?.status
    if (this.#isWhole && state.namedOnly.size && old && place.purpose !== "tool") state.namedOnly.delete(path)
    if (old?.worth === "minor" && place.room) place.room.files--
    const isCurrent = old && (old.readAt === status?.readAt || (isInGit(old) && old.id === status?.committed.get(path)))
    if (isCurrent && isUnchanged(old, stats)) return undefined
    const isTracked = status?.committed.has(path) || status?.dirty.has(path)
    const worthIfNamed = isNamed && !isSharedMemory(path) ? (this.request.worths?.get(path) ?? "minor") : undefined
    const worth = old?.worth ?? (isTracked ? "work" : (worthOf(path, place) ?? worthIfNamed))
    if (!worth) return undefined
    if (!old && !isNamed && worth === "minor" && place.room && place.room.files-- <= 0)
      return void state.crowded.set(place.room.folder, place.purpose === "build" ? "build" : "scratch")
    if (!old && !this.#isWhole) state.namedOnly.add(path)
    once(this.#seen, place.repository, () => []).push({ path, stats, worth })
    return !old && state.folders.has(path) ? this.#remove(path) : undefined
  }

  /** Most folders hold only files that git has, and are as they were. */
  #isAllGits(path: string, stats: Stats, { repository }: Place): boolean {
    const old = this.state.folders.get(path)
    return old !== undefined && isUnchanged(old, stats) && !this.#childrenToVisit(path, old, repository).length
  }

  async #visitFolder(path: string, stats: Stats, outer: Place): Promise<void> {
    const { state } = this
    const old = state.folders.get(path)
    if (state.files.has(path)) state.remove(path)
    if (path === this.scanner.store) return
    if (!old && this.#isPassedOver(path, outer)) return this.#noteToolFolder(path, outer)
    if (this.#visited > MOST_FILES) return void state.unreadable.set(path, "there are too many files")
    if (this.#isWhole) state.namedOnly.delete(path)
    else if (!old) state.namedOnly.add(path)
    const folder = old && isUnchanged(old, stats) ? old : await this.#list(path, stats, old)
    if (!folder) return
    const hasGit = outer.purpose !== "git" && folder.names.has(".git")
    const repository = hasGit ? await this.#enter(path) : outer.repository
    const place = await placeOfFolder(this.scanner.root, path, hasGit ? { ...outer, repository } : outer, (name) =>
      folder.names.has(name),
    )
    if (FILLED_BY_TOOLS.has(place.purpose) || state.crowded.has(path)) this.#noteToolFolder(path, outer)
    const children = folder === old ? this.#childrenToVisit(path, folder, place.repository) : folder.children
    const holdsObjects = place.purpose === "git" && folder.names.has("HEAD") && folder.names.has("objects")
    this.#visited += folder.children.length
    for (const child of children) {
      // Objects never change, and are kept by other means.
      if (holdsObjects && /\/(?:objects|lfs)$/.test(child)) {
        if (/\/\.git\/modules\//i.test(path)) this.#objectFolders.push(child)
        continue
      }
      const pending = this.#visit(child, place)
      if (pending) await pending
      const pause = this.pacer.pause()
      if (pause) await pause
    }
  }

  /** Of a folder that has the same entries as before. */
  #childrenToVisit(path: string, folder: FolderState, repository: Repository | undefined): string[] {
    const isUntouched =
      this.request.project === "quick" || (repository && this.#touched.get(repository)?.has(path) === false)
    return this.#isWhole && isUntouched && repository?.status
      ? this.state.ownChildrenOf(folder, repository.status)
      : folder.children
  }

  #isPassedOver(path: string, { purpose, repository }: Place): boolean {
    return path !== this.scanner.root && isToolFolder(path, purpose) && !repository?.status?.trackedFolders.has(path)
  }

  #noteToolFolder(path: string, { purpose }: Place): void {
    if (!FILLED_BY_TOOLS.has(purpose)) this.state.toolFolders.add(path)
  }

  async #list(path: string, stats: Stats, old: FolderState | undefined): Promise<FolderState | undefined> {
    const listed = await namesIn(path).catch((error) => this.#noteUnreadable(path, error))
    if (!listed) return undefined
    const folder: FolderState = { ...stampOf(stats, this.startedAt), names: new Set(), children: [] }
    await this.pacer.each(listed, (name) => {
      folder.names.add(name)
      if (isGitFolderName(name) && exists(childOf(path, ".git"))) folder.names.add(".git")
      folder.children.push(childOf(path, name))
    })
    await this.pacer.each(old?.children ?? [], (child) => !folder.names.has(nameOf(child)) && this.#remove(child))
    this.state.setFolder(path, folder)
    return folder
  }
}
