// What a value looks like, apart from its name and its surroundings.
import { MASK_WORD } from "./mask-text.ts"
import type { NameKind } from "./names.ts"
import { looksRandom, randomness } from "./randomness.ts"

const TEMPLATE =
  /^(?:\$\(.*|\$[A-Z_][A-Z\d_]*|\$[a-z_]+\d?|%%?[A-Za-z_]+%%?|%s|%\(\w+\)s|<.*>|\[(?:masked:.*|[\w -]*)\]|#?\{[\w .:!$[\]'()-]*\}|[*.x#_…-]+)$|\$\{\w|\{\{[ .\w]|^@Microsoft\.KeyVault\(/
const STAND_IN =
  /^(?:true|false|yes|no|on|off|null|none|nil|undefined|empty|unset|todo|tbd|n\/a|dummy|example|placeholder|redacted)$/i
const INSTRUCTION =
  /^(?:your|insert|enter|put|paste|replace|change|generate)[-_ ](?!.*\d{3})|^(?:change|replace)(?:me|it|this)$|[-_ ]here$|^your[a-z]*(?:key|secret|token|password|here)$/i

/** Stands where a secret is yet to go. */
export const isPlaceholder = (value: string) =>
  TEMPLATE.test(value) ||
  STAND_IN.test(value) ||
  INSTRUCTION.test(value) ||
  /x{8}|X{8}|\dxxx$|(?:\.\.\.|…)$|EXAMPLE|1234567890abcdef$|^0?1234567890?abcdef|[a-z]\d*0{8}$/.test(value)

const PATH_START = /^(?:(?:~|\.{1,2}|unix:|file:)?\/|[A-Za-z]:[\\/])/
export const URL_START = /^[a-z][\w+.:-]{0,30}:\/\//i
/** A host, a file or an email address, perhaps with a port or a route. */
const DOTTED_NAME =
  /^(?:localhost|[A-Za-z_@/.-]+\.[a-z]{2,6}|[\w@/.-]+\.(?:com|net|org|io|dev|app|cloud|local|internal|[cm]?[jt]sx?|py|go|png|jpg|svg|pdf|zip|gz|ya?ml|log|html|css))(?::\d+)?(?:\/[\w/.-]*)?$/

/** As in `projects/12/secrets/db`. */
const ROUTE = /^[a-z][\w.-]*(?:\/[a-z\d_.-]+){2,}$/

export function isPath(value: string): boolean {
  const isBase64 = /^[A-Za-z\d+/]{20,}=*$/.test(value) && looksRandom(value)
  const isKeyFile = /^[\w/.-]+\.(?:pem|key|json|p12|p8|crt|txt)$/.test(value)
  return isKeyFile || (PATH_START.test(value) && !isBase64 && !/[!#%^&*?]/.test(value))
}

/** Says where something is. */
export const isLocation = (value: string) =>
  URL_START.test(value) || DOTTED_NAME.test(value) || isPath(value) || (ROUTE.test(value) && !looksRandom(value))

/** The passwords of manuals, tests and local defaults. */
const TEXTBOOK =
  /^(?:(?:blah|foo|bar|baz|salt)+|deadbeef\w{0,8}|(?:my|the|db|some|user|test|new|old|wrong|bad|fake|dummy|example|sample)?[-_]?(?:pass|passwd|password|pwd?|secret|token|key|salt|test|foo|bar|abc|xyz)[-_]?(?:\d|12|123|1234|12345|456)?|p|b|123|world|tiger|123456\d{0,4})$/i
export const isTextbook = (value: string) => TEXTBOOK.test(value)

export const SPEAKS_OF_SECRETS = /pass|pwd|secret|token|(?<!on|ur|c|his)key(?!b)|auth|cred|cert/i
/** Too long for a word, and too many words for the name of a thing. */
const isPassphrase = (value: string) =>
  /^(?:[A-Za-z]{3,}(?:[ .-][a-z]{3,}){2,}|[A-Z][a-z]+(?:-[A-Z][a-z]+){2,}|[a-z]+)$/.test(value) &&
  value.length >= 18 &&
  !SPEAKS_OF_SECRETS.test(value) &&
  !/config|prod|data|tls/.test(value)

/** As in `pbkdf2_sha256` and `secp256k1`. */
const ABBREVIATIONS =
  /^(?:[a-z]{1,8}\d{0,4}(?:[_.:/-]+[a-z]{0,8}\d{0,4})+|[A-Z]{1,8}\d{0,4}(?:[_-][A-Z]{0,12}\d{0,4})+|[A-Za-z]{2,6}\d{1,3}|[a-z]{1,4}\d{1,3}[a-z]{1,2}\d)$/
export const readsAsName = (value: string) =>
  !looksRandom(value) || (value.length < 64 && ABBREVIATIONS.test(value) && randomness(value) < 20)

/** A cipher or a kind of key, which a variable such as `SSH_KEY` may name. */
const ALGORITHM =
  /^(?:id_)?(?:aes|x?chacha|rsa|ecdsa|(?:ed|x|curve)(?=25519)|secp|sha|[hre]s)[-_]?(?:20|128|192|256|384|512|2048|4096|25519)(?:[-_]?(?:gcm|cbc|ctr|poly1305|[kr]1|sk))?$/i

/** Reads as an identifier, a word, a host or a route, so any text may hold it without giving a secret away. */
export function isOrdinary(value: string, kind: NameKind | undefined): boolean {
  if (value.length < 6 || /^[\d.]{1,9}$/.test(value) || isTextbook(value) || ALGORITHM.test(value)) return true
  // As in `auth0UserId` and `user:profile:v2`.
  const name = /:|[a-z\d][A-Z][a-z]/.test(value) ? withoutTerms(value) : value
  if (!/^[\w ./:@,-]+$/.test(value) || !readsAsName(name)) return false
  if (isLocation(value)) return true
  return kind === "password" ? !/[\d@]/.test(name) && !isPassphrase(value) : !/\d{4}/.test(value)
}

/** Digits that are part of a technical term, or that only count, do not make a password of a name. */
const TERM =
  /(?:base\d\d|^b(?:32|64)|sha[-_]?\d+|md5|utf-?8|oauth\d|auth0|i18n|l10n|a11y|ed25519|x509|aes\d+|ec2|k8s|pkcs\d+|pbkdf2|argon2|int8|int\d\d|char\d+|latin1|(?<![a-z])v\d|(?<=[_-]|^value|^hidden|^secure|^string)\d(?![a-z!]))(?!\d)/gi
const withoutTerms = (value: string) => value.replace(TERM, "")

/** Safe to mask in all text. One mistaken type name, or a test's stand-in, would otherwise hide half of the source. */
export function isDistinctive(value: string): boolean {
  if (value.length < 8 || SPEAKS_OF_SECRETS.test(value) || /test|example|abcdef|1234/i.test(value)) return false
  return (
    /[!@#%^&*].*\d|\d.*[!@#%^&*]|\d{4}|.{8}\d\d$/.test(withoutTerms(value)) ||
    (!readsAsName(value) && /^[\w+/=!@#%^*.~-]+$/.test(value))
  )
}

/** Generated, or chosen as a real password is: more than a manual's author would trouble to make up. */
export const isPlainlyReal = (value: string) =>
  isDistinctive(value) && (/\d{4}|\d.*[!@#*]|[!@#*].*\d/.test(value) || looksGenerated(value))

const SHORTEST: Record<NameKind, number> = { password: 6, key: 8, id: 16 }
/** Only this much of a value is judged. */
const SAMPLE = 256
/** A regular expression, a format, an option, a PowerShell command, a version, a size, a time, a pod, an advisory, an error code, a list of checks, an address on a blockchain or an encrypted value. */
const NOTATION =
  /\\[dswux]|^\w+#[a-z]+[A-Z][a-z]+$|\[\^?\w-\w|a-z|A-Z|\{\d+,\d*\}|%[YH][-:]%|\{[a-z_]+[!:]\w+\}|\{\w*\}$|[/:_-]\{\w*\}|(?:^|[^A-Za-z\d]|^[a-z]+)%[sd]\b|^--[a-z]{2}|^(?:Read|Get|New|Convert(?:To|From)|Import)-[A-Z][A-Za-z]+(?: -|$)|^[\^~<>=v]*\d+\.\d+(?:m?s)?\b|^[a-z_]+\|[a-z_]+[|:]|^\d{4}-\d\d-\d\d|-[\da-f]{8,10}-[a-z\d]{5}$|^(?:ENC[[(]|[au]rn:|sha\d+[:-]|\$[a-z]+[A-Z][a-z]+$)|^\d+-(?:byte|bit|digit|char)[a-z]*$|\benv\.[A-Z]|^(?:GHSA|CVE)-|^(?:ERR|ERROR|AUTH)_[A-Z\d_]+$|\*{4}|\.{3}|^0x[\da-fA-F]{40}$|^-?(?:0[xXb]|GPIO)(?:[\da-fA-F]{1,16}|f+)[nuUlL]{0,3}$/
/** How the tokens in the standards and manuals for OAuth, HTTP, Telegram and Azure's emulator start, which their libraries quote. */
const PUBLISHED =
  /^(?:2YotnFZFEj|tGzv3JOkF0|mF_9\.B5f|czZCaGRSa3|h480djs93h|0685bd9184|ad180jjd73|9djdj82h48|kkk9d7dh3k|SlAV32hkKG|45ghiukldj|QWxhZGRpbj|298zf09hf0|dpf43f3p2l|nnch734d00|YWxhZGRpbj|Eby8vdM02x|(?:123456:)?ABC-DEF1234)/

/** Typed for a manual, by running along the keyboard or the alphabet. */
const isMadeUp = (value: string) =>
  /^[a-z\d]{8,20}$/.test(value) &&
  /sdf|asd|kj[a-z]{2,}\d|jk[ls]|jfh|abcdef/.test(value) &&
  value.replace(/[asdfhjkl023489]/g, "").length <= value.length * 0.4 &&
  /[g-z]/.test(value)

/** A UUID, an object's place in a store, code, or a public key. */
const ID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$|^[a-z_-]{3,}[/:]|[^\w+/=.~:%|-]|^M[A-Z]\w{1,4}(?:wEwYH|IjANB)/

/** A person's way to make a password of words: with digits or symbols. */
const looksChosen = (value: string) =>
  /\p{L}/u.test(value) && /\d|\p{L}[!@#$%^&*]+\p{L}|\p{Ll}\p{Lu}\p{Ll}+[!@#]$/u.test(withoutTerms(value))

function looksLikePassword(value: string): boolean {
  if (value.includes(" "))
    return (
      !SPEAKS_OF_SECRETS.test(value) &&
      /[A-Za-z]\d+[A-Za-z!]|[a-z]{3}\d{2}|^[a-z]{4,12}(?: [a-z]{4,12}){3,23}$/.test(value)
    )
  return looksChosen(value) || /^\d{8,}$/.test(value) || isPassphrase(value)
}

/** Chosen, and no name of anything. */
const WORD_DIGITS_SYMBOL = /^[A-Za-z]{3,}(?:\d+[a-z]*[!@#*]+|[!@#*][A-Za-z]*\d+)$/

/** Strewn with symbols, as no name or sentence is. */
export const isScrambled = (value: string) =>
  /^(?=.*[A-Z])(?=.*[a-z])(?=.*[^\w ./:=+-])(?!.*Key(?![a-z])|\w+,\d+L$)(?!.*(?:&&|\)\)|\)return|\?\.\w+\?\?|\b(?:if|catch|for)\())[ -~]{8,100}$/.test(
    value,
  ) && randomness(value) >= 6 + value.length / 4

const CAMEL_CASE =
  /Keys?(?![a-z])|Token|Secret|^(?=.{14}).*(?:[A-Z][a-z]{2,}){2}|^[A-Z\d]{2,5}(?:[A-Z][a-z]{2,}){2}$|^__/
/** Each word has a vowel: `dayOfWeek`. Words this short look random by their letters. */
const SHORT_WORDS = /^[a-z]{2,9}(?:(?=[AEIOU]|[A-Z][a-z]{0,3}[aeiouy])[A-Z][a-z]{1,9}){2,8}$/
const LICENCE_KEY = /^(?=.*\d[A-Z]|.*[A-Z]\d)(?:[A-Z\d]{4,6}-){3,}[A-Z\d]{4,6}$/

function looksGenerated(value: string): boolean {
  if (LICENCE_KEY.test(value)) return true
  if (!/^[\w+/=.~:%|-]+$/.test(value)) return isScrambled(value) && (value.length > 24 || !value.includes(" "))
  // A list of words, or a name with abbreviations in it.
  if (
    /^[A-Z|]+\|$/.test(value) ||
    ((CAMEL_CASE.test(value) || SHORT_WORDS.test(value)) && randomness(value) < 16 + value.length / 2)
  )
    return false
  // Short and all letters, it may be an abbreviation.
  return !readsAsName(value) && (value.length >= 12 || /\d/.test(value) || randomness(value) > 20)
}

/** A stand-in, a notation or a place, whatever else it looks like. */
export const isNoSecret = (value: string) =>
  value.includes(MASK_WORD) ||
  isPlaceholder(value) ||
  isTextbook(value) ||
  NOTATION.test(value) ||
  isLocation(value) ||
  PUBLISHED.test(value) ||
  isMadeUp(value)

/** Whether text beside a name of this kind is the secret itself, and not a word, a reference or a setting. */
export function looksSecret(whole: string, kind: NameKind): boolean {
  if (whole.length < SHORTEST[kind]) return false
  const value = whole.slice(0, SAMPLE)
  const hasLook =
    (kind === "password" ? looksLikePassword(value) : kind === "key" && WORD_DIGITS_SYMBOL.test(value)) ||
    looksGenerated(value)
  return hasLook && !isNoSecret(value) && !(kind === "id" && ID.test(value))
}
