// Passwords in commands and SQL. They are found in plain text, since prompts, logs, crontabs and `ps` quote commands.
import { Keywords } from "./keywords.ts"
import { MASK_WORD } from "./mask-text.ts"
import { isPlaceholder, looksSecret } from "./shapes.ts"
import { matchAt, type Span } from "./span.ts"
import { urlPasswordsIn } from "./url-passwords.ts"

const ARGUMENTS = String.raw`\b(?:[^;|&\n"']|"[^"\n]{0,200}"|'[^'\n]{0,200}'|(?<=\\)\n){0,300}?`
const QUOTE = String.raw`(?=\\*["'])`
const USER = String.raw`["']?[^\s:"']{0,80}`
/** A program or an option that reads a secret from its input. */
const ASKS_FOR_PASSWORD = String.raw`(?:-(?:password-stdin|with-token|stdin|askpass|passphrase-fd|passwords-from-stdin)|passwd\b|\bsudo -k?S|\b(?:kinit|login|cryptsetup|secret (?:set|put|create)|secrets (?:create|versions add))(?![\w./-])|\bpass(?:in|out)? (?:insert|stdin)|\s(?:-W|--password|(?<=(?:mysql|mariadb|mongo).{1,200})-p)(?=$|[\n;|&"]| -|(?<=-[pW]) ))`

/** A client takes its statements from its input too, and those are what the user approves. */
const STATEMENT = String.raw`(?:[A-Za-z]{3,8} [\w*]|db\.|FLUSH|flush)`

/** How programs' names start, and what comes right before the password among their arguments. */
const CLIENTS: [programs: string, before: string][] = [
  ["mysql|mariadb", String.raw`\s-p|\spassword `],
  ["sqlcmd|bcp|osql|isql|tsql|sqsh|mssql-cli|mosquitto_", String.raw`\s(?:-P ?|/P )`],
  ["sqlcmd", String.raw`\s-[zZ] ?`],
  ["mysqlsh", String.raw`\s\w+:(?=[^\s/]+@)`],
  [
    "mongo|cqlsh|cypher-shell|beeline|hdbsql|mycli|cbq|couchbase-cli|rabbitmqadmin|surreal|docker login|podman login|az login|oc login|registry login",
    String.raw`\s-p[ =]?`,
  ],
  [
    "redis-cli|valkey-cli|keydb-cli",
    String.raw`\s-a ?|:\/\/(?=[^\s:@]+@)|\s(?:AUTH2?|auth) (?:[\w-]+ (?=[^\s;|&-]))?|\s["']?>(?=\w)(?<=(?:SETUSER|setuser).{1,100})`,
  ],
  ["sshpass", "(?<=sshpass) -p ?"],
  ["vsql|ldap", String.raw`\s-w ?`],
  ["ldappasswd", String.raw`\s-[as] ?`],
  ["htpasswd", String.raw`\s-[a-zA-Z]{0,4}b[a-zA-Z]{0,4} (?:(?<!n\w* )\S{1,200} )?\S{1,80} `],
  ["gsql", String.raw`\s-W ?`],
  ["isql|iusql", String.raw`(?<=sql)(?: -v)? \w\S{0,80} \w\S{0,80} `],
  ["rabbitmqctl", String.raw` (?:add_user|change_password|authenticate_user) \S{1,80} `],
  ["ConvertTo-SecureString", `(?<=String) (?:-String )?${QUOTE}`],
  // Piped into a program that asks for one.
  [
    "echo|printf",
    String.raw`(?<=echo|printf)(?: -\w{1,2}| ["']?%s(?:\\n)?["']?)? (?:["']?\w+:(?=[^|\n]{1,200}\| ?(?:sudo )?chpasswd)|(?!["']?${STATEMENT})(?=(?:"[^"\n]{1,200}"|'[^'\n]{1,200}'|[^\s|]{1,200}) ?\|[^|;&\n]{0,200}?${ASKS_FOR_PASSWORD}))`,
  ],
  ["influx", String.raw`\s-[tp] `],
  ["sqlplus|sqlldr|rman|expdp|impdp", String.raw`[\s=]["']?\w+/(?=[^\s/@]{1,200}(?:[@\s"']|$))`],
  ["db2", String.raw`\s(?:using|USING) `],
  ["smbclient|rpcclient|smbget", String.raw`\s(?:-U ?|--user[ =])["']?[^\s%"']{1,80}%`],
  ["lftp", String.raw`\s-u ?["']?[^\s,"']{1,80},`],
  ["curl|etcdctl", String.raw`\s(?:-u ?|--user[ =])${USER}:`],
]

const SQL = [
  String.raw`(?:\.auth|(?<=changeUser)Password)\([^,()]{1,80}, ?${QUOTE}`,
  String.raw`identified(?<=\b(?:user|grant|role)\s[^;]{1,200})(?: (?:with|via) \w+)? (?:by|as|using)(?: password| values)?[\s(]+`,
  String.raw`password(?: for \S{1,100}| from| null,| @new)?(?: ?[=(] ?|\s+)(?:\w{0,8}\(|[NE])?(?:${QUOTE}|\$\$)`,
]

