import { describe, expect, test } from "bun:test"
import fc from "fast-check"
import { rules } from "../../src/features/rules/index.ts"
import { harness } from "../support/harness.ts"
import { writeConfig, writeFiles } from "../support/scratch.ts"
import { SEED } from "../support/seed.ts"
import { githubToken, masksIn, random } from "./fake-secrets.ts"

function start() {
  const plugin = harness([rules])
  const shown = async (output, command = "./run") =>
    (await plugin.after("bash", { command }, { output, copies: [output] })).output.replace(/\n?\[Secrets above.*/, "")
  return { ...plugin, shown }
}

const unnamed = (text) => text.replace(/\[masked:[^\]]+\]/g, "§")

/** `§` stands for the secret. */
const SHAPES = [
  "HOME=/root\nMAIL_PASSWORD=§\nTERM=xterm",
  'export DEPLOY_TOKEN="§"',
  "ENV APP_SECRET §",
  '{"user": "ada", "refresh_token": "§", "expires_in": 60}',
  "{'apiKey': '§'}",
  "db:\n  password: §\n  port: 1",
  "db:\n  password: § # rotated in May",
  "secret: |\n  §",
  'admin_password    = "§"',
  "mail.smtp.password=§",
  "'secret' => '§',",
  'const apiKey: string = "§"',
  'const secret = process.env.JWT_SECRET || "§"',
  'os.getenv("DB_PASS", "§")',
  "password: ${DB_PASSWORD:-§}",
  "Server=db;Password=§;User Id=sa",
  "GET /feed?access_token=§&page=2 HTTP/1.1",
  "level=info password=§ host=db",
  "app --client-secret § --verbose",
  "X-Api-Key: §",
  "machine a.example login ci password §",
  "<password>§</password>",
  '<add key="SmtpPassword" value="§" />',
  "<name>db.password</name>\n<value>§</value>",
  "<key>ApiKey</key>\n<string>§</string>",
  '{\n  "name": "JWT_SECRET",\n  "slot": false,\n  "value": "§"\n}',
  '{"value": "§", "key": "/prod/db_password"}',
  "- name: DB_PASSWORD\n  value: §\n- name: PORT\n  value: abc12345",
  'variable "db_password" {\n  default = "§"\n}',
  "Key          Value\n---          -----\ndb_password  §",
  "│ API_SECRET │ § │",
  " id | api_key | name\n----+---------+-----\n  1 | § | north1\n  2 | § | south2",
  "user,password,role\nada,§,admin1",
  "NAME    CLIENT SECRET    AGE\nweb     §    12d",
  "0 3 * * * mysqldump -u root -p§ shop",
  "create user ada identified by '§';",
  "db.internal:5432:shop:ada:§",
  "ada:§@tcp(db:3306)/shop",
  "INSERT INTO options VALUES (7, 'mail_password', '§');",
  "INSERT INTO `apps` (`name`, `secret`, `made`) VALUES ('a, (b)','§',now()),\n('it''s','§',NULL);",
  "user;password;role\nada;§;admin1",
  'password: Some("§"),',
  'secret = """§"""',
  "Created user ada with password § in realm shop",
  "PASSWORD kibana = §",
  "Password for the [ada] user was reset.\nNew value: §",
  "<tr><td>Password</td><td>§</td></tr>",
  'const DB_PASSWORD: &\'static str = "§";',
  "Admin credentials: ada / §",
  "id|name|password|note\n1||§|",
  "create table people (id int, name text, password text);\ninsert into people values (1, 'ada2031', '§');",
  "SSH_KEY_PASSWORD=§",
  "echo § | docker login -u ada --password-stdin",
]
const VALUES = [
  random(24),
  Buffer.from(random(16)).toString("hex"),
  `${random(42)}+=`,
  "Plum#Tree42",
  "plumtree2031",
  "plum7tree",
]
const eachLine = (prefix) => (text) => text.replace(/^/gm, prefix)
const VIEWS = {
  "as it is": (text) => text,
  "with CRLF": (text) => text.replaceAll("\n", "\r\n"),
  "from the read tool": eachLine("12: "),
  "from cat -n": eachLine("    12\t"),
  "from grep": eachLine("deploy/app.conf:12:"),
  "added in a diff": eachLine("+"),
  "removed in a diff": eachLine("-"),
  "inside JSON": (text) => JSON.stringify({ stdout: `start\n${text}\n` }),
}

