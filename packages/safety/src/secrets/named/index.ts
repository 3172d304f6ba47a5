// Finds a value whose name says that it is a secret and that looks like one, in any text.
import type { KnownWords } from "../known-words.ts"
import { MASK_WORD } from "../mask-text.ts"
import { kindOfName, type NameKind } from "../names.ts"
import { characterTest, matchAt, type Span } from "../span.ts"
import { secretsInColumns } from "./columns.ts"
import { secretBefore, secretsNearby } from "./nearby.ts"
import { ownValueAt } from "./places.ts"
import { type Name, secretAt } from "./value.ts"

const LONGEST_NAME = 100
const isNameCharacter = characterTest(/[\w.-]/)

/** The word before these may decide: "API key" or "cache key". */
const GENERAL_NAME = /^(?:key|token)$/i
const WORD_BEFORE = /(?<=([A-Za-z]{1,12} ))/y
const wordBefore = (text: string, at: number) => (text[at - 1] === " " && matchAt(WORD_BEFORE, text, at)?.[1]) || ""

function kindAt(text: string, start: number, name: string): NameKind | undefined {
  const kind = GENERAL_NAME.test(name) && kindOfName(`${wordBefore(text, start)}${name}`)
  return kind === false || kind === "key" ? kindOfName(name) : kind
}

/** Rules out paths, calls and indexes at one look, and a test's result, packed data, a badge, grep's `file:12:` and `arn:secret:name`. */
const NO_NAME =
  /\/|\((?!["'])|\[(?!\d{0,3}\] =)|(?<=\bPASS)[: ]|(?<=[^\s"'\w.-]Pw)|(?<=(?:\.svg|shields\.io\S{1,80})\?token)|:\d+[:-]|(?<=[\w>]:[\w-]{1,40})[:@][\w/[]/y

/** The names that may stand for a secret. */
function namesIn(text: string, hints: number[]): Name[] {
  const names: Name[] = []
  let end = 0
  for (const hint of hints) {
    if (hint < end) continue
    const from = end
    end = hint + 1
    let start = end
    while (start > from && isNameCharacter(text, start - 1)) start--
    while (end < text.length && isNameCharacter(text, end)) end++
    // The letter of an escape such as `\n`, or a diff's sign.
    if (text[start - 1] === "\\" || (text[start] === "-" && text[start + 1] !== "-")) start++
    const name = end - start > LONGEST_NAME ? "" : text.slice(start, end)
    const kind = kindAt(text, start, name)
    if (kind && !text.endsWith(MASK_WORD, start) && !matchAt(NO_NAME, text, end)) names.push({ start, end, name, kind })
  }
  return names
}

/** A name's reach ends with the word that holds the next name, which may be a part of the secret. */
const REST_OF_WORD = /[^\s"'\\]{0,200}/y
/** No secret holds this many names. Without a bound, a word of names would be read again for each of them. */
const NAMES_IN_SECRET = 3

function limitOf(text: string, names: Name[], index: number): number {
  const next = names[index + 1]
  if (!next) return text.length
  const rest = text.slice(next.end, names[index + NAMES_IN_SECRET]?.end)
  return next.end + (matchAt(REST_OF_WORD, rest, 0)?.[0].length ?? 0)
}

/** `hints` holds every place where one of `NAME_HINTS` starts. */
export function findNamedValues(text: string, hints: number[], words: KnownWords): Span[] {
  const spans: Span[] = []
  const names = namesIn(text, hints)
  let [valueEnd, tableEnd] = [0, 0]
  for (const [index, name] of names.entries()) {
    if (name.start < valueEnd) continue
    const at = ownValueAt(text, name)
    const limit = limitOf(text, names, index)
    const own = at === undefined ? undefined : (secretAt(text, at, name, limit) ?? words.at(text, at, name.name))
    const table = own || name.start < tableEnd ? undefined : secretsInColumns(text, name)
    for (const span of table?.spans ?? []) spans.push(span)
    tableEnd = table?.end ?? tableEnd
    const nearby = table?.spans.length ? [] : secretsNearby(text, name, own, limit)
    if (!own && !nearby.length) spans.push(...secretBefore(text, name))
    for (const span of own ? [own, ...nearby] : nearby) {
      spans.push({ ...span, name: name.name.replace(/^-+/, "") })
      valueEnd = span.end
    }
  }
  return spans
}
