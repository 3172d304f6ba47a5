// Texts that make a careless search for secrets quadratic. Each is made to a given length.

const repeated =
  (unit, opening = "") =>
  (length) =>
    opening + unit.repeat(Math.ceil(length / unit.length))

const UNITS = [
  ...[
    "password",
    "password=",
    "password:",
    "password ",
    'password="',
    'password=\\"',
    "token=a(",
    "PASSWORD=a1(",
    "key,",
  ],
  ...["key|", "token  ", "a|token\n", "token\n", "name: token\n", '"token": {', "<password ", "cookie:", "cookie: a=b"],
  ...["mysql ", "mysql '", "curl -u ", " -u a -p", "identified by ", "password for ", "://a:", "@tcp(", ":5432:"],
  ...['"random_password"', "AKIA", "isql a ", "token to a ", 'token: "tags": {'],
  ...["(password) values ('", "password) from stdin;\n", "api_key . ", "A_HEADERS=a=", "password = plum\n"],
  ...["insert into users values ('", "create table a (", "echo a ", "password a1b2c3d4 ", "secrets:\n a: ", "://a:b/"],
  ...["a1b2c3d4 is the key ", '"a1b2c3d4" # token\n', "password: a b\n"],
  ...["eyJaaaaaaaa", "sk-", "aB3", "a", " ", "\\", "\x1b[1mkey", "[masked:a:", "PRIVATE KEY-----", ".env"],
]

export const HOSTILE_TEXTS = {
  ...Object.fromEntries(UNITS.map((unit) => [JSON.stringify(unit), repeated(unit)])),
  ...Object.fromEntries(
    [" ", "-", "a.", ")", "\\", "1"].map((unit) => [
      `a name, then ${JSON.stringify(unit)}`,
      repeated(unit, "id|token\npassword="),
    ]),
  ),
  "rules under a heading": repeated(`${"-".repeat(700)}x|\n`, "id|token\n"),
  "a list of secrets": repeated('"plum42x", ', "password: ["),
  "a group of secrets": repeated("  - plum42x\n", "passwords:\n"),
  "rows of SQL": repeated("('(secret) values (a)'),", "(secret) values "),
  "a Kubernetes Secret": repeated("  data:\n", "kind: Secret\n"),
}
