// Needs to know no layout: it takes what could be nothing but a secret, wherever it stands in a name's reach.
// The looser a value's tie to the name, the more is asked of its look.
import { namesNoSecret } from "../names.ts"
import { randomness } from "../randomness.ts"
import { isNoSecret, isScrambled, looksSecret } from "../shapes.ts"
import { characterTest, matchAt, type Span } from "../span.ts"
import { isCode } from "./code.ts"
import { labelsNoSecret, type Tie, tieOf } from "./ties.ts"
import type { Name } from "./value.ts"

/** In characters, from the name and then from each secret that is found. */
const REACH = 240
const SHORTEST = 8
const LONGEST = 8192
const isWordCharacter = characterTest(/[^\0- "'`\\]/)
/** Most names and words have none of these, and are passed over at one look. */
const UNUSUAL = /\d|[!@#%^&*]|[a-z][A-Z][a-z]?(?:[A-Z]|$)|[A-Z]{2}[a-z]{1,7}(?:[A-Z]|$)|[A-Z]{12}|-[a-z]+-/
/** Each part of a word such as `user:V`, `a=V;b=c` or `<x>V</x>`. */
const PART = /(?:[\w+/!@#$%^*~.?-]|&(?![\w;]{1,40}[=;])){8,}(?:=+(?![^,;&)<\]}]))?/g
const PART_OF_URL = /(?<=[/=])[\w-]{16,}/g
const HAS_PARTS = /&quot;|[;&,][\w-]{2,}=|<\/|^[a-z\d]*[|,]|[|,].*[|,]|^#\w+\./
const MINIFIED = /[(){}].*[(){}].*[(){}]/
const IS_LABEL_OR_CALL = /\\?["']?(?: ?\(| {0,20}[:=])/y
const ENDS_LINE = /[\\"'`,;)\]}│| ]{0,80}(?:$|[\r\n]|\\[nr]|<\/)/y

/** A name that only starts with the telling word, such as `token.FLOAT`, has no reach. */
const REACHES = /(?:secret|key|token|auth\w*|cred\w*|cookie|headers|hook|url|code|sess\w*id|salt|password)s?[_\d]*$/i
const GOES_ON_AS_CODE = /[+*!?;}]|&&|\)[^:\s]|(?<=, ["']\w{1,40})["']\)|,(?:\s(?!["'])|[\w$]{1,20}[,:=)])| ?!?==/y
/** In a login, the password follows the user's name. */
const AFTER_USER = /(?<=\w:|\w ?\/ ?|["'], ?["'])/y

/** A person's handle, a member, a file, a constant or a resource. */
const NAME = /^@[A-Za-z]+\d*$|^[\w/]*\.[A-Za-z]\w*$|Key$|^[A-Z\d]+[_-]|^[a-z]+(?:[_-][a-z\d]{1,8})+$(?<!-\d\d)/
/** A hash, a UUID, or an id with a prefix. */
const ID = /^[\da-f-]+$|^[\dA-F-]+$|^[a-z]{2,}[_-][a-z\d_.-]+$|^[a-z]{2,5}_|^[a-z]+\//
/** More than the digit in a version, a type or a file's name. */
const CHOSEN =
  /^(?=.*[a-z])(?!\d+-|!|[a-z]+-\d+$|.*(?:[./=]|Key|Token|Secret)).*(?:\d\D*\d|[a-z]{3}\d[a-z]{3})|^[A-Z][a-z]+\d!$/
const DIGIT_AND_SYMBOL = /\d.*[!#*]|[!@#*].*\d/

function fits(value: string, tie: Tie, mayBeChosen: boolean): boolean {
  const bits = randomness(value.slice(0, REACH))
  if (NAME.test(value) && bits < 30) return false
  if (
    mayBeChosen &&
    CHOSEN.test(value) &&
    !/^[\da-f-]+$/.test(value) &&
    (tie === "close" || DIGIT_AND_SYMBOL.test(value))
  )
    return !isNoSecret(value) && looksSecret(value, "password")
  return value.length >= 10 && looksSecret(value, "key") && (tie === "close" || (bits >= 16 && !ID.test(value)))
}

/** Could be nothing but a secret, with no name of its own. */
export const isUnmistakable = (value: string) =>
  value.length < REACH && !value.includes(" ") && fits(value, "far", true)

type Candidate = { value: string; start: number }

/** The word as a whole if it is strewn with symbols, or else its parts. */
function candidatesIn(text: string, start: number, end: number): Candidate[] {
  const word = text.slice(start, end)
  if (!UNUSUAL.test(word.slice(0, REACH))) return []
  const whole = word.replace(/^[\w.-]{3,}[=:]|[,;]$/g, "")
  if (/[\s"']/.test(text.charAt(start - 1)) && isScrambled(whole) && !HAS_PARTS.test(whole) && !isCode(whole))
    return [{ value: whole, start: start + word.lastIndexOf(whole) }]
  if (MINIFIED.test(word.slice(0, REACH))) return []
  return [...word.matchAll(word.includes("://") ? PART_OF_URL : PART)]
    .map(({ 0: part, index }) => ({ value: part.replace(/\.$/, ""), start: start + index }))
    .filter(({ value, start }) => UNUSUAL.test(value) && !matchAt(IS_LABEL_OR_CALL, text, start + value.length))
}

/** The words that may be secrets. `reach.end` may grow meanwhile, and no text past `reach.limit` is read. */
function* candidates(text: string, from: number, reach: { end: number; limit: number }): Generator<Candidate> {
  for (let at = from; at < Math.min(reach.end, reach.limit); at++) {
    // The letter of an escape, however many backslashes it has.
    if (text[at] === "\\") continue
    const start = text[at - 1] === "\\" ? ++at : at
    while (at - start < LONGEST && at < reach.limit && isWordCharacter(text, at)) at++
    if (at - start >= SHORTEST) yield* candidatesIn(text, start, at)
  }
}

/** The secrets after `name`, besides its `own`. From `limit` on, the next name takes over. */
export function secretsNearby(text: string, { name, kind, end }: Name, own: Span | undefined, limit: number): Span[] {
  const spans: Span[] = []
  const reaches = kind === "password" ? name !== "pass" : kind === "key" && REACHES.test(name)
  if (!reaches || matchAt(GOES_ON_AS_CODE, text, end)) return spans
  let last = own?.end ?? end
  /** The gap before the first secret, which the ones after it share. */
  let lead = own && text.slice(end, own.start)
  const reach = { end: last + REACH, limit }
  for (const { value, start } of candidates(text, last, reach)) {
    if (start >= reach.end) break
    const endsLine = matchAt(ENDS_LINE, text, start + value.length) !== null
    const tie = tieOf(name, (lead ?? "") + text.slice(last, start), endsLine)
    if (!tie || name.includes(value) || (kind === "key" && value.startsWith(name))) continue
    const isLogin = /(?:auth|credentials?)$/i.test(name) && matchAt(AFTER_USER, text, start) !== null
    const isPassphrase = tie === "close" && endsLine && /password$/i.test(name) && /^[a-z]+(?:-[a-z]+){2,}$/.test(value)
    // Keys and tokens are generated, and a type that is named for one has digits too.
    const mayBeChosen = isLogin || (kind === "password" && !/(?:key|token|pin)$/i.test(name))
    if (!(isPassphrase ? looksSecret(value, "password") : fits(value, tie, mayBeChosen))) continue
    lead ??= text.slice(end, start)
    last = start + value.length
    reach.end = last + REACH
    spans.push({ start, end: last, name })
  }
  return spans
}

/** `V is your API key`, `use V as the password`, and `"V" # admin password`. */
const LEADS_TO_NAME = /(?: (?:[ia]s|was) (?:the|your|my|our|its|an?)|(["'`][,;)]*)? +(#|\/\/|<-+)) (?:[\w'-]+ ){0,3}$/
const LAST_WORD = /(?:^|[\s"'`])([^\s"'`]{8,})["'`]?$/
/** In "the password hash" or "the token for paging", the name is not what the value is. */
const ENDS_PHRASE = /$|[\r\n.,;!)"]|\\n| (?:for|of|to|and|when|in|on|from) /y

/** The secret that a sentence or a comment names after giving it. */
export function secretBefore(text: string, { name, kind, start, end }: Name): Span[] {
  if (kind === "id" || text[start - 1] !== " " || !matchAt(ENDS_PHRASE, text, end)) return []
  const lead = LEADS_TO_NAME.exec(text.slice(Math.max(0, start - 48), start))
  const label = name.replace(/\.$/, "")
  if (!lead || namesNoSecret(lead[0] + label)) return []
  const leadStart = start - lead[0].length
  const from = Math.max(0, leadStart - REACH)
  const before = text.slice(from, leadStart)
  const { 1: value = "" } = LAST_WORD.exec(before) ?? []
  const at = before.lastIndexOf(value)
  const isComment = lead[2] !== undefined
  const isText = lead[1] !== undefined || !isCode(value)
  const isSecret =
    isText &&
    !labelsNoSecret(before.slice(0, at)) &&
    fits(value, isComment && kind !== "password" ? "far" : "close", /pass|pw/i.test(name))
  return isSecret ? [{ start: from + at, end: from + at + value.length, name: label }] : []
}

/** For an output that its command says holds secrets. Only a vault's long hex numbers are keys rather than hashes. */
export function secretsAnywhere(text: string, name: string, holds: "passwords" | "keys" | "logins"): Span[] {
  const isSecret = ({ value, start }: Candidate) =>
    !labelsNoSecret(text.slice(Math.max(0, start - 64), start)) &&
    (fits(value, holds === "passwords" ? "close" : "far", true) || (holds === "keys" && /^[\da-f]{32,}$/.test(value)))
  return [...candidates(text, 0, { end: text.length, limit: text.length })]
    .filter(isSecret)
    .map(({ value, start }) => ({ start, end: start + value.length, name }))
}
