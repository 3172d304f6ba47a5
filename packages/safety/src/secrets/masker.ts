import type { Audit } from "../platform/audit.ts"
import { ESCAPE_CODE } from "../platform/escape-codes.ts"
import { once } from "../platform/once.ts"
import type { KeyedHash } from "./mask-key.ts"
import { MASK_WORD, maskText } from "./mask-text.ts"
import { detached, replaceSpans, type Span } from "./span.ts"

const ID_LENGTH = 8
const MAX_REMEMBERED = 5000
const LONGEST_REMEMBERED = 4096
const BLOCKED = "blocked"

export const WITHHELD_BY_PATTERN =
  "[The safety plugin withheld this output: it matches one of the user's output_patterns. Do not try to get it another way.]"

/** Turns what was found into what is shown. */
export class Masker {
  /** By id, in memory only. */
  private readonly values = new Map<string, string>()

  constructor(
    private readonly hash: KeyedHash,
    private readonly canBlock: () => boolean,
  ) {}

  idOf(value: string): string {
    return this.hash(value.replace(ESCAPE_CODE, "")).slice(0, ID_LENGTH)
  }

  /** The value behind a mask that was made lately. */
  valueBehind(id: string): string | undefined {
    return this.values.get(id)
  }

  mask(text: string, spans: Span[]): string {
    const ids = new Map<string, string>()
    return replaceSpans(text, spans, ({ start, end, name, blocks }) => {
      const value = text.slice(start, end)
      const id = once(ids, value, () => this.remember(value))
      return maskText(blocks ? BLOCKED : name, id)
    })
  }

  maskOrWithhold(output: string, spans: Span[]): string {
    // Another feature may have had the match masked already, before it cut the text.
    const isBlocked = () => spans.some(({ blocks }) => blocks) || output.includes(`[${MASK_WORD}${BLOCKED}:`)
    return this.canBlock() && isBlocked() ? WITHHELD_BY_PATTERN : this.mask(output, spans)
  }

  private remember(value: string): string {
    const id = this.idOf(value)
    if (this.values.size >= MAX_REMEMBERED) this.values.clear()
    if (value.length <= LONGEST_REMEMBERED) this.values.set(id, detached(value.replace(ESCAPE_CODE, "")))
    return id
  }
}

export function logMasks(audit: Audit, sessionID: string, subject: string, spans: Span[]) {
  for (const [rule, same] of Map.groupBy(spans, ({ name }) => name)) {
    const event = same[0]?.blocks ? "withheld" : "masked"
    audit.write({ feature: "rules", event, sessionID, rule, subject, count: same.length })
  }
}
