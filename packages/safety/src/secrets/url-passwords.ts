// Passwords that are known by their place in an address.
import type { KnownWords } from "./known-words.ts"
import { isPlaceholder, isTextbook, looksSecret } from "./shapes.ts"
import { matchAt, positionsOf, type Span } from "./span.ts"

const PGPASS = /:5432:[\w*-]{1,63}:([\w*.@-]{1,63}):([^\s"'\\]{1,200})/dy
/** Each is tried where its landmark stands, and captures the user and the password. */
const FORMS: [landmark: string, form: RegExp][] = [
  // The password runs to the last `@` before the path. Digits and then a delimiter are a port.
  ["://", /:\/\/([^\s:/"'`<>[?#]{0,128}):(?!\d{1,5}[?#,;|])([^\s/"'`<>]{1,256})@[\w[${%<]/dy],
  // The same with a slash in it, which people forget to escape. It must then look like a secret.
  [
    "://",
    /:\/\/([\w.%+-]{0,128}):(?!\d{2,5}\/|[${<])(?=[^\s@]{0,128}\/)([^\s"'`<>]{1,128}?)(?<!\/)@[\w-]{1,63}(?![^\s/"']{0,128}@)/dy,
  ],
  // A token in the user's place.
  ["://", /:\/\/()((?=[\w-]{0,40}\d)[A-Za-z\d]{32,128})@(?![\w.-]{0,60}sentry)/dy],
  // Go's MySQL driver, Oracle's JDBC driver, and a line of `.pgpass`.
  ["@tcp(", /(?<=([\w.-]{1,80}):([^\s:"'`]{1,200}))@/dy],
  ["jdbc:oracle:", /jdbc:oracle:\w{1,8}:(\w{1,80})\/([^\s"'`]{1,200})@/dy],
  [":5432:", PGPASS],
]

export function urlPasswordsIn(text: string): (Span & { user: string; password: string })[] {
  const forms = text.includes("@") ? FORMS : FORMS.filter(([, form]) => form === PGPASS)
  return forms.flatMap(([landmark, form]) =>
    positionsOf(landmark, text).flatMap((at) => {
      const match = matchAt(form, text, at)
      const [, user = "", password] = match ?? []
      const [start = 0, end = 0] = match?.indices?.[2] ?? []
      const isPassword = password?.includes("/") ? looksSecret(password.replaceAll("/", ""), "password") : password
      return password && isPassword && !isPlaceholder(password)
        ? { start, end, name: "url-password", user, password }
        : []
    }),
  )
}

/** As the tests of URL parsers have it: `p%40ssword`. */
const SPELLS_PASSWORD = /^pa?(?:%\w\w|\W)s?s(?:word)?$|\\u[\dA-F]{4}/

/** Leaves out those of manuals and local defaults, such as `user:pass`, unless the project really uses them. */
export function findUrlPasswords(text: string, words: KnownWords): Span[] {
  return urlPasswordsIn(text).flatMap((found) => {
    if (found.password !== found.user && !isTextbook(found.password) && !SPELLS_PASSWORD.test(found.password))
      return found
    const name = words.nameOf(found.password)
    return name ? { ...found, name } : []
  })
}