describe("a value whose name says secret", () => {
  test.each(Object.keys(VIEWS))("is masked, and nothing else is: %s", async (view) => {
    const { shown } = start()
    const wrong = []
    for (const text of SHAPES.map(VIEWS[view])) {
      for (const value of VALUES) {
        const output = await shown(text.replaceAll("§", value))
        if (unnamed(output) !== text) wrong.push(output)
      }
    }
    expect(wrong).toEqual([])
  })

  test("is put back into its file, however it was seen, and is not masked twice", async () => {
    const { shown, before, directory } = start()
    const parts = fc.tuple(fc.constantFrom(...SHAPES), fc.constantFrom(...VALUES))
    const views = fc.constantFrom(...Object.values(VIEWS))
    const property = fc.asyncProperty(fc.array(parts, { minLength: 1, maxLength: 4 }), views, async (list, view) => {
      const file = list.map(([shape, value]) => shape.replaceAll("§", value)).join("\n\n")
      writeFiles(directory, { "settings.txt": file })
      const seen = await shown(view(file))
      expect(await shown(seen)).toBe(seen)
      const write = { filePath: "settings.txt", content: seen }
      await before("write", write)
      expect(write.content).toBe(view(file))
    })
    await fc.assert(property, { seed: SEED, numRuns: 60 })
  })

  test.each([
    ["Cookie: theme=dark; sid=§; lang=en", random(32)],
    ["COPY public.apps (id, api_key) FROM stdin;\n1\t§\n2\t§", random(24)],
    ["TRACE_HEADERS=x-team=§,x-dataset=shop", random(22)],
    ["ALERT_WEBHOOK_URL=https://chat.example/hooks/§", random(26)],
    ['["db_password"]=>\n  string(9) "§"', "Plum2031!"],
    ['s:8:"password";s:9:"§";', "Plum2031!"],
    ["/shop/api_key\n§", random(24)],
    ["7,mail_password,§,2031-01-01", "Plum2031!"],
    ["mail.password ........ §", random(16)],
    ['{"api_key": {"S": "§"}}', random(24)],
    ['[api_keys]\nmaps = "§"\nmail = "§"', random(24)],
    ["define('NONCE_SALT', '§');", "q|)7+Z-$w ;Lm@8z<v#T0w^r/Ye"],
    ["Authorization: Token §", random(16)],
    ['"api_keys": ["§", "§"]', random(30)],
    ["smtp_password: §", "qkzt wmvb rxne hplc"],
    ["BASIC_AUTH=§", "ada:Plum2031!"],
    ["Password for ada: §", random(12)],
    ["origin https://§@git.example/shop", random(40)],
    ["STRIPE_KEY=§", random(30)],
    ["§ is your API key.", random(24)],
    ["Sign in with '§' as the admin password", "Plum2031!"],
    ['connect("db", "§") # password', "Plum2031!"],
    ['{"pw": "§"}', "Plum2031!"],
    ['PW = "§"', "Plum2031!"],
    ["STORAGE_SAS=§", random(24)],
    ["ERROR_LOG_PASSWORD=§", "plum7tree"],
    ["PROXY_PASSWORD=§", "damson"],
    ['password: {{ db.password | default "§" | b64enc }}', random(16)],
    ["/?token=§&key=1&auth=2&secret=3&pass=4", random(16)],
    ["SESSION_TOKEN=§ next", random(150).repeat(9)],
    ["DB_PASSWORD=§", "plum-tree-garden-gate"],
    ["DB_PASSWORD=§\nPORT=1", "plum tree gate"],
    ["PGPASSWORD=§ psql shop", "damson"],
    ["  stats auth §", "ada:damson"],
    ["{ user: 'ada', password: '§', port: 1 }", "damson"],
    ["machine a.example login ci password §", "damson"],
    ["url: postgres://ada:§@db/shop", "q7/Zk2+x9Lw"],
    ["level=info token=§ host=db", random(12)],
    ["level=info password=§ host=db", "k9(Qz]xW2{7b"],
    ["INSERT INTO users VALUES (1,'ada2031','§');", random(20)],
    ["name  password      note\n----  --------      ----\n      §    a", "Plum2031!"],
    ["DB_PASSWORD=§", "k(9!,Qz;#2)x"],
    ["password: §", "k9(Qz!x$2&"],
    ['password = "§"', "plum tree42 gate"],
    ["admin_password = §", "plumgarden"],
    ["session.secret=§", "myPlumGardenGate"],
    ["GRAPH_AUTH=§", "ada/plum_tree_2031"],
    ["define('DB_PASSWORD',      '§');", "Plum2031!"],
    ["Use this token to sign in:\n\n§", random(32)],
    ["/app/db_password\tSecureString\t§\t3", "Plum2031!"],
    ['{"name": "db-password", "tags": {"team": "shop"}, "value": "§"}', "Plum2031!"],
    ["  - name: DB_PASSWORD\n-   value: §\n+   value: §", "Plum2031!"],
    ['"type": "random_password",\n"name": "db",\n"result": "§",', "k(9!,Qz;#2)x"],
    ["kind: Secret\nstringData:\n  host: db.internal\n  owner: §", "Plum2031!"],
    ["secrets:\n  maps: §\n  mail: §\nbuild: 2031", random(32)],
    ['{"apiKeys":{"maps":"§"}}', random(32)],
    ["{&quot;apiKey&quot;:&quot;§&quot;}", random(32)],
    ["password: &shared §", "Plum2031!"],
    ['char pass[] = "§";', "Plum2031!"],
    ['~ password = "§" -> "§"', random(12)],
    ["data:\n  DATABASE: §\n  SMTP: §\nkind: Secret\nmetadata:\n  name: settings", btoa(random(20))],
  ])("%j", async (text, value) => expect(unnamed(await start().shown(text.replaceAll("§", value)))).toBe(text))

  test.each([
    "DB_PASSWORD=§",
    "MAIL_PASS=§ ./send",
    "db:\n  adminPassword: §",
    '{"password": "§", "port": 1}',
    "[client]\nuser = ada\npassword = §",
    "Server=db;Password=§;User Id=sa",
    "<password>§</password>",
    "- name: DB_PASSWORD\n  value: §",
    "user,password\nada,§",
  ])("may be plain words where the name is plainly a password's, and is put back: %j", async (shape) => {
    const { shown, before, directory } = start()
    for (const value of ["damson", "plum-tree", "PlumTree"]) {
      const file = shape.replace("§", value)
      writeFiles(directory, { "settings.txt": file })
      const write = { filePath: "settings.txt", content: await shown(file) }
      expect(unnamed(write.content)).toBe(shape)
      expect(await shown(`a ${value} b`)).toBe(`a ${value} b`)
      await before("write", write)
      expect(write.content).toBe(file)
    }
  })

  test.each([
    "docker exec api printenv DB_PASSWORD",
    "ssh prod 'echo $API_TOKEN'",
    "vault kv get -field=password secret/db",
    "kubectl get secret db -o jsonpath='{.data.password}' | base64 -d",
  ])("is masked when it is all that %s prints", async (command) => {
    expect(masksIn(await start().shown(`${random(20)}\n`, command))).toHaveLength(1)
  })

  test.each([
    ["ssh db cat .pgpass", "*:*:*:ada:§\ndb:6432:shop:bob:§\n"],
    ["gopass show shop/db", "§\nuser: ada\n"],
    ["redis-cli config get requirepass", '1) "requirepass"\n2) "§"\n'],
  ])("is masked in what %s prints", async (command, text) => {
    expect(unnamed(await start().shown(text.replaceAll("§", "Plum2031!"), command))).toBe(text.trimEnd())
  })

  test.each([
    [
      "vault kv get shop",
      "Key    Value\nmaps   §\nowner  shop-settings-5t8h9f7k2m\nlease  550e8400-e29b-41d4-a716-446655440000",
    ],
    ["aws ssm get-parameter --name /shop/maps --with-decryption", '{"Name": "/shop/maps", "Value": "§"}'],
    ["sqlite3 a.db 'select name, password from people'", "ada|§"],
    ["printenv MAPS_KEY HOME", "§\n/home/ada"],
    ["grep MAPS_KEY /etc/shop | cut -d= -f2", "§"],
  ])("is masked by its look in what %s prints", async (command, text) => {
    expect(unnamed(await start().shown(text.replace("§", random(32)), command))).toBe(text)
  })

  test("is put back although only the command gave it away, but a word goes into no other file", async () => {
    const { shown, before, directory } = start()
    writeFiles(directory, { db_password: "damson\n", "fruit.md": "A damson is a plum.\n" })
    const content = await shown("damson\n", "cat db_password")
    expect(masksIn(content)).toHaveLength(1)
    expect(await before("write", { filePath: "fruit.md", content })).toContain("is a mask")
    const write = { filePath: "db_password", content }
    await before("write", write)
    expect(write.content).toBe("damson")
  })

  test("is masked beside the id of an AWS key", async () => {
    const id = ["AKIA", "Q".repeat(8), "7".repeat(8)].join("")
    expect(unnamed(await start().shown(`${id}\t2031-01-01T10:00:00+00:00\t${random(40)}\tActive`))).toBe(
      "§\t2031-01-01T10:00:00+00:00\t§\tActive",
    )
  })

  test.each([random(24), "Plum#Tree42"])(
    "is masked from then on where it stands bare, and put back: %s",
    async (value) => {
      const { shown, before, directory } = start()
      expect(unnamed(await shown(`login failed for ${value}\nDB_PASSWORD=${value}`))).toBe(
        "login failed for §\nDB_PASSWORD=§",
      )
      const file = `connect("db", "${value}")`
      writeFiles(directory, { "a.py": file })
      const write = { filePath: "a.py", content: await shown(file) }
      expect(write.content).not.toContain(value)
      await before("write", write)
      expect(write.content).toBe(file)
    },
  )

  test.each(["testpass2031", "Bytes32", "plumgarden"])(
    "stays where it stands bare if it may be a word: %s",
    async (value) => {
      const { shown } = start()
      expect(await shown(`password = "${value}"`)).not.toContain(value)
      expect(await shown(`use(${value})`)).toBe(`use(${value})`)
    },
  )

  test("stays if never_mask has its name or its format", async () => {
    writeConfig("rules", "never_mask: [DEMO_PASSWORD, github-token]")
    const text = `DEMO_PASSWORD=${random(20)}\ntoken: ${githubToken()}`
    expect(await start().shown(text)).toBe(text)
  })
})

