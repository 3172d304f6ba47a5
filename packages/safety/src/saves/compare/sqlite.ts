// Reads the rows of a SQLite database from its bytes, without SQLite and so without a lock: sqlite.org/fileformat.html.
import { createHash } from "node:crypto"
import { readFile } from "node:fs/promises"
import { headOf, Pacer, statsOf } from "../disk.ts"
import { onDisk } from "../paths.ts"

const MAGIC = "SQLite format 3\0"
const LARGEST_READ = 32_000_000
const [INDEX_BRANCH, TABLE_BRANCH, TABLE_LEAF] = [0x02, 0x05, 0x0d]
const FILE_HEADER = 100
const [LOG_HEADER, FRAME_HEADER] = [32, 24]

export const databaseOf = (path: string) => path.replace(/-(?:wal|journal)$/, "")

/** A database is whole only with its write-ahead log or its journal. Other files have none. */
export function sqliteFilesOf(path: string): string[] {
  const database = databaseOf(path)
  const logs = [`${database}-wal`, `${database}-journal`].filter((log) => statsOf(log))
  return logs.length ? [database, ...logs] : []
}

export const isSqliteHead = (head: Buffer) =>
  head.length >= FILE_HEADER && head.toString("latin1", 0, MAGIC.length) === MAGIC
export const isSqlite = (path: string) => isSqliteHead(headOf(path))

/** A database keeps its size when rows are deleted, but counts its free pages. For any other file, the size. */
export const usedSizeOf = (head: Buffer, size: number) =>
  isSqliteHead(head) ? size * (1 - head.readUInt32BE(36) / Math.max(1, head.readUInt32BE(28))) : size

/** The latest committed version of each page that the log holds. */
function pagesInLog(log: Buffer, pageSize: number): Map<number, Buffer> {
  const [pages, uncommitted] = [new Map<number, Buffer>(), new Map<number, Buffer>()]
  for (let at = LOG_HEADER; at + FRAME_HEADER + pageSize <= log.length; at += FRAME_HEADER + pageSize) {
    // Frames with another salt are left over from before the log was last reset.
    if (log.compare(log, 16, 24, at + 8, at + 16) !== 0) break
    uncommitted.set(log.readUInt32BE(at), log.subarray(at + FRAME_HEADER, at + FRAME_HEADER + pageSize))
    if (!log.readUInt32BE(at + 4)) continue
    for (const [number, page] of uncommitted) pages.set(number, page)
    uncommitted.clear()
  }
  return pages
}

function varintAt(page: Buffer, start: number): [value: number, end: number] {
  let [value, at] = [0, start]
  do value = value * 128 + (page.readUInt8(at) & 127)
  while (page.readUInt8(at++) > 127 && at < start + 9)
  return [value, at]
}

type PageReader = (number: number) => Buffer

/** The record of the cell at `start`. What does not fit on its page goes on in a chain of others. */
function recordAt(page: Buffer, start: number, isTable: boolean, read: PageReader): Buffer {
  const [length, next] = varintAt(page, start)
  const at = isTable ? varintAt(page, next)[1] : next
  const share = (parts: number) => Math.floor(((page.length - 12) * parts) / 255) - 23
  const [least, most] = [share(32), isTable ? page.length - 35 : share(64)]
  if (length <= most) return page.subarray(at, at + length)
  const fitting = least + ((length - least) % (page.length - 4))
  const end = at + (fitting <= most ? fitting : least)
  const parts = [page.subarray(at, end)]
  for (let number = page.readUInt32BE(end); number; ) {
    const overflow = read(number)
    parts.push(overflow.subarray(4))
    number = overflow.readUInt32BE(0)
  }
  return Buffer.concat(parts).subarray(0, length)
}

