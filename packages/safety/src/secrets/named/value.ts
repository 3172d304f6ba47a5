// Reads the value that is a name's own, in whatever format.
import { HOLDS_PARTS, type NameKind } from "../names.ts"
import { looksRandom } from "../randomness.ts"
import { looksSecret } from "../shapes.ts"
import { afterOpeningQuote, matchAt, type Span } from "../span.ts"
import { isChosenPassword, readsAsProse } from "./chosen.ts"
import { isCode } from "./code.ts"

/** A name that may stand for a secret, and its place in the text. */
export type Name = Span & Label
type Label = { name: string; kind: NameKind }

/** In JSON that is itself inside a string, a backslash comes before each quote. */
const QUOTED =
  /[bruN@]?(?:((?:\\"){3}|\\{1,7}["']|"""|''')([^\n]{0,4096}?)\1|"((?:[^"\\\n]|\\.){1,8192})"|'((?:[^'\n]|''(?=\w)){1,8192})'|`([^`\n]{1,8192})`)/y
/** It ends at a space, a control character, a table's border, an escaped line break, a closing tag or a closing quote. */
const BARE = /(?:[^\0- "'`\\<^│┃║]|["'`](?=\w)|\\(?![nrt"'\\])|<(?!\/)|\^(?!M\$)){1,200}/y
/** Read only once its start has proved a value secret, so that no long word is read again for each name in it. */
const LONG_TAIL = /[\w+/=.~%:-]*/y
const LINE_END = String.raw`(?=[ \t]{0,80}(?:$|[\r\n\0│┃║|]|\\+[nr]|\^M|</|\\*["'](?:[,\]\s]|$)|;\w)| +#)`
const AT_LINE_END = new RegExp(LINE_END, "y")
const PHRASE = new RegExp(
  String.raw`([\p{L}\d][\p{L}\d!@*-]{0,30})((?: [\p{L}\d][\p{L}\d!?@*-]{0,30}){1,23})${LINE_END}`,
  "uy",
)
/** A commit's hash or type, or a heading. A bullet may as well list passwords. */
const PROSE_LINE = /(?:^|\n)(?:[\da-f]{7,12} (?![|│ ])| *(?:feat|fix|chore|docs)[(:]|#{2,} )[^\n]*$/
/** What `NAME=value` is put in front of. */
const COMMAND =
  /^ (?:psql|pg_\w+|mysql\w*|mariadb|mongo\w*|redis\S*|np[mx]|pnpm|yarn|bun|node|deno|python\d?|pytest|uv|make|docker|go|cargo|bundle|rails|rake|php|java|mvn|gradle|(?:ba|z)?sh|sudo|env|exec|terraform|ansible\S*|restic|borg|aws|git|gh|curl)\b/
/** The next setting in a query, a connection string or a list. */
const NEXT_SETTING =
  /[&;,][A-Za-z_][\w.-]+=|%26\w+%3D|;(?:User|Initial|Data|Integrated|Persist|Connect\w*)$|\]\]>|&quot;/
