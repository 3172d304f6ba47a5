// Where a name's own value starts. No pattern here is tied to the start of a line, so prefixes from grep, diff and the
// read tool do not matter. A layout that is not here is left to nearby.ts.
import { matchAt } from "../span.ts"
import type { Name } from "./value.ts"

const re = (source: string, flags = "y") => new RegExp(source, flags)

const QUOTE = String.raw`\\{0,7}["'\x60]`
const GAP = String.raw`[ \t]{0,80}`
export const LINE_BREAK = String.raw`(?:\r?\n|(?:\\{1,2}r)?\\{1,2}n)`
/** A line number, a file and line from grep, or a diff's sign, then the indentation. */
export const LINE_PREFIX = String.raw`(?:\S{1,200}?[:-]\d+[:-]| {0,8}\d+[:|\t→-]|[+<>-](?=[\s<]))?${GAP}`

/** `a = V`, `"a": V`, `a => V`, `a: string = V`, `env.A || V`, `${A:-V}`, `a for ada: V`, and YAML's `a: |` above V. */
const ASSIGNED = re(
  String.raw`(?: \d| (?:is \w+ )?for [^\s:]{1,60}(?=: ))?(?:${QUOTE})?(?:\]|\[\d{0,3}\]|\*\*)?(?:(?:: ?| )&?(?:[Ss]tring|str)(?= =))?${GAP}` +
    String.raw`(?::(?: [|>][+-]?${LINE_BREAK}${LINE_PREFIX}|[=-](?! )|=|\*\* |(?!:))|=>(?:${LINE_BREAK}${LINE_PREFIX}string\(\d+\))?|\??=(?!=)|%3D|(?:\|\||\?\?)(?= ?${QUOTE}))${GAP}(?:(?:[Bb]earer|[Bb]asic|[Tt]oken|&[\w-]{1,40}|!!str) (?=[^\s&|]))?`,
)
/** `<a>V`, `<a type="b">V`, `name="a">V`, and `<key>a</key><string>V`. A lone `<password>` is a placeholder. */
const IN_ELEMENT = re(
  String.raw`(?:"?(?: [\w:]{1,40}="[^"\n]{0,200}"){0,4}>|</key>${LINE_BREAK}?${LINE_PREFIX}<string>)(?:<!\[CDATA\[|(?=[^<]{1,8192}</))`,
)
/** `define("a", "V")`, `["--a", "V"]`, and a row of SQL such as `(1, 'a', 'V')`. */
const FIRST_ARGUMENT = /\((?: |\d+, ?)?\\*["']$/
const NEXT_ARGUMENT = re(`${QUOTE}, {0,20}(?:default=)?(?=${QUOTE})`)
const IN_TEMPLATE = String.raw`[^{}\n]{0,80}[}%]\}`
/** A table's next cell, but no union of types and no template's filter; or a quotation. */
const NEXT_CELL = re(
  String.raw`["\x60]?(?:${GAP}[|│┃║] (?!"|${IN_TEMPLATE})|[|│](?!\||${IN_TEMPLATE})| {2}|\\t|\t|(?: is| (?:\w+ ){0,3}set to)? (?=${QUOTE}))${GAP}`,
)
/** One space is enough after an option or a directive, but not after a word of a sentence. */
const TAKES_ARGUMENT = /^-|^[A-Z\d]+_|^[a-z]+(?:pass|pw)$|^[a-z]*auth$|^[a-z]+(?:_[a-z]+)+$/

/** The name is itself a value, as in `name: a`, `"key": "/app/a"` and `<name>a`. */
const AS_FIELD = re(String.raw`(?:name|key|label|variable)(?:${QUOTE})? ?[:=> ] ?(?:${QUOTE})?[\w/:.-]*$`, "i")
const OPENS_BLOCK = re(`(?:${QUOTE})?(?::? ?=? ?\\{|:(?=${LINE_BREAK}))`)
const VALUE_FIELD = String.raw`(?:[Vv]alue|\bdefault|\bcomputed)(?:${QUOTE})?(?: {0,12}[:=] ?|>)`
/** Stops at the end of the record, and at the start of the next. */
const LATER_VALUE = re(
  String.raw`(?:\{\}|(?<="tags": )\{[^{}]{1,300}\}|(?!(?<!/)[Nn]ame\\?["']?[:=>]|- \w+:|[Kk]ey\\?["']?[:=>]|/>|${LINE_BREAK}{2})[^{}]){0,400}?${VALUE_FIELD}`,
)
const EARLIER_VALUE = re(String.raw`(?:\{[^{}]{0,200}?|- )${VALUE_FIELD}(?=[^{}]*$)`, "g")
const LOOK_BACK = 300

const endOf = (pattern: RegExp, text: string, at: number) =>
  matchAt(pattern, text, at) ? pattern.lastIndex : undefined

/** The first test is far cheaper, and most often the last. */
const laterValueAt = (text: string, at: number) =>
  /alue|default|computed/.test(text.slice(at, at + 720)) ? endOf(LATER_VALUE, text, at) : undefined

/** In XML, and among a call's arguments. */
function enclosedAt(text: string, { start, end }: Name): number | undefined {
  if (!/[<>:"']/.test(text.charAt(start - 1))) return undefined
  const isFirstArgument = FIRST_ARGUMENT.test(text.slice(Math.max(0, start - 12), start)) || text[start] === "-"
  return endOf(IN_ELEMENT, text, end) ?? (isFirstArgument ? endOf(NEXT_ARGUMENT, text, end) : undefined)
}

/** In the `value` field of a record that the name labels. */
function valueFieldAt(text: string, { start, end }: Name): number | undefined {
  if (matchAt(OPENS_BLOCK, text, end)) return laterValueAt(text, OPENS_BLOCK.lastIndex)
  if (!/["'\\<\r\n,]/.test(text.charAt(end)) && end < text.length) return undefined
  if (!AS_FIELD.test(text.slice(Math.max(0, start - 64), start))) return undefined
  const later = laterValueAt(text, end)
  if (later !== undefined) return later
  const from = Math.max(0, start - LOOK_BACK)
  const earlier = [...text.slice(from, start).matchAll(EARLIER_VALUE)].at(-1)
  return earlier && from + earlier.index + earlier[0].length
}

/** As in `.netrc` and `.msmtprc`, or a name with dashes that is not in the middle of a sentence. */
function isDirective(text: string, { name, start }: Name): boolean {
  const before = text.slice(Math.max(0, start - 80), start)
  if (name === "password") return /(?:login|user) \S+(?:\s+|\r?\n\S{1,40}\s*)$/.test(before)
  return /^[a-z]+(?:[_-][a-z]+)+$/.test(name) && !/\b(?:the|an?|in|of|for|with|and|or|to) $/.test(before)
}

export const ownValueAt = (text: string, name: Name): number | undefined =>
  valueFieldAt(text, name) ??
  endOf(ASSIGNED, text, name.end) ??
  enclosedAt(text, name) ??
  (name.name === "pass" ? undefined : endOf(NEXT_CELL, text, name.end)) ??
  (text[name.end] === " " && text[name.start - 1] !== "$" && (TAKES_ARGUMENT.test(name.name) || isDirective(text, name))
    ? name.end + 1
    : undefined)