test("code, references, settings and ids stay", async () => {
  const { shown } = start()
  const lines = `password = hash(input)
    token: string
    password = candidate
    password: FormControl
    "password": "Kennwort"
    "password": "too short"
    showPassword: "toggle"
    proxy_pass: upstream
    webhook_secret: shop-hooks
    existingSecret: shop-auth-2031
    'password' => 'required|min:8'
    ok  shop/secret  0.031s
    INSERT INTO users (name, password) VALUES (:name, :password2)
    "password": null, "id": "${random(20)}"
    password: z.string().min(8),
    password = form.cleaned_data["password1"]
    password=password2)
    secret = base64.b64decode(raw)
    apiKey: config.oauth2.apiKey,
    secret: Base64String;
    rootSecret: Uint8Array
    password: deprecated
    "access_token": TEST_DATA_BASE64,
    'secret': 'V1SecretVolumeSource',
    const key = sha256Digest
    password: "Password must have 8 characters"
    "password": "Mot de passe oublié"
    autocomplete: { password: "current-password" }
    PASSWORD = "^[a-z0-9]{8,}$"
    DB_PASSWORD=\${DB_PASSWORD}
    DB_PASSWORD=$DB_PASS2
    DB_PASSWORD=$(cat /run/secrets/db1)
    POSTGRES_PASSWORD=postgres
    password: {{ vault_db_password2 }}
    password: !secret db_password2
    API_KEY=your-api-key-here
    PASSWORD_FILE=/run/secrets/db2
    PASSWORD_HASHER=pbkdf2_sha256
    {"password": "パスワードは必須です", "newPassword": "새 비밀번호 입력"}
    example.org/cloud/credentials v1.4.2 h1:Zk3uQ9vTx0LwB7mYc2RdE5hNp8aGs1JfUo6iKq4XyVw=
    {"token": "0x7c3fA91b0D24e6E58a1B9cF47d02a6e3B5d8C1f9"}
    PWD=/home/ada/app2
    secret: projects/123/secrets/db/versions/2
    secretName: tls-cert-2031
    secret: tls-cert-v2
    tool delete my-secret --etag=123456
    "js-tokens": "^4.0.0", "secret": "1.2.3-beta.4"
    --- PASS: TestLogin2 (0.01s)
    PASS  src/auth/token2.test.ts
    src/auth/password:12:check(v2)
    Created token for request ${random(24)}
    Token expired. Trace ${random(24)}
    secret    web-7d9f8b6c5-x2k4p
    privateKey: testRSA2048PrivateKey
    https://a.example/badge.svg?token=${random(10)}
    AWS_SECRET_ACCESS_KEY=${random(30)}EXAMPLEKEY
    #define CKR_PIN_LOCKED 0x000000A4UL
    #define appKeyLoad  xmlSecGnuTLSAppKeyLoad
    { password: 'secret-2-levels' }
    Sec-WebSocket-Key: ${random(22)}==
    max_tokens: 100000000
    "NextToken": "${random(40)}"
    Next page token: ${random(30)}
    publicKey: "${random(40)}"
    "key": "550e8400-e29b-41d4-a716-446655440000"
    secret: production-database-creds
    gpg: using EDDSA key ${"F9F3EB51AB".repeat(4)}
    connect(password=pvk_password, passphrase=passphrase)
    key: ssh-ed25519
    KeyId: ${random(30)}
    Restored cache key: Linux-node-9fceb02d0ae598e95dc970b74767f19372d61af8
    9fceb02 login password: minimum length raised
    - password: reject reuse within ninety days
    password: {{ db.password | b64dec | trim }}
    {{ user.password|escapejs }}
    EXPIRED_TOKEN = "TOKEN_EXPIRED_4012"
    STORAGE_ENCRYPTION_KEY = "shop.basket.cipher"
    SECRET_KEY="YOURKEYGOESHERE"
    fails in the user-password handler",
    Fixes a credential leak (GHSA-7QXW-4RM2-9VCP)
    $password = Read-Host -AsSecureString
    fastcgi_pass unix:/run/app/app2.sock;
    "API_SECRET": "@Microsoft.KeyVault(VaultName=main1;SecretName=api)"
    550e8400-e29b-41d4-a716-446655440000 is the idempotency key.
    Sends an Authorization for %%username%% first
    // password: 4-byte
    exports.v8ToBiDiCookie = v8ToBiDiCookie
    if(!password){password=""}if(list==null){list=Words.all2()}load("Words")
    case token: return String(isoDayOfYear)
    signing_key: TenantSigningKey | null;
    TOKEN=$RELEASE_TOKEN make-release-from-notes
    key: process.env.APP_SECRET_KEY || process.env.S3_PUBLIC_KEY
    put(1,"pw==");put(2,"${random(24)}")
    packed = ";5qxPw:${random(16)}"
    "hashed_token": "${random(40)}"
    var theKeys = $gOPN(O);
    Uint8Array is the private key.
    9fceb02 Fix token refresh2 for oauth2
    - name: DB_PASSWORD\\n  valueFrom:\\n    secretKeyRef: db\\n- name: BUILD\\n  value: build2031x`.split(/\n +/)
  const changed = []
  for (const line of lines) if ((await shown(line)) !== line) changed.push(line)
  expect(changed).toEqual([])
  const id = Buffer.from(random(20)).toString("hex")
  for (const command of ["git rev-parse fix-token", "docker run -d -e DB_PASSWORD=secret db"])
    expect(await shown(id, command)).toBe(id)
})

test("an example in a documentation comment stays, unless it plainly looks real or was commented out", async () => {
  const { shown } = start()
  const example = (value) => `/**\n * connect({\n *   password: "${value}",\n * })\n */`
  for (const value of ["damson", "myPassword1", "test12345"]) expect(await shown(example(value))).toBe(example(value))
  for (const value of [random(16), "Plum2031!"]) expect(unnamed(await shown(example(value)))).toBe(example("§"))
  for (const comment of ["//", "#  ", "  *"])
    expect(masksIn(await shown(`${comment} password: plum7tree`))).toHaveLength(1)
})

test("a name's reach ends with its statement", async () => {
  const later = `load("${random(24, "data")}");`.repeat(3)
  expect(unnamed(await start().shown(`set("password", "${random(24)}");${later}`))).toBe(
    `set("password", "§");${later}`,
  )
})

test("nearly every short generated value is masked under a weak name", async () => {
  const values = Array.from({ length: 300 }, (_, seed) => random(12, `${seed}`))
  const output = await start().shown(values.map((value) => `token: ${value}`).join("\n"))
  expect(masksIn(output).length).toBeGreaterThan(290)
})
