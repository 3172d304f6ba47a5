// Each line of a key is a secret of its own. So line numbers and other prefixes stay, and either end of a key is enough.
import { longWords } from "./key-formats.ts"
import { looksRandom } from "./randomness.ts"
import { positionsOf, type Span } from "./span.ts"

export const PRIVATE_KEY = "private-key"

const LONGEST_KEY = 16_000
/** Headers and a blank line may stand between the first line and the body. */
const LINES_BEFORE_BODY = 5
/** In source code, a written line break and a real one may both end a line. */
const LINES_WITHIN_BODY = 1

/** Its break may also be written as inside a string. */
const LINE = /([^\n]*?)(?:\r?\n|(?:\\{1,2}r)?\\{1,2}n|$)/g
const BASE64 = /[A-Za-z\d+/]{2,}=*/g
const PREFIX_END = /(?:^|[\s:|"'>→-])$/
const LINE_END = /^["',;+\\\s]*$/

type Line = { start: number; text: string }

function linesBetween(text: string, start: number, end: number): Line[] {
  const lines = text.slice(start, end).matchAll(LINE)
  return Array.from(lines, ({ 1: line = "", index }) => ({ start: start + index, text: line }))
}

function isKeyText(run: string, before: string, after: string): boolean {
  if (run.length >= 20 && looksRandom(run)) return !/^(?:\.\w|[:_]|-\w)/.test(after)
  const standsAlone = PREFIX_END.test(before) && LINE_END.test(after) && !/^\s*(?:[a-z]+ |\w+ ?[=(])/.test(before)
  const isLastLine = run.endsWith("=") || (run.length >= 8 && /[A-Z]/.test(run) && !/^(?:X+|[A-Z][a-z]+)$/.test(run))
  return standsAlone && isLastLine
}

function keyTextIn({ start, text }: Line): Span[] {
  return [...text.matchAll(BASE64)].flatMap(({ 0: run, index }) => {
    const end = index + run.length
    if (!isKeyText(run, text.slice(Math.max(0, index - 80), index), text.slice(end, end + 8))) return []
    const diffSign = run.startsWith("+") && run.length % 2 === 1 ? 1 : 0
    return [{ start: start + index + diffSign, end: start + end, name: PRIVATE_KEY }]
  })
}

/** `lines` lead away from one end of the key. */
function bodyIn(lines: Line[]): Span[] {
  const spans: Span[] = []
  let patience = LINES_BEFORE_BODY
  for (const line of lines) {
    const found = line.text.includes("DEK-Info") ? [] : keyTextIn(line)
    patience = found.length ? LINES_WITHIN_BODY : patience - 1
    if (patience < 0) break
    spans.push(...found)
  }
  return spans
}

/** The text between an armour line's dashes and the next such line on one side. */
function sideOf(text: string, at: number): Line[] {
  const armour = /(BEGIN|END) [A-Z\d ]{0,20}$/.exec(text.slice(Math.max(0, at - 26), at))
  const closing = /^PRIVATE KEY(?: BLOCK)? ?-{4,5}/.exec(text.slice(at, at + 24))
  if (!armour || !closing) return []
  if (armour[1] === "BEGIN") {
    const start = at + closing[0].length
    const next = text.indexOf("----", start)
    return linesBetween(text, start, Math.min(start + LONGEST_KEY, next < 0 ? text.length : next))
  }
  const end = Math.max(0, at - armour[0].length - 5)
  const previous = text.lastIndexOf("----", end - 4)
  return linesBetween(text, Math.max(0, end - LONGEST_KEY, previous), end).reverse()
}

export function findPrivateKeys(text: string): Span[] {
  return positionsOf("PRIVATE KEY", text).flatMap((at) => {
    const body = bodyIn(sideOf(text, at))
    // Code that merely names an armour line has no line of a key's length next to it.
    return body.some(({ start, end }) => end - start >= 12) ? body : []
  })
}

/** Without its first or last line, only the file it came from can tell a key from a certificate. */
export const mayHoldMiddleOfKey = (text: string) =>
  longWords(text, 64).some(([, end]) => /^(?=.*[G-Z])[A-Za-z\d+/]{64}$/.test(text.slice(end - 64, end)))
