import { execFile } from "node:child_process"
import { readdir, readlink, realpath, rm } from "node:fs/promises"
import { newestFirst, type StoredFile, totalSize } from "./files.ts"
import { keepTail } from "./keep-tail.ts"

/** The agent was just given this file's path, or its command is still printing. */
const IN_USE_MS = 10 * 60_000

async function openOnLinux(): Promise<string[]> {
  const paths: string[] = []
  for (const pid of (await readdir("/proc")).filter((name) => /^\d+$/.test(name))) {
    const descriptors = await readdir(`/proc/${pid}/fd`).catch(() => [])
    paths.push(...(await Promise.all(descriptors.map((fd) => readlink(`/proc/${pid}/fd/${fd}`).catch(() => "")))))
  }
  return paths
}

/** A background command can hold its file open for hours without printing. Windows has no way to ask. */
async function openFiles(folders: string[]): Promise<string[]> {
  if (process.platform === "linux") return openOnLinux()
  if (process.platform === "win32") return []
  const listings = folders.map(
    // lsof exits 1 when nothing is open.
    (folder) =>
      new Promise<string>((resolve) => execFile("lsof", ["-Fn", "+D", folder], (_, listing) => resolve(listing))),
  )
  return (await Promise.all(listings)).flatMap((listing) => listing.split("\n").map((line) => line.slice(1)))
}

/** Cuts the largest files to their ends, at one length, so that together they fit into `room`. */
async function cutToFit(files: StoredFile[], room: number): Promise<void> {
  let left = room
  for (const [index, { path, size }] of files.toSorted((a, b) => a.size - b.size).entries()) {
    const share = Math.floor(left / (files.length - index))
    if (size > share) await keepTail(path, share)
    left -= Math.min(size, share)
  }
}

/** Gives the number of bytes freed. */
export async function pruneSaved(folders: string[], quota: number): Promise<number> {
  const before = await newestFirst(folders)
  if (totalSize(before) <= quota) return 0
  // Neither one huge output, nor those that cannot be deleted, may push out all the others.
  for (const file of before) if (file.size > quota / 2) await cutToFit([file], quota / 4)
  const open = new Set(await openFiles(folders))
  const inUse = new Set<string>()
  for (const { path, modifiedMs } of before) {
    if (Date.now() - modifiedMs < IN_USE_MS || open.has(await realpath(path).catch(() => path))) inUse.add(path)
  }
  const cut = await newestFirst(folders)
  const kept = cut.filter(({ path }) => inUse.has(path))
  if (totalSize(kept) > quota) await cutToFit(kept, Math.max(quota / 2, quota - totalSize(cut) + totalSize(kept)))

  const files = await newestFirst(folders)
  let size = totalSize(files)
  for (const file of files.reverse()) {
    if (size <= quota || Date.now() - file.modifiedMs < IN_USE_MS) break
    if (inUse.has(file.path)) continue
    await rm(file.path, { force: true })
    size -= file.size
  }
  return totalSize(before) - size
}