/** The rest of a type. */
const OR_NOTHING = / \| (?:null|undefined|None)(?! *\|)/y
const BEFORE_SETTING = / -|;[\w"']|[ &][\w.]{1,40}=/y
/** `DB_PASSWORD` or `db.password`. */
const VARIABLE_OR_PROPERTY = /^[^a-z]+$|^(?!self|this)[a-z]{2,}(?:\.[a-z-]+)+$/
const HTTP_SCHEME = /^(?:bearer|basic|token|bot|apikey|key|ssws) +/i
/** The key under which something is stored or logged, or a stand-in for a token. */
const NAMES_A_THING = /^[a-z]+(?:\.[a-z_]+){2,}$|^[A-Za-z]+Token$/
const SECTION = /(?:^|[\n+:-]|\d[:|]?\s)\[[\w. -]{2,40}\]\r?\n/

/** Drops the punctuation of whatever the value stands in. */
function withoutClosers(value: string): string {
  let end = value.search(NEXT_SETTING)
  if (end < 0) end = value.length
  if (/[,;]/.test(value.charAt(end - 1))) end--
  const isOpened = /[([{]/.test(value)
  while (!isOpened && /[)\]}]/.test(value.charAt(end - 1))) end--
  return value.slice(0, end)
}

/** The whole of `value`, which stands at `start` and is known to be text, if it is a secret. */
export function secretText(whole: string, start: number, { name, kind }: Label, isVariable = false): Span | undefined {
  const value = whole.replace(HTTP_SCHEME, "")
  if (name.endsWith(value)) return undefined
  if (HOLDS_PARTS.test(name) && /^[\w.-]+=[^=]/.test(value)) return undefined
  if (!isVariable && /key|token/i.test(name) && NAMES_A_THING.test(value) && !looksRandom(value)) return undefined
  // `user:password`. Scopes and events look the same, but tend to have dashes.
  const login = /(?:auth|credentials|creds)$/i.test(name) && /^\w+[:/](.+)/.exec(value)?.[1]
  const isLogin = login && (isVariable || !login.includes("-")) && isChosenPassword("password", login, false)
  const asKind = login || (isVariable && /[!@#%^&*]|^[A-Za-z]{5,}\d{3,}[A-Za-z]*$/.test(value)) ? "password" : kind
  const isSecret =
    isLogin || looksSecret(value, asKind) || (kind === "password" && isChosenPassword(name, value, isVariable))
  return isSecret ? { start: start + whole.length - value.length, end: start + whole.length, name } : undefined
}

/** A value of several words and no quotes, as `env` prints it. */
function phraseAt(text: string, start: number, name: Name, isVariable: boolean): Span | undefined {
  if (name.kind !== "password" || !/[:=] ?$/.test(text.slice(start - 2, start))) return undefined
  const [phrase, first = "", rest = ""] = matchAt(PHRASE, text, start) ?? []
  if (!phrase || COMMAND.test(rest) || (looksRandom(first) && first.length > 8)) return undefined
  const isInProse = PROSE_LINE.test(text.slice(Math.max(0, name.start - 100), name.start))
  if (!isVariable && (isInProse || readsAsProse(phrase))) return undefined
  return secretText(phrase, start, name, isVariable)
}

const isInSection = (text: string, at: number) => SECTION.test(text.slice(Math.max(0, at - 500), at))

/** The secret that starts at `at`, if there is one. From `limit` on, other names take over. */
export function secretAt(text: string, at: number, name: Name, limit: number): Span | undefined {
  const isVariable = at === name.end + 1 && text[name.end] === "=" && VARIABLE_OR_PROPERTY.test(name.name)
  const quoted = matchAt(QUOTED, text, at)
  if (quoted) {
    const value = quoted[2] ?? quoted[3] ?? quoted[4] ?? quoted[5] ?? ""
    return secretText(value, at + quoted[0].length - (quoted[1]?.length ?? 1) - value.length, name, isVariable)
  }
  // A quote that never closes: the line was cut short.
  const start = afterOpeningQuote(text, at)
  if (start > at && text[start] === text[start - 1]) return undefined
  const word = matchAt(BARE, text, start)?.[0] ?? ""
  if (
    start < limit &&
    start + word.length > limit &&
    !secretText(withoutClosers(text.slice(start, limit)), start, name, isVariable)
  )
    return undefined
  if (/^[\w+/=.~%:-]{200}$/.test(word)) {
    const span = secretText(word, start, name)
    return span && { ...span, end: span.end + (matchAt(LONG_TAIL, text, span.end)?.[0].length ?? 0) }
  }
  const phrase = phraseAt(text, start, name, isVariable)
  if (phrase) return phrase
  // A quote that opens inside the word: the value is within, as in `Some("V")` or `["V"]`.
  if (word.length < 4 || /^[\w.]*[([{]+["'`]/.test(word)) return undefined
  if (matchAt(OR_NOTHING, text, start + word.length)) return undefined
  const endsLine = !/[,;]$/.test(word) && matchAt(AT_LINE_END, text, start + word.length) !== null
  // To the end of its line, a variable's value is text and no code.
  if (isVariable && endsLine && !/;\w+=|^[\w.]+[([].*[)\]]$/.test(word)) return secretText(word, start, name, true)
  const value = withoutClosers(word)
  const span = secretText(value, start, name, isVariable)
  // Plain words must fill their place: up to the end of the line, the next option or the next setting.
  const fills = (endsLine && value === word) || isVariable || matchAt(BEFORE_SETTING, text, start + value.length)
  const isName = /^[a-z_]\w*(?:[A-Z]|_[a-z])|[^\w-]/.test(value) || (text.endsWith(" = ", at) && !isInSection(text, at))
  if (!span || (isCode(value) && (isName || !fills))) return undefined
  if (looksSecret(value, name.kind)) return span
  // `password = plum` names a variable, unless it stands in a section of an INI file.
  return fills && !value.endsWith("*") && !(isName && /^[a-z]{1,9}$/.test(value)) ? span : undefined
}
