import { once } from "../platform/once.ts"
import { looksRandom } from "./randomness.ts"
import type { Span } from "./span.ts"

const SHORTEST_VALUE = 6
const GRAM = 4
const SLOT_BITS = 20
/** Longer values are matched as overlapping pieces of this length, which also finds one that was cut short. */
const PIECE = 16
/** A value that is shorter than this counts only as a whole word. */
const SHORTEST_IN_WORD = 8

type Piece = { name: string; isFirst: boolean; isLast: boolean }
/** Pieces that follow each other in a text. */
type Run = Span & { hasFirst: boolean; isWhole: boolean }

function slotAt(text: string, at: number): number {
  const low = text.charCodeAt(at) ^ (text.charCodeAt(at + 1) << 8)
  const gram = low ^ (text.charCodeAt(at + 2) << 16) ^ (text.charCodeAt(at + 3) << 24)
  return Math.imul(gram, 0x9e3779b1) >>> (32 - SLOT_BITS)
}

const isAlphanumeric = (character = "") => /[A-Za-z\d]/.test(character)

/**
 * Secrets whose values are known, to be found wherever they stand. Nothing is ever forgotten.
 * Each place in a text costs a fixed number of look-ups, however many values there are and however much they share.
 */
export class KnownValues {
  private readonly names = new Map<string, string>()
  private readonly pieces = new Map<string, Piece>()
  /** The lengths of the values that are shorter than a piece, by how they start. */
  private readonly shortLengths = new Map<string, Set<number>>()
  /** One bit for each gram of each value. It rules out nearly every place in a text. */
  private readonly grams = new Uint8Array(2 ** SLOT_BITS / 8)
  /** Wherever a value or a piece stands, one of its grams starts at a multiple of this. */
  private stride = PIECE - GRAM + 1

  get size(): number {
    return this.names.size
  }

  add(name: string, value: string) {
    const asShellPrints = value.replace(/["$`\\]/g, "\\$&")
    const inJson = JSON.stringify(value).slice(1, -1)
    for (const spelling of [value, asShellPrints, inJson, encodeURIComponent(value.toWellFormed())]) {
      if (spelling.length >= SHORTEST_VALUE && !this.names.has(spelling)) this.index(name, spelling)
    }
  }

  find(text: string): Span[] {
    const spans: Span[] = []
    const runs: Run[] = []
    if (!this.names.size) return spans
    const { stride } = this
    for (let probe = this.nextGram(text, 0); probe >= 0; probe = this.nextGram(text, probe + stride)) {
      for (let at = Math.max(0, probe - stride + 1); at <= probe; at++) {
        if (!this.hasGram(text, at) || !this.hasGram(text, at + stride - 1)) continue
        this.matchShort(text, at, spans)
        this.matchPiece(text, at, runs)
      }
    }
    for (const { start, end, name, isWhole } of runs) {
      const value = text.slice(start, end)
      if (isWhole || looksRandom(value)) spans.push({ start, end, name: this.names.get(value) ?? name })
    }
    return spans
  }

  private nextGram(text: string, from: number): number {
    for (let probe = from; probe + GRAM <= text.length; probe += this.stride)
      if (this.hasGram(text, probe)) return probe
    return -1
  }

  private hasGram(text: string, at: number): boolean {
    const slot = slotAt(text, at)
    return ((this.grams[slot >>> 3] ?? 0) & (1 << (slot & 7))) !== 0
  }

  private index(name: string, value: string) {
    this.names.set(value, name)
    this.stride = Math.min(this.stride, value.length - GRAM + 1)
    for (let at = 0; at + GRAM <= value.length; at++) {
      const slot = slotAt(value, at)
      this.grams[slot >>> 3] = (this.grams[slot >>> 3] ?? 0) | (1 << (slot & 7))
    }
    if (value.length < PIECE) once(this.shortLengths, value.slice(0, SHORTEST_VALUE), () => new Set()).add(value.length)
    for (let at = 0; at + PIECE <= value.length; at++) {
      const piece = once(this.pieces, value.slice(at, at + PIECE), () => ({ name, isFirst: false, isLast: false }))
      piece.isFirst ||= at === 0
      piece.isLast ||= at + PIECE === value.length
    }
  }

  private matchShort(text: string, start: number, spans: Span[]) {
    for (const length of this.shortLengths.get(text.slice(start, start + SHORTEST_VALUE)) ?? []) {
      const end = start + length
      const name = end <= text.length && this.names.get(text.slice(start, end))
      const isInWord = length < SHORTEST_IN_WORD && (isAlphanumeric(text[start - 1]) || isAlphanumeric(text[end]))
      if (name && !isInWord) spans.push({ start, end, name })
    }
  }

  private matchPiece(text: string, start: number, runs: Run[]) {
    const end = start + PIECE
    const piece = this.pieces.get(text.slice(start, end))
    if (!piece) return
    let run = runs.at(-1)
    if (run?.end !== end - 1) {
      run = { start, end, name: piece.name, hasFirst: false, isWhole: false }
      runs.push(run)
    }
    run.end = end
    run.hasFirst ||= piece.isFirst
    run.isWhole ||= run.hasFirst && piece.isLast
  }
}
