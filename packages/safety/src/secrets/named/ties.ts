// How the text between a name and a later word ties them together, in any layout.
import { namesNoSecret, words } from "../names.ts"
import { LINE_BREAK, LINE_PREFIX } from "./places.ts"

export type Tie = "close" | "far"

const NEW_LINE = new RegExp(`${LINE_BREAK}${LINE_PREFIX}`, "g")
/** The last word, and the sign after it. */
const LABEL = /([A-Za-z][\w.-]{0,60})(?:&quot;|[\s\\"'`\]])*(?:(=>|[:=>])(?:&quot;|[\s\\"'`[])*)?$/
/** Labels that add nothing to the name. */
const ANY_VALUE = new RegExp(
  `^${words(`(?:new|old|current|plain|raw|secure)?_?(?:val|value|text|string)? result data content default is to
  v s str eo[tf] private protected td code span`)}$`,
  "i",
)
/** It holds several things, any of which may be the secret. */
const GROUP = /(?:[^s]s|cookie|auth|webhook|url)$/i
const END_OF_SENTENCE = /[\w)]\.(?: [A-Z]|<)|\}|\);|[Ff]or example/
const OPENS_BLOCK = /^[^\w,;]*[:{[\]]\s*$/
const OTHER_ASSIGNMENT = /\w = [\w.]+\(/
const END_OF_BLOCK = /\}|\n\r?\n|\\n\\n/
/** The line ends with the name, or with a sentence that announces a value. */
const ANNOUNCES = /^[^\w,]*$|^[^=:]*[:.]\s*$|=>|<</

/** Whether `before` ends with a label such as `id:` or `sha256=`. */
export function labelsNoSecret(before: string): boolean {
  const word = LABEL.exec(before)?.[1] ?? ""
  return namesNoSecret(word) && !/^user$/i.test(word)
}

/** `gap` is the text between the two, and `endsLine` says that nothing follows the word. */
export function tieOf(name: string, gap: string, endsLine: boolean): Tie | undefined {
  const [first = "", ...later] = gap.split(NEW_LINE)
  const last = later.pop()
  const [, word = "", sign] = LABEL.exec(last ?? first) ?? []
  const hasLabel = !ANY_VALUE.test(word)
  if ((hasLabel && labelsNoSecret(word)) || gap.endsWith("/commit/")) return undefined
  if (last === undefined) {
    if (END_OF_SENTENCE.test(gap)) return undefined
    // A label makes it another field's value, unless it ends a phrase such as "password of ada:".
    const isOtherField = hasLabel && sign && /[:=][^:=]+[:=]|[,;{>]/.test(gap.replaceAll("&quot;", ""))
    if (isOtherField) return GROUP.test(name) ? "far" : undefined
    return sign || (gap.match(/[A-Za-z]+/g)?.length ?? 0) <= 4 ? "close" : "far"
  }
  // The next record of a list.
  if (/- \w+:/.test(gap)) return undefined
  if (OPENS_BLOCK.test(first) && !END_OF_BLOCK.test(gap) && (sign || !hasLabel))
    return hasLabel && !/[^s]s$/i.test(name) ? "far" : "close"
  const hasTextBetween = /[A-Za-z]{2}/.test(later.join("")) && !/^(?:v|value|result|td)$/i.test(word)
  if (hasLabel || hasTextBetween || OTHER_ASSIGNMENT.test(last) || !endsLine) return undefined
  if (sign || name.startsWith("-") || ANNOUNCES.test(first)) return "close"
  return /[,;=]/.test(first) ? undefined : "far"
}
