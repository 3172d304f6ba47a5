import { ESCAPE_CODE } from "../../../core/escape-codes.ts"
import type { KeyedHash } from "./mask-key.ts"
import { MASK_WORD, maskText } from "./mask-text.ts"
import { replaceSpans, type Span } from "./span.ts"

const ID_LENGTH = 8
const BLOCKED = "blocked"

export const WITHHELD_BY_PATTERN =
  "[The safety plugin withheld this output: it matches one of the user's output_patterns. Do not try to get it another way.]"

export const idOf = (hash: KeyedHash, value: string) => hash(value.replace(ESCAPE_CODE, "")).slice(0, ID_LENGTH)

export function withMasks(text: string, spans: Span[], hash: KeyedHash): string {
  const ids = new Map<string, string>()
  return replaceSpans(text, spans, ({ start, end, name, blocks }) => {
    const value = text.slice(start, end)
    const id = ids.get(value) ?? idOf(hash, value)
    ids.set(value, id)
    return maskText(blocks ? BLOCKED : name, id)
  })
}

/** Another feature may have had the match masked already, before it cut the text. */
export function isBlocked(text: string, spans: Span[]): boolean {
  return spans.some(({ blocks }) => blocks) || text.includes(`[${MASK_WORD}${BLOCKED}:`)
}
