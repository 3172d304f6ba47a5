// Without quotes, what follows a name may as well be source code.
import { looksRandom, randomness } from "../randomness.ts"
import { isScrambled } from "../shapes.ts"

/** A name with its members, and whatever follows them. */
const REFERENCE = /^[!&*@$:({[+-]*([A-Za-z_$][\w$]*(?:(?:[?!]?\.|::|->)#?[A-Za-z_$][\w$]*)*)(.*)/

/** `$gOPN(O)`, `dbGetU32(` and `aTC[i].`, whose short names look random. */
const CALL_OR_INDEX = /^\$?[A-Za-z]+\(\w{0,3}\)$|^[a-z]{2,}\d?(?:[A-Z][a-z]{2,})+\w{0,3}\(|^\w+\[\w+\]\./

/** A variable, a member, a type, a call or an expression. */
export function isCode(value: string): boolean {
  // A comment, or a name in snake case.
  if (/^\/\*|^[a-z.]*_[a-z_.]*$|^[A-Z]*_[A-Z_]*$/.test(value)) return true
  if (CALL_OR_INDEX.test(value)) return true
  // `@#%^` are common in generated passwords, and rare in code that is written without spaces.
  if (/\w[@#%^]|\w!\w|[@#%^]\w*[A-Z]\d/.test(value)) return value.length > 100 && /[(){};]/.test(value)
  if (/[()[\]{},;<>?]/.test(value)) {
    // Minified code looks as random, but its brackets match, and its runs of letters and digits are short or words.
    const runs = value.match(/[A-Za-z\d]+/g) ?? []
    const isMixed = runs.some(
      (run) => /\d[A-Za-z]|[a-z][A-Z]{2}|[A-Z]{2}[a-z]|[a-z]\d*[A-Z]\d/.test(run) && !/[a-z]{5}|^0x/.test(run),
    )
    const mayBeCode = value.split(/[([{]/).length === value.split(/[)\]}]/).length || /[.=,]|[({[]$/.test(value)
    return !isScrambled(value) || value.length > 64 || /=>|[=!]==./.test(value) || (!isMixed && mayBeCode)
  }
  if (/&&|\|\||[=!]==./.test(value)) return true
  const [, path = "", rest = ""] = REFERENCE.exec(value) ?? []
  if (rest || !path) return false
  if (/[a-zA-Z\d](?:Key|Token|Secret)$|^(?:[A-Z][a-z]{2,}\d*){6}/.test(path)) return true
  if (looksRandom(path) || (/\d[a-zA-Z]/.test(path) && randomness(path) > 0))
    return /^\w{1,3}\.[a-z]\w{0,20}$/i.test(value)
  // Digits at the end, or in a letter's place, make a password of a name: `Winter24`, `W1nter`, `plum7tree`.
  return (
    /[.:>](?!.*[a-z]\d{4}$)/.test(path) ||
    !/\d\d$|[A-Za-z][013][a-z]|^[a-z]+\d*[a-z]*$|^[A-Z][a-z]{3,}\d[a-z]*$|\d{4}/.test(path)
  )
}
