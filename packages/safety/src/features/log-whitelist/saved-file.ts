import type { FileHandle } from "node:fs/promises"

const BLOCK_BYTES = 256 * 1024
const NEWLINE = 10
/** Half a key is still a secret, but no longer looks like one. */
const CUT_WORD = /^[\w+/=.-]{0,200}/
const AROUND_BYTES = 2000
export const LONGEST_LINE = 1000

export interface Block {
  bytes: Buffer
  offset: number
}

export const startCut = (text: string) => `…${text.replace(CUT_WORD, "")}`

export function endCut(text: string): string {
  const cutWord = CUT_WORD.exec([...text.slice(-200)].reverse().join(""))?.[0] ?? ""
  return `${text.slice(0, text.length - cutWord.length).toWellFormed()}…`
}

/** A file of any size, read in small pieces. */
export class SavedFile {
  constructor(
    private readonly handle: FileHandle,
    readonly size: number,
  ) {}

  async text(start: number, end: number): Promise<string> {
    const from = Math.max(0, start)
    const { buffer, bytesRead } = await this.handle.read(Buffer.alloc(end - from), 0, end - from, from)
    return buffer.toString("utf8", 0, bytesRead)
  }

  /** Blocks end with a line, unless one line fills them. Each is overwritten by the next. */
  async *blocks(): AsyncGenerator<Block> {
    const buffer = Buffer.alloc(BLOCK_BYTES)
    for (let offset = 0; offset < this.size; ) {
      const { bytesRead } = await this.handle.read(buffer, 0, Math.min(BLOCK_BYTES, this.size - offset), offset)
      if (!bytesRead) return
      const length = buffer.lastIndexOf(NEWLINE, bytesRead - 1) + 1 || bytesRead
      yield { bytes: buffer.subarray(0, length), offset }
      offset += length
    }
  }

  /** The line at `offset`, shortened around that place, and the whole lines next to it. */
  async linesAround(offset: number) {
    const before = (await this.text(offset - AROUND_BYTES, offset)).split("\n")
    const after = (await this.text(offset, offset + AROUND_BYTES)).split("\n")
    const left = before.pop() ?? ""
    const right = after.shift() ?? ""
    const half = LONGEST_LINE / 2
    const line =
      (left.length > half ? startCut(left.slice(-half)) : left) +
      (right.length > half ? endCut(right.slice(0, half)) : right)
    return { before: before.slice(offset > AROUND_BYTES ? 1 : 0), line, after: after.slice(0, -1) }
  }
}
