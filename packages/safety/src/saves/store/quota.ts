// Keeps the store within its size and age. What loses least goes first.
import { rm } from "node:fs/promises"
import { nameOf, parentOf } from "../../policy/index.ts"
import { exists, isLargeId, namesIn, statsOf, walk } from "../disk.ts"
import { CLONES_MARK, foldersIn, isAbandoned, projectFolders, storeFolder } from "./projects.ts"
import { KINDS, removeFolder, type StoredSave, savesIn } from "./saves.ts"

const DAY_MS = 86_400_000
/** Removing a save of this size frees next to nothing, so it goes after larger ones. */
const TINY = 100_000

/** Space on disk. A file that is linked twice counts once. A link or a clone of a file in the project takes none. */
class Usage {
  readonly #files = new Map<number, { bytes: number; unseenLinks: number; links: number }>()
  readonly #inodes = new Map<string, number[]>()
  bytes = 0

  async add(folder: string): Promise<number> {
    const [inodes, before] = [[] as number[], this.bytes]
    this.#inodes.set(folder, inodes)
    await walk(folder, (path, stats) => {
      if (isLargeId(nameOf(path)) && exists(`${parentOf(path)}/${CLONES_MARK}`)) return
      const unseenLinks = stats.isDirectory() ? 1 : stats.nlink
      const file = this.#files.get(stats.ino) ?? { bytes: stats.blocks * 512 || stats.size, unseenLinks, links: 0 }
      this.#files.set(stats.ino, file)
      inodes.push(stats.ino)
      file.links++
      if (--file.unseenLinks === 0) this.bytes += file.bytes
    })
    return this.bytes - before
  }

  remove(folder: string): void {
    for (const inode of this.#inodes.get(folder) ?? []) {
      const file = this.#files.get(inode)
      if (file && --file.links === 0 && file.unseenLinks === 0) this.bytes -= file.bytes
    }
  }
}

export const diskUsage = () => new Usage().add(storeFolder())

const ageOf = (path: string) => Date.now() - (statsOf(path)?.mtimeMs ?? 0)
const ageOfSave = ({ time }: StoredSave) => Date.now() - Date.parse(time)

/** Among equals, the project that takes the most gives way, oldest first, so that one cannot push out another's. */
function nextToGo(saves: readonly StoredSave[]): StoredSave | undefined {
  const totalOf = (own: StoredSave[]) => own.reduce((sum, { bytes }) => sum + bytes, 0)
  const projects = [...Map.groupBy(saves, ({ folder }) => parentOf(folder)).values()]
  const [largest] = projects.sort((a, b) => totalOf(b) - totalOf(a))
  return largest?.find(({ bytes }) => bytes > TINY) ?? largest?.[0]
}

/** Removes what kills have left, and what is too old. Returns the saves that went. */
async function removeStale(projects: readonly string[], maxAgeMs: number): Promise<StoredSave[]> {
  const expired = (await savesIn(projects)).filter((save) => ageOfSave(save) > maxAgeMs)
  for (const { folder } of expired) await removeFolder(folder)
  for (const project of projects) {
    const drafts = (await foldersIn(project, "draft-")).filter(isAbandoned)
    const checkpoints = (await foldersIn(project, "checkpoint-")).filter(isAbandoned)
    const old = [...checkpoints, ...(await foldersIn(project, "journal-"))].filter((path) => ageOf(path) > maxAgeMs)
    for (const path of [...drafts, ...old]) await removeFolder(path)
    if ((await namesIn(project)).length <= 1 && ageOf(project) > DAY_MS)
      await rm(project, { recursive: true, force: true })
  }
  return expired
}

/** Returns the saves that went. */
export async function enforceQuota(maxBytes: number, maxDays: number): Promise<StoredSave[]> {
  const projects = await projectFolders()
  const removed = await removeStale(projects, maxDays * DAY_MS)
  const saves = await savesIn(projects)
  const checkpoints = (await Promise.all(projects.map((project) => foldersIn(project, "checkpoint-")))).flat()
  // A loss too large for the quota was kept by links, which took no new space. The user gets a day to notice it.
  const spared = saves.findLast((save) => save.kind === "loss" && save.bytes > maxBytes && ageOfSave(save) < DAY_MS)
  const latestLoss = saves.findLast(({ kind }) => kind === "loss")
  const counted = saves.filter((save) => save !== spared)

  const usage = new Usage()
  let inUse = 0
  for (const folder of checkpoints.filter((folder) => !isAbandoned(folder))) inUse += await usage.add(folder)
  for (const folder of [...checkpoints.filter(isAbandoned), ...counted.map(({ folder }) => folder)])
    await usage.add(folder)
  // Checkpoints in use cannot go. However many there are, saves keep half of the quota.
  const isOver = () => usage.bytes > maxBytes + Math.max(0, inUse - maxBytes / 2)
  const remove = (folder: string) => removeFolder(folder).then(() => usage.remove(folder))

  for (const kind of KINDS.toReversed()) {
    const left = new Set(counted.filter((save) => save.kind === kind && save !== latestLoss))
    for (let save = nextToGo([...left]); save && isOver(); save = nextToGo([...left])) {
      left.delete(save)
      removed.push(save)
      await remove(save.folder)
    }
    if (kind === "version") for (const folder of checkpoints.filter(isAbandoned)) if (isOver()) await remove(folder)
  }
  return removed
}
