/** Where a secret stands in a text. */
export interface Span {
  start: number
  end: number
  /** The variable, key format or user's pattern that it matched. */
  name: string
  /** The whole text is to be withheld. */
  blocks?: boolean
}

type Range = Pick<Span, "start" | "end">

/** In order, with overlaps joined. Of two that start together, the earlier in `spans` gives the name. */
export function merged(spans: Span[]): Span[] {
  const result: Span[] = []
  for (const span of spans.toSorted((a, b) => a.start - b.start)) {
    const last = result.at(-1)
    if (!last || span.start >= last.end) result.push({ ...span })
    else Object.assign(last, span.blocks && span, { start: last.start, end: Math.max(last.end, span.end) })
  }
  return result
}

/** `spans` must be in order and apart. */
export function replaceSpans<At extends Range>(text: string, spans: readonly At[], replacement: (span: At) => string) {
  let result = ""
  let copied = 0
  for (const span of spans) {
    result += text.slice(copied, span.start) + replacement(span)
    copied = span.end
  }
  return result + text.slice(copied)
}

/** Goes by a rare character of `needle`, since engines find one character several times faster than a word. */
export function positionsOf(needle: string, text: string): number[] {
  const offset = Math.max(0, needle.search(/[@/\dVjv]/))
  const rare = needle.charAt(offset)
  const positions: number[] = []
  for (let at = text.indexOf(rare, offset); at >= 0; at = text.indexOf(rare, at + 1))
    if (text.startsWith(needle, at - offset)) positions.push(at - offset)
  return positions
}

/** Tests one ASCII character of a text, much faster than `pattern` itself would. */
export function characterTest(pattern: RegExp) {
  const table = new Uint8Array(0x10000)
  for (let code = 0; code < 128; code++) table[code] = +pattern.test(String.fromCharCode(code))
  return (text: string, at: number) => table[text.charCodeAt(at)] === 1
}

/** A copy to keep, since a slice would keep alive the whole output that it was cut from. */
export const detached = (slice: string) => Buffer.from(slice).toString()

/** `pattern` must be sticky. */
export function matchAt(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index
  return pattern.exec(text)
}

const OPENING_QUOTE = /\\*["'`]/y
export const afterOpeningQuote = (text: string, at: number) =>
  matchAt(OPENING_QUOTE, text, at) ? OPENING_QUOTE.lastIndex : at
