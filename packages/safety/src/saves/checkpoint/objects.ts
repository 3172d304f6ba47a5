// Git's objects never change, so links to them keep a history whole even if `.git` goes. The links form a bare repository.
import { linkSync, mkdirSync, rmSync, type Stats, writeFileSync } from "node:fs"
import { digest } from "../../platform/locations.ts"
import { codeOf, formatBytes } from "../../platform/text.ts"
import { within } from "../../policy/index.ts"
import { bytesAt, copy, exists, haveSameBytes, namesIn, Pacer, sizeOnDisk, spareSpaceAt, statsOf } from "../disk.ts"
import { isUnchanged, type RepositoryState, type Stamp, stampOf, tickOf } from "./state.ts"

/** Where links cannot be made, larger packs are left out. They mostly hold what was fetched. */
const LARGEST_COPIED = 200_000_000
/** Objects are read-only, but root can write into them all the same, and so into a link. */
const IS_ROOT = process.getuid?.() === 0
export const OBJECT_FOLDERS = ["objects", "lfs"]

export const isNamedByContent = (name: string) => /^(?:[0-9a-f]{38,}|pack-\w+\.(?:pack|idx))$/.test(name)

export class ObjectLinks {
  /** Files that could not be kept, and why. */
  readonly uncovered = new Map<string, string>()
  /** How much may be copied, where a link would not hold. */
  room = 0
  readonly #stamps = new Map<string, Stamp & { subfolders: string[] }>()
  /** The space that each such copy takes. */
  readonly #copies = new Map<string, number>()
  #copiedBytes = 0
  /** So that damage is reported once. */
  readonly #damagedAt = new Map<string, number>()

  constructor(readonly checkpointFolder: string) {}

  folderOf = (commonFolder: string) => `${this.checkpointFolder}/git-${digest(commonFolder).slice(0, 16)}`

  /** For git to read what the repository has, and what it had. */
  environmentOf = ({ commonFolder }: RepositoryState) => ({
    GIT_DIR: this.folderOf(commonFolder),
    ...(exists(`${commonFolder}/objects`) && {
      GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(`${commonFolder}/objects`),
    }),
  })

  /** Links what is new, and lets go of what git has removed. */
  async update({ commonFolder, head = "" }: RepositoryState): Promise<void> {
    const folder = this.folderOf(commonFolder)
    this.uncovered.delete(commonFolder)
    mkdirSync(`${folder}/refs`, { recursive: true })
    this.room = Math.min(this.room, this.#copiedBytes + spareSpaceAt(folder))
    writeFileSync(`${folder}/HEAD`, "ref: refs/heads/main\n")
    const format = "[core]\nrepositoryformatversion = 1\n[extensions]\nobjectformat = sha256\n"
    if (head.length > 40) writeFileSync(`${folder}/config`, format)
    if (exists(`${commonFolder}/shallow`)) writeFileSync(`${folder}/shallow`, bytesAt(`${commonFolder}/shallow`))
    for (const name of OBJECT_FOLDERS) await this.#mirror(`${commonFolder}/${name}`, `${folder}/${name}`, new Pacer())
  }

  /** Whether objects have gone from the repository since the last update, or have been changed, as by `sed -i`. */
  async harmTo(commonFolder: string): Promise<"removed" | "rewritten" | undefined> {
    let harm: "removed" | "rewritten" | undefined
    const pacer = new Pacer()
    for (const [folder, stamp] of this.#stamps) {
      const rest = within(`${commonFolder}/objects`, folder)
      const stats = rest && statsOf(folder)
      if (!rest || rest === "info" || (!IS_ROOT && stats && isUnchanged(stamp, stats))) continue
      const kept = `${this.folderOf(commonFolder)}/objects/${rest}`
      await pacer.each(await namesIn(kept), async (name) => {
        const now = statsOf(`${folder}/${name}`)
        if (!now) harm ??= "removed"
        else if (isNamedByContent(name) && (await this.#isNewlyDamaged(`${folder}/${name}`, now, `${kept}/${name}`)))
          harm = "rewritten"
      })
    }
    return harm
  }

  async #isNewlyDamaged(path: string, now: Stats, kept: string): Promise<boolean> {
    const mayDiffer = now.ctimeMs + tickOf(now) >= (statsOf(kept)?.mtimeMs ?? 0)
    if (!mayDiffer || this.#damagedAt.get(path) === now.ctimeMs || (await haveSameBytes(path, kept))) return false
    this.#damagedAt.set(path, now.ctimeMs)
    return true
  }

  /** Returns the folder, which is to be deleted. */
  remove(commonFolder: string): string {
    for (const path of this.#stamps.keys()) if (path.startsWith(`${commonFolder}/`)) this.#stamps.delete(path)
    return this.folderOf(commonFolder)
  }

  async #mirror(from: string, to: string, pacer: Pacer): Promise<void> {
    const [seenAt, stats, old] = [Date.now(), statsOf(from), this.#stamps.get(from)]
    if (!stats) return
    const subfolders = old && isUnchanged(old, stats) ? old.subfolders : await this.#mirrorFiles(from, to, pacer)
    this.#stamps.set(from, { ...stampOf(stats, seenAt), subfolders })
    await pacer.each(subfolders, (name) => this.#mirror(`${from}/${name}`, `${to}/${name}`, pacer))
  }

  /** Returns the names of the folders in `from`. */
  async #mirrorFiles(from: string, to: string, pacer: Pacer): Promise<string[]> {
    mkdirSync(to, { recursive: true })
    const [names, linked] = [new Set(await namesIn(from)), new Set(await namesIn(to))]
    await pacer.each(linked.difference(names), (name) => {
      rmSync(`${to}/${name}`, { recursive: true, force: true })
      this.#copiedBytes -= this.#copies.get(`${to}/${name}`) ?? 0
      this.#copies.delete(`${to}/${name}`)
    })
    const subfolders: string[] = []
    await pacer.each(names, (name) => {
      const isObject = /^[0-9a-f]{38,}$/.test(name)
      if (!isObject && statsOf(`${from}/${name}`)?.isDirectory()) return subfolders.push(name)
      return linked.has(name) || /^tmp|\.lock$/.test(name) || this.#keep(`${from}/${name}`, `${to}/${name}`)
    })
    return subfolders
  }

  async #keep(from: string, to: string): Promise<void> {
    const stats = IS_ROOT ? statsOf(from) : undefined
    const bytes = stats ? sizeOnDisk(stats) : 0
    if (!bytes || this.#copiedBytes + bytes > this.room) return this.#link(from, to)
    try {
      await copy(from, to)
      this.#copies.set(to, bytes)
      this.#copiedBytes += bytes
    } catch {
      rmSync(to, { force: true })
      return this.#link(from, to)
    }
  }

  #link(from: string, to: string): Promise<void> | undefined {
    try {
      return void linkSync(from, to)
    } catch (error) {
      const size = statsOf(from)?.size
      if (size === undefined || codeOf(error) === "EEXIST") return undefined
      if (size > LARGEST_COPIED)
        return void this.uncovered.set(from, `it is ${formatBytes(size)}, on another disk than the store`)
      return copy(from, to).catch((error) => {
        rmSync(to, { force: true })
        throw error
      })
    }
  }
}
