// Which variables hold a secret, and which part of the value it is.
import type { Assignment } from "./dotenv.ts"
import { kindOfName, snakeCase } from "./names.ts"
import { looksRandom } from "./randomness.ts"
import { isLocation, isPath, isPlaceholder, readsAsName, URL_START } from "./shapes.ts"
import { urlPasswordsIn } from "./url-passwords.ts"

/** Holds either a credential or a short setting, such as `oauth2` or the name of a cookie. */
const HEADER_NAME = /(?:^|_)(?:o?auth|authorization|cookie|bearer|session|access|refresh|secret_id)$/
const PUBLIC_NAME =
  /(?:^|_)(?:public|publishable|site_key)(?:_|$)|(?:^|_)(?:id|uuid|sha\d*|commit|rev|revision|version|digest|checksum|fingerprint|branch|ref|tag|hostname|host|name|bucket|model|arn|path|dir|pwd|oldpwd|instance)$|^npm_(?:package|lifecycle)_/

const SHORTEST_UNNAMED = 10
const SHORTEST_HEADER = 12
const SHORTEST_LINE = 8

function isGenerated(value: string): boolean {
  const isOneWord = value.length >= SHORTEST_UNNAMED && /^[^\s:;,=]+=*$/.test(value)
  return isOneWord && !readsAsName(value) && !isLocation(value)
}

function decoded(part: string): string {
  return new URLSearchParams(`part=${part.replace(/[+&]/g, encodeURIComponent)}`).get("part") ?? part
}

/** Settings inside a value, as in a query, `Server=db;Password=...`, Java's options or JSON. */
function innerSecrets(value: string): Assignment[] {
  const settings = [...value.matchAll(/(?:^|[?&;, "])([\w.-]{1,40})(?:=|": ?")([^&;,\s"]+)/g)]
  return settings.flatMap(([, name = "", inner = ""]) => (kindOfName(name) && !isPath(inner) ? [[name, inner]] : []))
}

/** The host and the names in a URL are worth reading, so only its credentials are secret. */
function urlSecrets(url: string): string[] {
  const passwords = urlPasswordsIn(url).flatMap(({ password }) => [password, decoded(password)])
  const unescaped = /^[^@]*?\/\/[^:/@]*:(?!\d+\/)([^@]+)@/.exec(url)?.[1] ?? ""
  const tokens = url.split(/[/:@?&=#]/).filter((part) => part.length >= 16 && isGenerated(part))
  return [...passwords, ...(passwords.length ? [] : [unescaped]), ...tokens]
}

/** Output may put something before each line, so lines are looked for one by one. */
function linesOf(value: string): string[] {
  const lines = value.split(/\r?\n|\\n/).map((line) => line.trim())
  if (lines.length === 1) return lines
  const long = lines.filter((line) => line.length >= SHORTEST_LINE && !line.includes("-----"))
  return long.length || value.includes("\n") ? long : [value]
}

function candidatesOf(name: string, value: string): string[] {
  const [, fallback] = /^\$\{\w+:?[-=]([^$]+)\}$/.exec(value) ?? []
  if (fallback) return candidatesOf(name, fallback)
  if (URL_START.test(value) || urlPasswordsIn(value).length) return urlSecrets(value)
  if (HEADER_NAME.test(snakeCase(name))) {
    return value.length >= SHORTEST_HEADER && !isPath(value) ? [value.replace(/^(?:Bearer|Basic) /, "")] : []
  }
  if (kindOfName(name)) return isPath(value) ? [] : linesOf(value)
  return isGenerated(value) && !PUBLIC_NAME.test(snakeCase(name)) ? [value] : []
}

/** Each secret in a variable's value, with the name that it stands beside. */
export function secretsOf([name, value]: Assignment): Assignment[] {
  const own = candidatesOf(name, value).map((secret): Assignment => [name, secret])
  return [...own, ...innerSecrets(value)].filter(
    ([name, secret]) => secret.length > 2 && !isPlaceholder(secret) && secret !== name.toLowerCase(),
  )
}

/** A local service's password is often just the name of its user or database. */
export function isPlainName([name, value]: Assignment): boolean {
  return /(?:^|_)(?:user|username|db|database|name)$/.test(snakeCase(name)) && !kindOfName(name) && !looksRandom(value)
}
