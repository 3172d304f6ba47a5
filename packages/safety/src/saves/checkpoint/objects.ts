// Git's objects never change, so links to them keep a history whole even if `.git` goes. The links form a bare repository.
import { linkSync, mkdirSync, rmSync, writeFileSync } from "node:fs"
import { digest } from "../../platform/locations.ts"
import { codeOf, formatBytes } from "../../platform/text.ts"
import { within } from "../../policy/index.ts"
import { bytesAt, copy, exists, haveSameBytes, namesIn, Pacer, statsOf } from "../disk.ts"
import { isUnchanged, type RepositoryState, type Stamp, stampOf } from "./state.ts"

/** Where links cannot be made, larger packs are left out. They mostly hold what was fetched. */
const LARGEST_COPIED = 200_000_000
export const OBJECT_FOLDERS = ["objects", "lfs"]

export const isNamedByContent = (name: string) => /^(?:[0-9a-f]{38,}|pack-\w+\.(?:pack|idx))$/.test(name)

export class ObjectLinks {
  /** Files that could not be kept, and why. */
  readonly uncovered = new Map<string, string>()
  readonly #stamps = new Map<string, Stamp & { subfolders: string[] }>()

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
    writeFileSync(`${folder}/HEAD`, "ref: refs/heads/main\n")
    const format = "[core]\nrepositoryformatversion = 1\n[extensions]\nobjectformat = sha256\n"
    if (head.length > 40) writeFileSync(`${folder}/config`, format)
    if (exists(`${commonFolder}/shallow`)) writeFileSync(`${folder}/shallow`, bytesAt(`${commonFolder}/shallow`))
    for (const name of OBJECT_FOLDERS) await this.#mirror(`${commonFolder}/${name}`, `${folder}/${name}`, new Pacer())
  }

  /** Whether objects have gone from the repository since the last update, or have been replaced, as `sed -i` does. */
  async harmTo(commonFolder: string): Promise<"removed" | "rewritten" | undefined> {
    let harm: "removed" | undefined
    for (const [path, stamp] of this.#stamps) {
      const rest = within(`${commonFolder}/objects`, path)
      const stats = rest && statsOf(path)
      if (!rest || rest === "info" || (stats && isUnchanged(stamp, stats))) continue
      const links = `${this.folderOf(commonFolder)}/objects/${rest}`
      for (const name of await namesIn(links)) {
        const now = statsOf(`${path}/${name}`)
        if (!now) harm = "removed"
        else if (
          isNamedByContent(name) &&
          now.ctimeMs >= stamp.ctimeMs &&
          !(await haveSameBytes(`${path}/${name}`, `${links}/${name}`))
        )
          return "rewritten"
      }
    }
    return harm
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
    await pacer.each(linked.difference(names), (name) => rmSync(`${to}/${name}`, { recursive: true, force: true }))
    const subfolders: string[] = []
    await pacer.each(names, (name) => {
      const isObject = /^[0-9a-f]{38,}$/.test(name)
      if (!isObject && statsOf(`${from}/${name}`)?.isDirectory()) return subfolders.push(name)
      return linked.has(name) || /^tmp|\.lock$/.test(name) || this.#link(`${from}/${name}`, `${to}/${name}`)
    })
    return subfolders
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
