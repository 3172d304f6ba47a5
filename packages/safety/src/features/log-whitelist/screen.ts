// Takes out terminal codes, and what was plainly drawn over. Nothing goes without a marker, and an error never goes.
import { ESCAPE, ESCAPE_CODE } from "../../platform/escape-codes.ts"
import { once } from "../../platform/once.ts"
import { count } from "../../platform/text.ts"
import { isErrorLine } from "./error-lines.ts"

const code = (source: string, flags = "") => new RegExp(source.replaceAll("CSI", String.raw`${ESCAPE}\[`), flags)

const COLOUR = code(String.raw`CSI[\d;]*m`, "g")
/** Old words in red straight before new ones in green, a diff's coloured hunk header, or reverse video. */
const MEANING_IN_COLOUR = code(
  String.raw`CSI[\d;]{0,8}[349]1m[^${ESCAPE}\n]{1,400}(?:CSI[\d;]{0,8}m){1,3} ?CSI[\d;]{0,8}[349]2m|CSI36m@@ |CSI7m\S`,
)
/** Going back to the start of the line. All but a bare carriage return say that the line is drawn again. */
const RETURN = code(String.raw`((?:CSI[012]?K)?(?:\r|CSI[01]?G)(?:CSI[012]?K)?)`)
const ROW_CHANGE = code(String.raw`(\n|CSI\d{0,4}[ABEF])`)
const MOVES_UP = code(String.raw`CSI\d{0,4}[AF]`)
const ERASES_ROW = code("CSI2K")
/** A spinner's last frame, or the first strike of a letter that is printed twice to look bold or underlined. */
const STRUCK_OVER = /(?<![\p{L}\d:])[|/\\-][\b]|_[\b]|([^\b])[\b](?=\1)/gu

/** A bar or a spinner. */
const BAR = /[#=█-▏━]{3}|[⠀-⣿]/
/** A percentage, a fraction, a size, or times as in curl's meter. */
const FIGURE =
  /\d ?%|(?<![\d/.])(?!0\d)\d{1,9} ?\/ ?\d{1,9}(?![\d/])|\d ?[kKMG]i?B\b|\d:\d\d:\d\d$|:[\d-]{2} {1,2}[\d-]{1,2}:[\d-]{2}:/
/** Separated values, or a date. A comma between thousands does not count. */
const ROW_OF_DATA = /\d{4}-\d\d-\d\d|\t|;\S|,(?!(?<=\d,)\d{3})\S/
/** Shows a carriage return that is part of the data, such as one from a file with Windows line ends. */
const VISIBLE_RETURN = "␍"

export function hasTerminalCodes(text: string): boolean {
  return text.includes(ESCAPE) || text.includes("\b") || (text.includes("\r") && /\r[^\r\n]/.test(text))
}

const plain = (text: string) => text.replace(ESCAPE_CODE, "")
const isProgress = (text: string) => (FIGURE.test(text) || BAR.test(text)) && !ROW_OF_DATA.test(text)
/** A word after a leading figure, other than its unit: `5 MB a.txt`, `1/3 ada`. */
const WORD_AFTER = /^\P{L}*(?:[kKMG]i?B)? (\p{L}[\p{L}.]{2,})(?<!iB)(?![\p{L}/])/u
/** The letters before the first figure, and that figure if it is a part of the name: `shard 2:`, `sda1`. */
function labelOf(text: string): string {
  const [, words = "", number = ""] = /^(\D*)((?<=\p{L})\d+(?= )|(?<=\p{L} ?)\d+(?=: ))?/u.exec(text) ?? []
  return words.replace(/\P{L}/gu, "") + number || (WORD_AFTER.exec(text)?.[1] ?? "")
}

const wordsOf = (text: string) => new Set(text.match(/\p{L}{3,}(?<!iB)/gu))

/** A meter may gain or lose a word, such as `done`. With no bar, one word in place of another is news. */
function saysOtherwise(last: string, next: string): boolean {
  const [before, after] = [wordsOf(last), wordsOf(next)]
  return !BAR.test(next) && !before.isSubsetOf(after) && !after.isSubsetOf(before)
}

/** `disk 40%` and then `memory 80%` are two facts, so the label must stay the same. */
const isNextState = (last: string, next: string) =>
  isProgress(last) && isProgress(next) && labelOf(last) === labelOf(next) && !saysOtherwise(last, next)

export function lineOnScreen(line: string): string {
  if (!hasTerminalCodes(line)) return line
  const end = line.endsWith("\r") ? "\r" : ""
  const parts = line.slice(0, line.length - end.length).split(RETURN)
  const clean = MEANING_IN_COLOUR.test(line) ? String : plain
  const kept = new Set<string>()
  const pieces: string[] = []
  let last = ""
  let isErased = false
  let redraws = 0
  for (let index = 0; index < parts.length; index += 2) {
    const drawing = clean(parts[index] ?? "").replace(STRUCK_OVER, "")
    isErased ||= index > 0 && parts[index - 1] !== "\r"
    if (!drawing.trim() && parts.length > 1) continue
    const isRedraw = isErased || isNextState(last, drawing)
    if (last && isRedraw && (!isErrorLine(last) || kept.has(last))) redraws++
    else if (last) pieces.push(last)
    if (isRedraw) kept.add(last)
    last = drawing
    isErased = false
  }
  const marker = redraws ? ` [${count(redraws, "redraw")} left out]` : ""
  return [...pieces, last].join(VISIBLE_RETURN) + marker + end
}

/** Follows the cursor up and down, for programs that redraw several lines. */
function rowsOnScreen(text: string): string[] {
  const rows: string[] = []
  /** By row, the error lines that were drawn over there. */
  const errors = new Map<number, string[]>()
  const seenErrors = new Set<string>()
  let row = 0
  let redraws = 0
  for (const [index, part] of text.split(ROW_CHANGE).entries()) {
    if (index % 2) {
      const distance = Number.parseInt(part.slice(2), 10) || 1
      row =
        part === "\n"
          ? row + 1
          : MOVES_UP.test(part)
            ? Math.max(0, row - distance)
            : Math.min(rows.length, row + distance)
      continue
    }
    const old = plain(rows[row] ?? "").trimEnd()
    if (old && !plain(part).trim() && !ERASES_ROW.test(part)) continue
    if (old && isErrorLine(old) && !seenErrors.has(old)) {
      seenErrors.add(old)
      once(errors, row, () => []).push(old)
    } else if (old) redraws++
    rows[row] = part
  }
  const lines = Array.from(rows, (line = "", index) => {
    const shown = lineOnScreen(line)
    return [...(errors.get(index) ?? []).map(lineOnScreen).filter((error) => error !== shown), shown].join("\n")
  })
  if (redraws) lines.splice(lines.at(-1) ? lines.length : -1, 0, `[${count(redraws, "redrawn line")} left out]`)
  return lines
}

export function onScreen(text: string): string {
  if (MEANING_IN_COLOUR.test(text) && text.includes("@@")) return text
  // Most often there are only colours.
  const uncoloured = MEANING_IN_COLOUR.test(text) ? text : text.replace(COLOUR, "")
  if (!hasTerminalCodes(uncoloured)) return uncoloured
  return (MOVES_UP.test(uncoloured) ? rowsOnScreen(uncoloured) : uncoloured.split("\n").map(lineOnScreen)).join("\n")
}