/** A table WITHOUT ROWID is stored as an index, and so has records in its branches too. */
function* recordsUnder(number: number, read: PageReader): Generator<Buffer> {
  const [page, top] = [read(number), number === 1 ? FILE_HEADER : 0]
  const kind = page.readUInt8(top)
  const isBranch = kind === INDEX_BRANCH || kind === TABLE_BRANCH
  for (let cell = 0; cell < page.readUInt16BE(top + 3); cell++) {
    const at = page.readUInt16BE(top + (isBranch ? 12 : 8) + 2 * cell)
    if (isBranch) yield* recordsUnder(page.readUInt32BE(at), read)
    if (kind !== TABLE_BRANCH) yield recordAt(page, isBranch ? at + 4 : at, kind === TABLE_LEAF, read)
  }
  if (isBranch) yield* recordsUnder(page.readUInt32BE(top + 8), read)
}

/** The sizes of the values that are neither text nor blobs, by their type. */
const SIZES = [0, 1, 2, 3, 4, 6, 8, 8, 0, 0]

function valuesOf(record: Buffer): Buffer[] {
  const [headerLength, first] = varintAt(record, 0)
  const values: Buffer[] = []
  for (let [at, start] = [first, headerLength]; at < headerLength; ) {
    const [type, next] = varintAt(record, at)
    const end = start + (SIZES[type] ?? Math.floor((type - 12) / 2))
    values.push(record.subarray(start, end))
    ;[at, start] = [next, end]
  }
  return values
}

/** A row is its table's name, a zero byte and its record. */
const rowOf = (table: unknown, record: Buffer) => `${String(table).replaceAll("\0", "")}\0${record.toString("latin1")}`
export const tableOf = (row: string) => row.slice(0, row.indexOf("\0"))
export const valuesInRow = (row: string) =>
  valuesOf(Buffer.from(row.slice(row.indexOf("\0") + 1), "latin1")).map((value) => value.toString("latin1"))

/** A view or a trigger counts as a row. An index does not, since it only repeats its table. */
async function rowsIn(database: Buffer, log: Buffer): Promise<string[]> {
  const pageSize = database.readUInt16BE(16) === 1 ? 65_536 : database.readUInt16BE(16)
  const [logged, seen] = [pagesInLog(log, pageSize), new Set<number>()]
  const read: PageReader = (number) => {
    if (seen.has(number)) throw new Error("the pages run in a circle")
    seen.add(number)
    const page = logged.get(number) ?? database.subarray((number - 1) * pageSize, number * pageSize)
    return page.subarray(0, pageSize - database.readUInt8(20))
  }
  const rows: string[] = []
  const pacer = new Pacer()
  for (const entry of recordsUnder(1, read)) {
    const [type, name, , root] = valuesOf(entry)
    // Text may be UTF-16.
    if (String(type).replaceAll("\0", "") === "index") continue
    const top = root?.length ? root.readUIntBE(0, root.length) : 0
    if (top) await pacer.each(recordsUnder(top, read), (record) => rows.push(rowOf(name, record)))
    else rows.push(rowOf("sqlite_schema", entry))
  }
  return rows
}

/** Nothing is returned for what is not a sound SQLite database of a size that can be read quickly. */
export async function rowsOf(database: string, log: string | undefined): Promise<string[] | undefined> {
  const sizeOf = (path?: string) => (path && statsOf(path)?.size) || 0
  if (!sizeOf(database) || sizeOf(database) + sizeOf(log) > LARGEST_READ) return undefined
  try {
    if (!isSqlite(database)) return undefined
    const bytes = await readFile(onDisk(database))
    return await rowsIn(bytes, log && sizeOf(log) ? await readFile(onDisk(log)) : Buffer.alloc(0))
  } catch {
    return undefined
  }
}

/** It stays the same when SQLite merges the log into the database. */
export async function digestOfRows(rows: readonly string[]): Promise<string> {
  const hash = createHash("sha1")
  await new Pacer().each(rows, (row) => hash.update(row, "latin1"))
  return hash.digest("hex")
}
