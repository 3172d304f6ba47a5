import { ESCAPE, ESCAPE_CODE } from "../platform/escape-codes.ts"
import { compilePattern } from "../platform/user-pattern.ts"
import { findKeyFormats } from "./key-formats.ts"
import { Keywords } from "./keywords.ts"
import type { KnownValues } from "./known-values.ts"
import type { KnownWords } from "./known-words.ts"
import { MASK, MASK_WORD } from "./mask-text.ts"
import { findNamedValues } from "./named/index.ts"
import { findRecordSecrets, RECORD_HINTS } from "./named/records.ts"
import { findInSqlRows, SQL_HINTS } from "./named/sql-rows.ts"
import { NAME_HINTS } from "./names.ts"
import { findPrivateKeys } from "./private-keys.ts"
import { SeenValues } from "./seen-values.ts"
import { isSpared, type OutputPattern, type SecretSettings } from "./settings.ts"
import { isPlainlyReal } from "./shapes.ts"
import { matchAt, merged, type Span } from "./span.ts"
import { COMMAND_STARTS, findQuotedCommands, findTypedPasswords } from "./typed-passwords.ts"
import { findUrlPasswords } from "./url-passwords.ts"

/** Returns spans that are in order and apart, and that each lie within one line. */
export type Finder = (text: string) => Span[]

/** One pass over a text serves all the searches that start from a word. */
const HINTS = new Keywords([...NAME_HINTS, ...SQL_HINTS, ...RECORD_HINTS, ...COMMAND_STARTS.words])

function userFinder({ pattern, action, id }: OutputPattern, index: number): Finder {
  const compiled = compilePattern(pattern)
  const name = id ?? `pattern-${index + 1}`
  return (text) => {
    const spans: Span[] = []
    for (const matcher = compiled.matcher(text); matcher.find(); ) {
      const start = matcher.start()
      for (const line of text.slice(start, matcher.end()).matchAll(/[^\r\n]+/g)) {
        const at = start + line.index
        spans.push({ start: at, end: at + line[0].length, name, blocks: action === "block" })
      }
    }
    return spans
  }
}

/** Searches the text as a terminal would show it, since a highlighted match can cut a secret in two. */
function throughColours(text: string, find: Finder): Span[] {
  const spans = find(text.replace(ESCAPE_CODE, ""))
  if (!spans.length) return spans
  const codes = text.matchAll(ESCAPE_CODE)
  let code = codes.next().value
  let hidden = 0
  function original(index: number): number {
    for (; code && code.index <= index + hidden; code = codes.next().value) hidden += code[0].length
    return index + hidden
  }
  return spans.map((span) => ({ ...span, start: original(span.start), end: original(span.end - 1) + 1 }))
}

function outsideMasks(text: string, spans: Span[]): Span[] {
  if (!spans.length || !text.includes(MASK_WORD)) return spans
  const blanked = text.replace(MASK, (mask) => "\0".repeat(mask.length))
  return spans.filter(({ start, end }) => blanked[start] !== "\0" || blanked[end - 1] !== "\0")
}

/** Code that is indented inside a documentation comment. A line that was commented out looks different, and may be real. */
const IN_EXAMPLE = /(?<=(?:^|\n)(?:\S{0,200}\d[:-]| *\d+\t|[+-])? {1,20}\* {2}[^\n]{0,120})/y
/** There, only a value that is plainly no stand-in is masked. */
const outsideExamples = (text: string, spans: Span[]) =>
  spans.filter(({ start, end }) => !matchAt(IN_EXAMPLE, text, start) || isPlainlyReal(text.slice(start, end)))

function combined(finders: Finder[], patterns: Finder[], settings: SecretSettings): Finder {
  const findPlain: Finder = (text) => {
    const spans = finders.flatMap((find) => find(text))
    if (!spans.length && !patterns.length) return spans
    // A value that is spared under one name is not masked under another, unless by the user's own pattern.
    const sparedAt = new Set(spans.filter(({ name }) => isSpared(name, settings)).map(({ start }) => start))
    const own = patterns.flatMap((find) => find(text)).filter(({ name }) => !isSpared(name, settings))
    return merged(outsideMasks(text, [...spans.filter(({ start }) => !sparedAt.has(start)), ...own]))
  }
  // The raw text is searched too: a link's address lies inside its escape code.
  return (text) =>
    text.includes(ESCAPE) ? merged([...throughColours(text, findPlain), ...findPlain(text)]) : findPlain(text)
}

export function createFinders(settings: SecretSettings, values: KnownValues, words: KnownWords, seen: SeenValues) {
  const findKnown: Finder = (text) => values.find(text)
  const findByPlace: Finder = (text) => {
    const hints = HINTS.positionsIn(text)
    if (!hints.length) return []
    return [
      ...findNamedValues(text, hints, words),
      ...findInSqlRows(text, hints),
      ...findRecordSecrets(text, hints),
      ...findQuotedCommands(text, hints),
    ]
  }
  // The first to find a secret names its mask. Formats lead, so that the name holds when the value becomes known.
  const findValues: Finder = (text) => [
    ...outsideExamples(text, findUrlPasswords(text, words)),
    ...findKnown(text),
    ...words.findAlone(text),
  ]
  const builtIn = [findKeyFormats, findPrivateKeys, findValues]
  // Apart from `seen`: what the model typed itself need not be hidden from it.
  const typed = new SeenValues()
  const inOutput: Finder = (text) => seen.withRepeats(text, outsideExamples(text, findByPlace(text)))
  const inOurText: Finder = (text) => [
    ...typed.withRepeats(text, [...findByPlace(text), ...findTypedPasswords(text)]),
    ...seen.withRepeats(text, []),
  ]
  const patterns = settings.output_patterns.map(userFinder)
  return {
    inOutput: combined(settings.mask_secrets ? [...builtIn, inOutput] : [], patterns, settings),
    inInput: combined(settings.mask_secrets ? [findKnown] : [], [], settings),
    inOurText: combined([...builtIn, inOurText], patterns, settings),
  }
}
