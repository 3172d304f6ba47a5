// OpenCode holds its log open for appending. Replacing the file would leave it writing to one that nobody can see.
import { constants, fstatSync } from "node:fs"
import { type FileHandle, open } from "node:fs/promises"
import { newestFirst, totalSize } from "./files.ts"

/** Of the quota, so that a full log is not rewritten on every round. */
const KEPT_SHARE = 0.75
const BLOCK_BYTES = 1024 * 1024

async function startOfLine(handle: FileHandle, buffer: Buffer, offset: number): Promise<number> {
  const { bytesRead } = await handle.read(buffer, 0, buffer.length, offset - 1)
  return offset + Math.max(0, buffer.subarray(0, bytesRead).indexOf("\n"))
}

/** Moves the newest lines to the front, along with any that arrive meanwhile, and cuts off the rest. */
async function keepTail(path: string, keptBytes: number) {
  await using handle = await open(path, constants.O_RDWR | constants.O_NOFOLLOW)
  const { size, nlink, atime, mtime } = await handle.stat()
  if (size <= keptBytes || nlink > 1) return
  const buffer = Buffer.alloc(BLOCK_BYTES)
  const start = await startOfLine(handle, buffer, size - keptBytes)
  let copied = 0
  for (let unread = size - start; unread !== 0; unread = fstatSync(handle.fd).size - start - copied) {
    // OpenCode 2 trims its own log too, and has just done so.
    if (unread < 0) return
    const { bytesRead } = await handle.read(buffer, 0, buffer.length, start + copied)
    copied += (await handle.write(buffer, 0, bytesRead, copied)).bytesWritten
  }
  await handle.truncate(copied)
  // The next round must still know which log is the newest.
  if (start + copied === size) await handle.utimes(atime, mtime)
}

/** Gives the number of bytes freed. */
export async function trimLogs(folder: string, quota: number): Promise<number> {
  const logsNow = async () => (await newestFirst([folder])).filter(({ path }) => /\.log(?:\.\d+)?$/.test(path))
  const logs = await logsNow()
  if (totalSize(logs) <= quota) return 0
  let room = Math.floor(quota * KEPT_SHARE)
  for (const { path, size } of logs) {
    if (size > room) await keepTail(path, room)
    room = Math.max(0, room - size)
  }
  return Math.max(0, totalSize(logs) - totalSize(await logsNow()))
}
