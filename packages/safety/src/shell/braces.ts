import type { Budget } from "./limits.ts"
import { UNKNOWN } from "./unknown.ts"

/** A longer sequence is one unknown word: loops such as `{1..1000}` only count. */
const LONGEST_SEQUENCE = 20
const SEQUENCE = /^(?:(-?\d{1,15})\.\.(-?\d{1,15})|([a-z])\.\.([a-z]))(\.\.-?\d{1,15})?$/i

function sequenceOf(body: string): string[] | undefined {
  const [matched, first, last, firstLetter = "", lastLetter = "", step] = SEQUENCE.exec(body) ?? []
  if (!matched) return undefined
  const from = first ? Number(first) : firstLetter.charCodeAt(0)
  const to = last ? Number(last) : lastLetter.charCodeAt(0)
  const length = Math.abs(to - from) + 1
  if (step || length > LONGEST_SEQUENCE) return [UNKNOWN]
  const spell = (value: number) =>
    first ? String(value).padStart(first.startsWith("0") ? first.length : 0, "0") : String.fromCharCode(value)
  return Array.from({ length }, (_, index) => spell(from + index * Math.sign(to - from)))
}

/** Every head followed by every tail. */
export function combine(heads: readonly string[], tails: readonly string[], budget: Budget): string[] {
  const count = heads.length * tails.length
  if (count > 1) budget.spend(count)
  return heads.flatMap((head) => tails.map((tail) => head + tail))
}

interface Group {
  /** The words so far of the text around the group. */
  outer: string[]
  /** Its finished alternatives. */
  alternatives: string[]
}

/** `a{b,c{1..2}}` gives `ab`, `ac1` and `ac2`. */
export function expandBraces(text: string, budget: Budget): string[] {
  const open: Group[] = []
  let words = [""]
  for (const token of text.split(/([{,}])/)) {
    const group = open.at(-1)
    budget.spend(1)
    if (token === "{") {
      open.push({ outer: words, alternatives: [] })
      words = [""]
    } else if (token === "," && group) {
      group.alternatives.push(...words)
      words = [""]
    } else if (token === "}" && group) {
      open.pop()
      const choices = group.alternatives.length
        ? [...group.alternatives, ...words]
        : words.flatMap((body) => sequenceOf(body) ?? `{${body}}`)
      words = combine(group.outer, choices, budget)
    } else if (token) {
      words = combine(words, [token], budget)
    }
  }
  return open.length ? [text] : words
}
