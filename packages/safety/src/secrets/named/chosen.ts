// A password that reads as words gives nothing away by its look. So this asks the opposite: whether the name plainly
// holds a password, and whether the words are any that code, forms and settings put beside such a name.
import { snakeCase, words } from "../names.ts"
import { isNoSecret, SPEAKS_OF_SECRETS } from "../shapes.ts"

/** A bare `secret` or `pass` too often names a resource or a step, unless it is a variable. */
const HOLDS_PASSWORD =
  /(?:passwor[dt]|passwd|passphrase|mnemonic|psk|[a-z]{2}(?:pass|pwd?)|masterauth|pwd|(?:^|_)pin|[a-z]_(?:pass|pwd?|secret)|(?:encryption|signing|secret|master)_key)_?\d?$/
/** With one of these, the name is that of a switch, a message or a resource. */
const ABOUT = words(`show hide forgot reset change update set get ask prompt enter confirm check require use has is no
  invalid wrong missing empty weak error err label title msg type existing first second self this
  shadow must should bypass compass using all any band low high`)
/** As in `proxy_pass` and `tls_secret`, but not `proxy_password`. */
const RESOURCE = words("tls pull render proxy fastcgi uwsgi grpc")
const ABOUT_PASSWORD = new RegExp(`(?:^|_)(?:${ABOUT}_|${RESOURCE}_(?!.*passw))`)
/** Types, states, defaults, stand-ins, the small words of a sentence, and "password" in other languages. */
const USUAL = words(`str string text bytes buffer bool boolean number integer object array list map varchar char binary
  option optional field form control schema class type input value values data result response answer entry param params
  args config settings options env environ var variable name user username email login account hash hashed sha md none
  null nullable empty blank hidden secure plain plaintext cleartext sensitive random auto default always never unknown
  prompt stdin compat files system manual inherit bcrypt argon scrypt pbkdf admin root guest postgres postgresql mysql
  mariadb redis mongo mongodb rabbitmq minioadmin elastic test testing fake mock dummy sample example foo bar foobar
  hello invalid wrong incorrect valid short long weak strong new old current same other another something anything
  whatever error failure success required missing expired changed pending encoding correct development production local
  generate automatic lambda typeof void await function latin ascii lock icon citext
  the a an is are be was of to for in or and not no must your you with if
  from at this that it will can mot senha contrase kennwort wachtwoord parola`)
/** Also a term such as `deprecated` or `validation`. */
const USUAL_WORD = new RegExp(`^${USUAL}$|^[a-z]{4,}(?:[^e]ed|[st]ions?|[ai]ble|ive)$`)

/** With a capital, it is a label or a type, unless the name is one that only settings have. */
const LABEL = /^\p{Lu}(?:\p{Ll}+!?|[A-Z]+|.* \p{Ll}.*|\S* \p{L}\S*)$/u
const SERVICE = /^(?:db|database|mysql|postgres|redis|mongo|smtp|admin|root)_/

/** How the subject of a commit or a line of a changelog starts, and words that only join the parts of a sentence. */
const CHANGE = words(`fix add remove drop update upgrade bump allow support use handle improve avoid prevent ensure make
  reject accept check validate require trim strip escape encode hash store rotate rename move replace enforce increase
  raise reduce disable enable show hide mask redact skip stop keep return throw refactor deprecate migrate switch`)
const JOINING = words(`before after when while until unless than then into onto without instead because should cannot
  does were been have which only also now via per on by as`)
const PROSE = new RegExp(`^${CHANGE}(?:e?[sd])? | ${JOINING} | #\\d| [A-Z]{2,}-\\d`, "i")
/** A recovery phrase has twelve words or more, and they may be any. */
export const readsAsProse = (phrase: string) => PROSE.test(phrase) && phrase.split(" ").length < 12

/** `isVariable`: it stands in `NAME=value`, where nothing is a label or the name of something else. */
export function isChosenPassword(name: string, value: string, isVariable: boolean): boolean {
  if (value.length > 200 || !/^[\p{L}\d][\p{L}\d_ .'!?@#$%^&*-]{3,}$/u.test(value)) return false
  const snake = snakeCase(name)
  if (!(isVariable || HOLDS_PASSWORD.test(snake)) || ABOUT_PASSWORD.test(snake) || isNoSecret(value)) return false
  if (snake.endsWith("pin")) return /^\d+$/.test(value)
  if (/^\d+$/.test(value)) return value.length >= 6
  // Too short to tell, a quantity, a constant, or a sentence.
  if (/^(?:[^\d!]{0,5}|[\d.]+[ -]?\w{0,5}|[A-Z]*_[A-Z_]+|.*\.)$|\.\./.test(value)) return false
  if (/(.)\1{4}/.test(value)) return false
  const parts = snakeCase(value).match(/[a-z]+/g) ?? []
  if (snake.includes(parts.join("_") || value)) return false
  const usual = parts.filter((word) => USUAL_WORD.test(word)).length
  if (isVariable) return usual === 0 || usual < parts.filter((word) => !snake.includes(word)).length
  // A label in a script that has no capitals, as in a file of translations.
  if (/^[\p{Lo}\p{Lm} ]+$/u.test(value)) return false
  if (usual > (parts.length > 2 && !value.includes(" ") ? 1 : 0) || (LABEL.test(value) && !SERVICE.test(snake)))
    return false
  if (/\d!|\d{4}|^(?:super|very|top)_?[a-z]/i.test(value)) return true
  // The name of a resource, such as `shop-hooks`.
  if (snake.endsWith("secret") && /^[a-z]+-[a-z-]+$/.test(value)) return false
  return !SPEAKS_OF_SECRETS.test(value) || /^my\w{12}|^[a-z]{9,}$/.test(value)
}
