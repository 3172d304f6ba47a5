// The checkpoint on disk: one process's copies, and a log of what they are copies of.
// The next process takes the folder over. So it copies nothing twice, and sees what a call did if a kill cut it short.
import { appendFileSync, renameSync, rmSync, utimesSync } from "node:fs"
import { makePrivateFolder } from "../../platform/locations.ts"
import { messageOf } from "../../platform/text.ts"
import { isInside, parentOf } from "../../policy/index.ts"
import { exists, namesIn, Pacer, readJsonLines, statsOf } from "../disk.ts"
import { foldersIn, isAbandoned, openProjectFolder, ownedName } from "../store/projects.ts"
import { removeFolder } from "../store/saves.ts"
import { Claims } from "./claims.ts"
import { Copies, type Method } from "./copies.ts"
import { ObjectLinks } from "./objects.ts"
import { type Changes, type FileState, isInGit, type ProjectState, type RepositoryState } from "./state.ts"

export interface OpenCall {
  sessionID: string
  rootSessionID: string
  command: string
  isBackground?: boolean
}

/** A later line about the same thing replaces an earlier one. */
type LogLine =
  | { file: string; state?: FileState; method?: Method }
  | { repository: string; state?: RepositoryState }
  | { root: string; calls: OpenCall[] }

/** The log is written anew when it has this many more lines than it needs. */
const SLACK_LINES = 20_000

/** Only one process can win the rename. */
function takeOver(folder: string): string | undefined {
  const own = `${parentOf(folder)}/${ownedName("checkpoint")}`
  try {
    renameSync(folder, own)
    return own
  } catch {
    return undefined
  }
}

export class Checkpoint {
  readonly copies: Copies
  readonly objects: ObjectLinks
  readonly claims: Claims
  readonly #logged = new Map<string, LogLine>()
  #unwritten: LogLine[] = []
  #lines = 0

  private constructor(
    readonly root: string,
    readonly folder: string,
  ) {
    this.copies = new Copies(
      folder,
      (file, state, method) => (state || this.#logged.has(file)) && this.log({ file, state, method }),
    )
    this.objects = new ObjectLinks(folder)
    this.claims = new Claims(folder)
  }

  static create = (root: string) =>
    new Checkpoint(root, makePrivateFolder(`${openProjectFolder(root)}/${ownedName("checkpoint")}`))

  /** Takes over a checkpoint that no process has, if there is one, and fills `state` from it. */
  static async resume(root: string, projectFolder: string, state: ProjectState) {
    const abandoned = (await foldersIn(projectFolder, "checkpoint-")).filter(isAbandoned)
    const timeOf = (folder: string) => statsOf(folder)?.mtimeMs ?? 0
    for (const candidate of abandoned.sort((a, b) => timeOf(b) - timeOf(a))) {
      const folder = takeOver(candidate)
      if (!folder) continue
      const checkpoint = new Checkpoint(root, folder)
      const calls = await checkpoint.#load(state)
      if (calls) return { checkpoint, calls }
      await removeFolder(folder)
    }
    return undefined
  }

  /** Returns the calls that were running, or nothing if the project has moved. */
  async #load(state: ProjectState): Promise<OpenCall[] | undefined> {
    const pacer = new Pacer()
    await pacer.each(await readJsonLines<LogLine>(`${this.folder}/log`), (line) => this.#remember(line))
    const header = this.#logged.get("")
    if (!header || !("root" in header) || header.root !== this.root) return undefined
    const lines = [...this.#logged.values()]
    const unused = new Set(await namesIn(this.folder))
    const present = new Set(unused)
    this.#logged.clear()
    await pacer.each(lines, (line) => {
      if ("repository" in line && line.state) {
        state.repositories.set(line.repository, line.state)
        unused.delete(this.objects.folderOf(line.state.commonFolder).slice(this.folder.length + 1))
        this.log(line)
      }
      if (!("file" in line) || !line.state) return
      const isLink = line.state.linkTarget !== undefined
      if ((!isLink && !present.has(line.state.id)) || (!header.calls.length && !isInside(this.root, line.file))) return
      state.files.set(line.file, line.state)
      state.namedOnly.add(line.file)
      unused.delete(line.state.id)
      if (isLink) state.symlinks.add(line.file)
      if (isLink) this.log(line)
      else this.copies.hold(line.file, line.state, line.method ?? "copy")
    })
    unused.delete("log")
    await pacer.each(unused, (name) => rmSync(`${this.folder}/${name}`, { recursive: true, force: true }))
    this.log(header)
    this.#lines = Number.POSITIVE_INFINITY
    return header.calls
  }

  #remember(line: LogLine): void {
    const key = "file" in line ? line.file : "repository" in line ? `\0${line.repository}` : ""
    if ("root" in line || line.state) this.#logged.set(key, line)
    else this.#logged.delete(key)
  }

  log(line: LogLine): void {
    this.#remember(line)
    this.#unwritten.push(line)
  }

  /** Lets go of the versions that `changes` replaced, and takes in the repositories' new objects. */
  async advance(changes: Changes, state: ProjectState, keepsGoneRepositories: boolean): Promise<void> {
    const { copies, objects } = this
    await new Pacer().each(changes.files.keys(), (path) => {
      const now = state.files.get(path)
      return copies.replace(path, now && !isInGit(now) ? now : undefined)
    })
    for (const [root, before] of changes.repositories) {
      const now = state.repositories.get(root)
      this.log({ repository: root, state: now })
      if (now) await objects.update(now).catch((error) => objects.uncovered.set(now.commonFolder, messageOf(error)))
      const isInUse = state.repositories.values().some(({ commonFolder }) => commonFolder === before?.commonFolder)
      if (before && !isInUse && !keepsGoneRepositories) await removeFolder(objects.remove(before.commonFolder))
    }
  }

  async flush(calls: readonly OpenCall[]): Promise<void> {
    this.log({
      root: this.root,
      calls: calls.map(({ sessionID, rootSessionID, command, isBackground }) => ({
        sessionID,
        rootSessionID,
        command,
        isBackground,
      })),
    })
    const isAnew = this.#lines > this.#logged.size + SLACK_LINES
    const lines = isAnew ? [...this.#logged.values()] : this.#unwritten
    const file = `${this.folder}/${isAnew ? "log.next" : "log"}`
    this.#unwritten = []
    this.#lines = (isAnew ? 0 : this.#lines) + lines.length
    const pacer = new Pacer()
    for (let start = 0; start < lines.length; start += 500) {
      appendFileSync(
        file,
        lines
          .slice(start, start + 500)
          .map((line) => `\n${JSON.stringify(line)}`)
          .join(""),
      )
      await pacer.pause()
    }
    if (isAnew) renameSync(file, `${this.folder}/log`)
  }

  /** Someone may have emptied the state folder. */
  get isIntact(): boolean {
    return exists(this.folder)
  }

  /** Leaves it for the next process. */
  close(): void {
    utimesSync(this.folder, new Date(), new Date())
    renameSync(this.folder, `${parentOf(this.folder)}/${ownedName("checkpoint", 0)}`)
  }
}