/** Too broad for output, where names and looks decide. In our own prompts a needless mask costs little. */
const SETTINGS = [
  String.raw`(?:password\d?|passwd|passphrase|pwd|_pass|_auth|secret|token|(?:api|access|secret)[_-]?key)(?:=|\\?["']?\s?(?::=?|=) ?${QUOTE})`,
  String.raw`\s--?(?:[\w.-]{0,30}(?:password|passwd|token|secret|(?:api|access)-?key)\d?|pass?|pwd?)[= ]`,
  String.raw`\b(?:conn(?:ect)?|sql) \w+/(?=\S+@)|\.logon \S{1,200},|\buser add \w+:|\bconnect to \w+ user \w+ using |\bcrypt\(${QUOTE}|\bsecret ${QUOTE}|set-initial-password `,
  String.raw`\bsp_addlogin N?\\*'[^']{1,128}', ?N?${QUOTE}`,
  String.raw`${ASKS_FOR_PASSWORD}[^|;&\n<]{0,200}<<< ?`,
  "(?:requirepass|masterauth) |pragma (?:re)?key ?= ?",
  // Any other client: what follows the user's name, unless it is a port or a path.
  String.raw`\s(?:-u|--user(?:name)?)[ =]?\S{1,80} -p ?(?<!(?:mysql|mariadb|journalctl).{1,200})(?![\d:.]+(?:\s|$|\/)|[./~])`,
]

const PROGRAMS = CLIENTS.flatMap(([programs]) => programs.split("|"))
export const COMMAND_STARTS = new Keywords([...PROGRAMS, "identified", "password", ".auth("])
const UP_TO_PASSWORD = [
  ...CLIENTS.map(
    ([programs, before]) =>
      new RegExp(String.raw`(?:\b|(?<=\\n))(?:${programs})[\w.-]{0,20}${ARGUMENTS}(?:${before})`, "y"),
  ),
  new RegExp(SQL.join("|"), "iy"),
]
const IN_SETTING = new RegExp(SETTINGS.join("|"), "gi")
/** Quotes may be escaped, or closed and opened again, for the shell around them. */
const PASSWORD =
  /([\\"']{0,8}(["']))(?![\s"'])((?:\2\2\w|(?!\\*\2).){1,200})|(?![-<>])((?:[^\s"'`;|&\\]|\\[^nr"']){1,200})/y

/** The other password of a change: `'a' REPLACE 'b'`, `FROM 'a' TO 'b'`, `sp_password 'a', 'b'`. */
const SECOND_PASSWORD = /\\*'(?: replace | to |, ?)(?=\\*'\w)/iy

function passwordAt(text: string, at: number): Span[] {
  const [, opening = "", , quoted, bare] = matchAt(PASSWORD, text, at) ?? []
  const value = quoted ?? bare ?? ""
  // A substitution is part of what the user is asked to approve.
  if (value.length < 2 || isPlaceholder(value) || /\$\(|`/.test(value) || value.includes(MASK_WORD)) return []
  // An empty string in code.
  if (/^(["'])\1[)};,]/.test(opening + value)) return []
  const start = at + opening.length
  // Oracle's `user/password@database`.
  const length =
    !quoted &&
    /[/:]/.test(text.charAt(at - 1)) &&
    value.includes("@") &&
    !/^["']? ?\|/.test(text.slice(start + value.length, start + value.length + 3))
      ? value.lastIndexOf("@")
      : value.length
  return length ? [{ start, end: start + length, name: "password" }] : []
}

function passwordsInCommands(text: string, hints: number[]): Span[] {
  const spans: Span[] = []
  for (const at of hints) {
    if (!COMMAND_STARTS.isAt(text, at)) continue
    for (const pattern of UP_TO_PASSWORD) {
      const [first] = matchAt(pattern, text, at) ? passwordAt(text, pattern.lastIndex) : []
      const hasSecond = first && matchAt(SECOND_PASSWORD, text, first.end)
      if (first) spans.push(first, ...(hasSecond ? passwordAt(text, SECOND_PASSWORD.lastIndex) : []))
    }
  }
  return spans
}

/** For what we show or store: whatever stands in a password's place. */
export const findTypedPasswords = (text: string): Span[] => [
  ...urlPasswordsIn(text).map(({ start, end, name }) => ({ start, end, name })),
  ...passwordsInCommands(text, COMMAND_STARTS.positionsIn(text)),
  ...[...text.matchAll(IN_SETTING)].flatMap(({ 0: match, index }) => passwordAt(text, index + match.length)),
]

/** For output: only what also looks like a secret. `hints` holds every place where one of `COMMAND_STARTS` starts. */
export const findQuotedCommands = (text: string, hints: number[]): Span[] =>
  passwordsInCommands(text, hints).filter(({ start, end }) => looksSecret(text.slice(start, end), "password"))
