import { createHash } from "node:crypto"
import {
  closeSync,
  constants,
  createReadStream,
  existsSync,
  lstatSync,
  openSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  readSync,
  type Stats,
  statfsSync,
} from "node:fs"
import { copyFile, link, readdir } from "node:fs/promises"
import { setImmediate } from "node:timers/promises"
import { once } from "../platform/once.ts"
import { codeOf, messageOf } from "../platform/text.ts"
import { childOf } from "../policy/index.ts"
import { decodeName, onDisk } from "./paths.ts"

const TURN_MS = 8
const BLOCK = 4096
const SMALL_FOLDER = 16_384

/** One turn of the event loop, as all work here shares it. */
let turn: { startedAt: number; ended: Promise<void> } | undefined

/** Lets long work share the host's event loop, and ends it when its time is up. */
export class Pacer {
  constructor(readonly signal?: AbortSignal) {}

  /** Returns a promise only when it is time to pause, so that a tight loop need not await. */
  pause(): Promise<void> | undefined {
    turn ??= {
      startedAt: performance.now(),
      ended: setImmediate().then(() => {
        turn = undefined
      }),
    }
    if (performance.now() - turn.startedAt < TURN_MS) return undefined
    return turn.ended.then(() => this.signal?.throwIfAborted())
  }

  async each<Item>(items: Iterable<Item>, work: (item: Item) => unknown): Promise<void> {
    for (const item of items) {
      const pending = work(item)
      if (pending instanceof Promise) await pending
      const pause = this.pause()
      if (pause) await pause
    }
  }
}

/** `Map.groupBy`, for lists of any length. Items with no key are left out. */
export async function groupsOf<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key | undefined) {
  const groups = new Map<Key, Item[]>()
  await new Pacer().each(items, (item) => {
    const key = keyOf(item)
    if (key !== undefined) once(groups, key, () => []).push(item)
  })
  return groups
}

export const reasonOf = (error: unknown) => (codeOf(error) === "EACCES" ? "permission is denied" : messageOf(error))

export function statsOf(path: string): Stats | undefined {
  try {
    return lstatSync(onDisk(path), { throwIfNoEntry: false })
  } catch (error) {
    if (/^(?:ENOTDIR|ENAMETOOLONG|ELOOP|ERR_INVALID_ARG_VALUE)$/.test(codeOf(error))) return undefined
    throw error
  }
}

/** Copies leave this much of the disk free, or a tenth of a small one. */
const RESERVE = 500_000_000

export function spareSpaceAt(folder: string): number {
  const { bavail, blocks, bsize } = statfsSync(folder)
  return blocks ? Math.max(0, bavail * bsize - Math.min(RESERVE, (blocks * bsize) / 10)) : Number.POSITIVE_INFINITY
}

export const sizeOnDisk = ({ size }: Pick<Stats, "size">) => Math.ceil(size / BLOCK) * BLOCK
export const exists = (path: string) => existsSync(onDisk(path))
export const bytesAt = (path: string) => readFileSync(onDisk(path))

export function headOf(path: string, length = BLOCK): Buffer {
  const [head, descriptor] = [Buffer.alloc(length), openSync(onDisk(path), "r")]
  try {
    return head.subarray(0, readSync(descriptor, head))
  } finally {
    closeSync(descriptor)
  }
}

export const linkTargetOf = (path: string) => decodeName(readlinkSync(onDisk(path), "buffer"))

/** Empty if the folder is not there. */
export async function namesIn(folder: string): Promise<string[]> {
  try {
    // For a small folder, the way through another thread takes longer than the reading.
    const size = statsOf(folder)?.size
    if (size === undefined) return []
    const names = size && size <= SMALL_FOLDER ? readdirSync(onDisk(folder)) : await readdir(onDisk(folder))
    if (!names.some((name) => name.includes("\ufffd"))) return names
    return (await readdir(onDisk(folder), "buffer")).map((name) => decodeName(Buffer.from(name)))
  } catch (error) {
    if (/^ENO(?:ENT|TDIR)$/.test(codeOf(error))) return []
    throw error
  }
}

