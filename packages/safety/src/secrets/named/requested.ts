// A command may say that what it prints is secret: `printenv DB_PASSWORD`, `vault kv get shop`, `cat .pgpass`.
import type { Invocation } from "../../policy/index.ts"
import { HOLDS_LOGINS, kindOfName, type NameKind } from "../names.ts"
import { isSpared, type SecretSettings } from "../settings.ts"
import type { Span } from "../span.ts"
import { kindOfTitle } from "./columns.ts"
import { secretsAnywhere } from "./nearby.ts"
import { secretText } from "./value.ts"

/** Each captures a value that is the command's own. */
const PLACES = {
  wholeOutput: /^["']?([^\s"']{6,})["']?\s*$/dg,
  wholeLine: /^["']?([^\s"']{6,})["']?\r?$/dgm,
  /** Also `host:user:V` and `"user" "V"`. */
  lastField: /^(?:\S+(?: \S+)?:|\S+ (?="))?"?([^\s"':]{6,})"?\r?$/dgm,
}

/** With no `place`, the whole output is in the name's reach. */
type Request = { name: string; kind: NameKind; place?: RegExp }

const LONGEST_OUTPUT = 64_000
const MAX_REQUESTS = 10
const READS_VAULT =
  /\b(?:get-secret-value|with-decryption|(?:vault|bao) (?:kv get|read)|keyvault secret show|secrets versions access|get secrets? .{0,200}-o|sops (?:-d|--decrypt|decrypt))/
const SELECT = /^\s*select ([\w\s,.*"]{1,400}?) from ([\w."]+)/i
/** Programs, files and settings that hold passwords and little else. */
const PASSWORD_STORE = /^(?:(?:go|pg|require)?pass|sasl_passwd|userlist)$/
const LAST_NAME = /([\w-]{1,100})(?:\.txt)?["'}\]]*$/
/** `NAME=value`, which is judged by its own name. */
const SETTING = /^(?:[A-Z\d_]{2,}|[a-z_.-]{3,})=[^=]/
/** These take names of things, and print ids or matches. */
const NEVER_ASK = new Set(["git", "grep", "rg", "find", "ls", "cd"])

function requestsFor(word: string, printsVariables: boolean): Request[] {
  // `NAME=word` gives a value, and asks for none.
  const name = /^\w+=\w/.test(word) ? undefined : LAST_NAME.exec(word.slice(-120))?.[1]
  if (!name) return []
  if (PASSWORD_STORE.test(name)) return [{ name, kind: "password", place: PLACES.lastField }]
  const kind = kindOfName(name)
  return kind ? [{ name, kind, place: printsVariables ? PLACES.wholeLine : PLACES.wholeOutput }] : []
}

/** The likeliest to name the secret comes first. */
function requestsOf(invocations: readonly Invocation[]): Request[] {
  // As in `grep NAME file | cut -d= -f2`.
  const cutsNameOff = invocations.some(({ program }) => program === "cut")
  const asking = invocations.filter(({ program }) => !NEVER_ASK.has(program) || (cutsNameOff && program === "grep"))
  const printsVariables = asking.some(({ program }) => program === "printenv")
  const words = asking.flatMap(({ program, argv }) => (PASSWORD_STORE.test(program) ? argv : argv.slice(1)))
  const requests = [...new Set(words.reverse())]
    .flatMap((word) => requestsFor(word, printsVariables))
    .slice(0, MAX_REQUESTS)
  if (asking.some(({ argv }) => READS_VAULT.test(argv.join(" ")))) requests.push({ name: "secret", kind: "key" })
  // A client may print no heading.
  const [, columns = "", table = ""] = words.map((word) => SELECT.exec(word)).find(Boolean) ?? []
  const column = columns.match(/\w+/g)?.find((title) => kindOfTitle(title) === "password")
  if (column) requests.push({ name: column, kind: "password" })
  else if (columns === "*" && HOLDS_LOGINS.test(table)) requests.push({ name: table, kind: "id" })
  return requests
}

export function findRequested(output: string, invocations: readonly Invocation[], settings: SecretSettings): Span[] {
  if (!settings.mask_secrets || output.length > LONGEST_OUTPUT) return []
  const requests = requestsOf(invocations)
  if (requests.some(({ name }) => isSpared(name, settings))) return []
  return requests.flatMap(({ name, kind, place }) => {
    if (!place)
      return secretsAnywhere(output, name, kind === "password" ? "passwords" : kind === "key" ? "keys" : "logins")
    return [...output.matchAll(place)].flatMap(({ 1: value = "", indices }) => {
      const [start = 0, end = 0] = indices?.[1] ?? []
      const isOwn = !SETTING.test(value) && secretText(value, start, { name, kind })
      return isOwn ? { start, end, name } : []
    })
  })
}
