// Keeps the content of each file that git could not give back, in the checkpoint's folder, named by its version.
import { constants, linkSync, rmSync, writeFileSync } from "node:fs"
import { copyFile, rm } from "node:fs/promises"
import { setTimeout } from "node:timers/promises"
import { blobIdOf, bytesAt, copy, headOf, isLargeId, largeIdOf, Pacer, reasonOf, sizeOnDisk, statsOf } from "../disk.ts"
import { onDisk } from "../paths.ts"
import { CLONES_MARK } from "../store/projects.ts"
import { type FileState, tickOf } from "./state.ts"

/** A copy lasts until its file changes. A clone or a link is made for each call, and a link shares writes in place. */
export type Method = "copy" | "clone" | "link"

interface Content {
  method: Method
  bytes: number
  holders: number
  /** What the file was like when it was kept. */
  stamp: string
  /** How a linked file starts. */
  head?: Buffer
}

const MOST_LINKS = 5000

export class Copies {
  /** Files that have no copy yet. */
  readonly wanted = new Set<string>()
  /** Files that could not be kept at all, and why. */
  readonly uncovered = new Map<string, string>()
  readonly #contents = new Map<string, Content>()
  readonly #held = new Map<string, string>()
  /** Paths that are held by a clone or a link. */
  readonly borrowed = new Set<string>()
  bytes = 0
  /** The size of the copies of large files. */
  largeBytes = 0
  canClone = true

  constructor(
    readonly folder: string,
    readonly onChange: (path: string, state?: FileState, method?: Method) => void,
  ) {}

  /** Where this version can be read, unless it was not kept, or has been written over through its link. */
  pathOf(id: string): string | undefined {
    const path = `${this.folder}/${id}`
    const content = this.#contents.get(id)
    if (content?.method !== "link") return content && path
    const stats = statsOf(path)
    return stats && largeIdOf(stats) === content.stamp ? path : undefined
  }

  headOf = (id: string) => this.#contents.get(id)?.head
  isHeld = (path: string) => this.#held.has(path)
  isOnlyLinked = (path: string) => this.#contents.get(this.#held.get(path) ?? "")?.method === "link"

  /** For a content that is in the folder. */
  hold(path: string, state: FileState, method: Method, head?: Buffer): void {
    const bytes = method === "copy" ? sizeOnDisk(state) : 0
    const content = this.#contents.get(state.id) ?? { method, bytes, holders: 0, stamp: largeIdOf(state), head }
    if (!content.holders++) this.#count(state.id, content.bytes)
    this.#contents.set(state.id, content)
    this.#held.set(path, state.id)
    this.uncovered.delete(path)
    this.onChange(path, state, content.method)
    if (content.method === "copy") this.wanted.delete(path)
    else for (const paths of [this.borrowed, this.wanted]) paths.add(path)
  }

  /** Keeps a content after its file has changed, for a save that could not be written yet. */
  pin(id: string): void {
    const content = this.#contents.get(id)
    if (content) content.holders++
  }

  #count(id: string, bytes: number): void {
    this.bytes += bytes
    if (isLargeId(id)) this.largeBytes += bytes
  }

  #letGo(path: string): Promise<void> | undefined {
    const id = this.#held.get(path) ?? ""
    const content = this.#contents.get(id)
    this.#held.delete(path)
    this.borrowed.delete(path)
    if (content) this.onChange(path)
    if (!content || --content.holders) return undefined
    this.#contents.delete(id)
    this.#count(id, -content.bytes)
    const file = `${this.folder}/${id}`
    return isLargeId(id) ? rm(file, { force: true }) : void rmSync(file, { force: true })
  }

  /** The file has changed, gone or become git's. `state` is its new state, if that needs a copy. */
  replace(path: string, state?: FileState): Promise<void> | undefined {
    this.uncovered.delete(path)
    if (state && state.linkTarget === undefined) this.wanted.add(path)
    else this.wanted.delete(path)
    const released = this.#held.has(path) ? this.#letGo(path) : undefined
    // A symlink's state is all there is to keep of it.
    this.onChange(path, state?.linkTarget === undefined ? undefined : state)
    return released
  }

  /** Links stop some programs, and keep the space of a file that the user deletes. */
  releaseBorrowed = () => new Pacer().each([...this.borrowed], (path) => this.#letGo(path))

  /** Tries each of `methods` in turn. If none works, the file is uncovered. */
  async keep(path: string, state: FileState, methods: readonly Method[], limit: number): Promise<void> {
    await this.#letGo(path)
    const shared = this.#contents.get(state.id)
    if (shared) return this.hold(path, state, shared.method)
    let problem: string | undefined
    for (const method of methods) {
      try {
        if (method === "copy" && this.bytes + sizeOnDisk(state) > limit)
          throw new Error("there is no room for it within half of max_saves_mb, or on the disk")
        if (method === "link" && this.borrowed.size >= MOST_LINKS) throw new Error("there are too many large files")
        await this.#write(path, state, method)
        const head = method === "link" ? headOf(path) : undefined
        return this.hold(path, state, this.#contents.get(state.id)?.method ?? method, head)
      } catch (error) {
        if (!this.#contents.has(state.id)) await rm(`${this.folder}/${state.id}`, { force: true })
        if (method === "clone") this.canClone = false
        if (method === "copy" || !problem) problem = reasonOf(error)
      }
    }
    if (problem && statsOf(path)) this.uncovered.set(path, problem)
  }

  async #clone(path: string, file: string): Promise<void> {
    await copyFile(onDisk(path), file, constants.COPYFILE_FICLONE_FORCE)
    writeFileSync(`${this.folder}/${CLONES_MARK}`, "")
  }

  async #write(path: string, state: FileState, method: Method): Promise<void> {
    const file = `${this.folder}/${state.id}`
    if (method === "link") return linkSync(onDisk(path), file)
    if (isLargeId(state.id)) {
      // A second write within the same tick of the clock would not show in the file's times.
      if (state.isFresh) await setTimeout(tickOf(state))
      // Letting go of a link has moved its ctime.
      const ctimeMs = statsOf(path)?.ctimeMs ?? state.ctimeMs
      if (method === "copy") await copy(path, file)
      else await this.#clone(path, file)
      return void Object.assign(state, { ctimeMs, isCopied: true })
    }
    // It may have changed since the scan, and a content must never go by another's name.
    const content = bytesAt(path)
    state.id = blobIdOf(content)
    if (!this.#contents.has(state.id)) writeFileSync(`${this.folder}/${state.id}`, content, { flag: "wx" })
  }
}