/** Calls `visit` for the path and all that it holds. It returns false to stay out of a folder. */
export async function walk(path: string, visit: (path: string, stats: Stats) => unknown, pacer = new Pacer()) {
  const stats = statsOf(path)
  if (!stats || visit(path, stats) === false || !stats.isDirectory()) return
  await pacer.each(await namesIn(path), (name) => walk(childOf(path, name), visit, pacer))
}

export const copy = (from: string, to: string) => copyFile(onDisk(from), onDisk(to), constants.COPYFILE_FICLONE)

/** For a file that is never written in place. */
export const linkOrCopy = (from: string, to: string) =>
  link(from, to).catch((error) => (codeOf(error) === "EEXIST" ? undefined : copy(from, to)))

const LARGEST_HASHED = 8_000_000
const LARGEST_HASHED_MEDIA = 500_000
const RECORDING = /\.(?:mp[34]|m4[av]|mov|mkv|avi|webm|mts|wav|flac|iso|dmg)$/i
const PICTURE_OR_MODEL = /\.(?:jpe?g|png|heic|tiff?|raw|cr[23]|nef|arw|dng|safetensors|gguf|ckpt|pth?|onnx)$/i

/** Programs replace these, and hardly ever write into them. */
export const isRecording = (path: string) => RECORDING.test(path)
export const isLarge = (path: string, size: number) =>
  size > LARGEST_HASHED || (size > LARGEST_HASHED_MEDIA && (isRecording(path) || PICTURE_OR_MODEL.test(path)))

/** Git's own id for this content. */
export const blobIdOf = (content: Buffer, algorithm = "sha1") =>
  createHash(algorithm).update(`blob ${content.length}\0`).update(content).digest("hex")

/** The ids that git might give this content, since it may store CRLF as LF. `like` is any id from the repository. */
export function gitIdsOf(content: Buffer, like: string): string[] {
  const forms = [content]
  if (content.includes("\r\n")) forms.push(Buffer.from(content.toString("latin1").replaceAll("\r\n", "\n"), "latin1"))
  return forms.map((form) => blobIdOf(form, like.length > 40 ? "sha256" : "sha1"))
}

/** A large file is not read. Its id survives a rename, but not a write. */
export const largeIdOf = ({ ino, size, mtimeMs }: Pick<Stats, "ino" | "size" | "mtimeMs">) =>
  `large-${ino}-${size}-${mtimeMs}`
export const isLargeId = (id: string) => id.startsWith("large-")

export async function haveSameBytes(one: string, other: string): Promise<boolean> {
  const [first, second] = [statsOf(one), statsOf(other)]
  if (!first || first.size !== second?.size) return false
  if (first.ino === second.ino && first.dev === second.dev) return true
  const digestOf = async (path: string) => {
    const hash = createHash("sha1")
    for await (const chunk of createReadStream(onDisk(path))) hash.update(chunk)
    return hash.digest("hex")
  }
  return (await digestOf(one)) === (await digestOf(other))
}

export const contentOf = (path: string, stats: Stats) =>
  stats.isSymbolicLink() ? Buffer.from(onDisk(linkTargetOf(path))) : bytesAt(path)

/** Names the version of the file or symlink at `path`. Nothing is returned for anything else. */
export function versionAt(path: string, stats = statsOf(path)): string | undefined {
  if (!stats?.isFile() && !stats?.isSymbolicLink()) return undefined
  return isLarge(path, stats.size) ? largeIdOf(stats) : blobIdOf(contentOf(path, stats))
}

/** One JSON value for each line. A line that a kill cut short is skipped. */
export async function readJsonLines<Line>(file: string): Promise<Line[]> {
  const lines: Line[] = []
  await new Pacer().each(exists(file) ? bytesAt(file).toString().split("\n") : [], (line) => {
    try {
      if (line) lines.push(JSON.parse(line))
    } catch {}
  })
  return lines
}
