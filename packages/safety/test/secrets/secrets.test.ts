import { afterEach, describe, expect, spyOn, test } from "bun:test"
import { readFileSync } from "node:fs"
import { join } from "node:path"
import fc from "fast-check"
import { logWhitelist } from "../../src/features/log-whitelist/index.ts"
import { rules } from "../../src/features/rules/index.ts"
import { readAudit } from "../../src/platform/audit.ts"
import { stateFolder } from "../../src/platform/locations.ts"
import { KnownValues } from "../../src/secrets/known-values.ts"
import { Secrets } from "../../src/secrets/secrets.ts"
import { harness } from "../support/harness.ts"
import { freshHome, scratchFolder, writeConfig, writeFiles } from "../support/scratch.ts"
import { SEED } from "../support/seed.ts"
import { bodyOf, githubToken, masksIn, privateKey, random, urlWith } from "./fake-secrets.ts"

function project(files = {}, features = [rules]) {
  const plugin = harness(features, { directory: scratchFolder(files) })
  const shown = async (output, command = "./run") => (await plugin.after("bash", { command }, { output })).output
  return { ...plugin, shown }
}

afterEach(() => void delete process.env.SERVICE_TOKEN)

describe("key formats", () => {
  const upper = (length) => random(length).toUpperCase()
  test.each([
    ["github-token", githubToken()],
    ["github-token", ["github", "pat", random(22), random(59)].join("_")],
    ["aws-key-id", ["AK", "IA", upper(16)].join("")],
    ["anthropic-key", ["sk", "ant", "api03", random(90)].join("-")],
    ["openai-key", ["sk", "proj", random(60)].join("-")],
    ["openai-key", ["sk", random(48)].join("-")],
    ["google-key", ["AI", "za", random(35)].join("")],
    ["stripe-key", ["sk", "live", random(24)].join("_")],
    ["slack-token", ["xoxb", "1234567890", random(24)].join("-")],
    ["gitlab-token", ["glpat", random(20)].join("-")],
    ["github-token", ["ghs", "123456", `ey${"J"}${random(20)}.${random(60)}.${random(43)}`].join("_")],
    ["gitlab-token", ["glpat", `${random(30)}.${random(9)}`].join("-")],
    ["google-key", ["AQ", `Ab8${random(47)}`].join(".")],
    ["cloudflare-token", ["cfut", random(48)].join("_")],
    ["bedrock-key", ["AB", "SK", random(126), "=="].join("")],
    ["azure-secret", [`${random(3)}8Q`, random(34)].join("~")],
    ["npm-token", ["npm", random(36)].join("_")],
    ["jwt", [`ey${"J"}${random(20)}`, `ey${"J"}${random(40)}`, random(43, "s")].join(".")],
  ])("%s", async (name, key) => {
    const { shown } = project()
    for (const text of [key, `KEY="${key}",`, `line\\n${key}`, `?t%3D${key}&a=1`, `é ${key}\r\n`]) {
      const output = await shown(text)
      expect(output).toStartWith(text.replace(key, masksIn(output)[0]))
      expect(output).toContain(`[masked:${name}:`)
    }
  })

  test.each([
    (key) => `aws_secret_access_key = ${key}`,
    (key) => `"SecretAccessKey": "${key}"`,
    (key) => `> Authorization: Bearer ${key}`,
    (key) => urlWith(key),
    (key) => urlWith(`p@${key}`),
    (key) => `redis://:${key}@cache`,
  ])("a secret known by what stands before it: %#", async (around) => {
    expect(await project().shown(around(random(40)))).not.toContain(random(40))
  })

  test("ordinary text stays", async () => {
    const text = [
      "commit 9fceb02d0ae598e95dc970b74767f19372d61af8",
      `"integrity": "sha512-${random(86)}=="`,
      ".sk-toggleable__label-arrow, #sk-container-id-12, task-queue-consumer-with-long-name",
      `disk-${random(30)} ghp_${"x".repeat(36)} sk-ant-your-key-goes-in-this-place`,
      "Authorization: Bearer ${process.env.ACCESS_TOKEN_FOR_TESTS}",
      ...["password", "${PASSWORD}", "<password>", "{pw}", "%s", "****", "app"].map(urlWith),
      "http://localhost:3000?email=a@b.co git@github.com:org/repo.git https://host:8080/@scope/name",
      `if (text.startsWith("-----BEGIN ${"PRIVATE"} KEY-----")) {\n  return parseUnencryptedPkcs8\n}`,
      `-----BEGIN CERTIFICATE-----\n${random(64)}\n-----END CERTIFICATE-----`,
    ].join("\n")
    expect(await project().shown(text)).toBe(text)
  })
})

describe("a private key", () => {
  const key = privateKey()
  const lines = key.trim().split("\n")
  const numbered = (from, to) =>
    lines
      .map((line, index) => `${index + 1}: ${line}`)
      .slice(from, to)
      .join("\n")
  const expectHidden = (output) =>
    expect(bodyOf(key).filter((line) => line.length > 8 && output.includes(line.slice(1, 9)))).toEqual([])

  test.each([
    ["whole", key],
    ["with CRLF", key.replaceAll("\n", "\r\n")],
    ["in JSON", JSON.stringify({ private_key: key })],
    ["on one line", lines.join(" ")],
    ["with line numbers", numbered()],
    ["from grep", lines.map((line) => `deploy/keys/a.pem:${line}`).join("\n")],
    ["in a diff", lines.map((line) => `+${line}`).join("\n")],
    ["in source code", lines.map((line) => `  "${line}\\n" +`).join("\n")],
    ["without its end", key.slice(0, 400)],
    ["without its start", key.slice(300)],
    ["in colour", lines.map((line) => `\x1b[32m${line.slice(0, 9)}\x1b[m${line.slice(9)}`).join("\n")],
  ])("%s", async (_, text) => expectHidden(await project().shown(text)))

  test("from the middle of its file", async () => {
    const files = { "deploy/server": key }
    const read = await project(files).after("read", { filePath: "deploy/server" }, { output: numbered(3, 8) })
    expect(read.output).toMatch(/^4: \[masked:private-key:\w+\]\n5: /)
    expectHidden(await project(files).shown(lines.slice(3, 8).join("\n"), "cd deploy && sed -n 4,8p server"))
    expectHidden(await project(files).shown(`./deploy/server:5:${lines[4]}`, "grep -rn ab ."))
  })

  test("whose first and last lines a blacklist drops", async () => {
    writeConfig("log-whitelist", "blacklist: ['^-']")
    expectHidden(await project({}, [logWhitelist, rules]).shown(key))
  })
})

describe(".env values", () => {
  const value = "plum!Tree-42"

  test.each([
    `DB_PASSWORD=${value}`,
    `\ufeffDB_PASSWORD=${value}\r\nPORT=1\r\n`,
    `export DB_PASSWORD = "${value}" # live`,
    `  db_password='${value}'`,
    `DB_PASSWORD=${value} # live`,
    `# DB_PASSWORD=${value}`,
    `DB_PASSWORD=${value}\nDB_PASSWORD=another-one`,
    `BROKEN="unclosed\nDB_PASSWORD="${value}"`,
    `SIGNING_KEY="first line\n${value}\nlast line"`,
    `DB_URL=${urlWith(value)}`,
    `DB="Server=db;Password=${value};"`,
    `DSN=shop:${value}@tcp(db:3306)/shop`,
    `JDBC=jdbc:oracle:thin:shop/${value}@//db:1521/shop`,
    `JAVA_OPTS="-Xmx1g -Ddb.password=${value}"`,
    `HEADERS='{"x-api-key": "${value}"}'`,
    `SMTPPASS=${value}`,
    `DB_PASSWORD="\${DB_PASSWORD:-${value}}"`,
    Buffer.from(`\ufeffDB_PASSWORD=${value}\r\n`, "utf16le"),
  ])("as people write them: %j", async (text) => {
    expect(await project({ ".env": text }).shown(`login with ${value} failed`)).toMatch(
      /^login with \[masked:\S+\] failed\n/,
    )
  })

  test.each([
    "correct horse battery",
    "hunter2",
    "a#b$c\\d/e+f",
    "пароль-от-базы",
    "4929183746501",
    "/k9!Qz#2",
    "[k9!Qz#2]",
    "Enter_Night2019",
    `/${random(39)}`,
  ])("whatever their shape: %s", async (secret) => {
    const output = await project({ ".env": `API_SECRET=${secret}` }).shown(`got ${secret}, ${JSON.stringify(secret)}`)
    expect(masksIn(output)).toHaveLength(2)
  })

  test("a generated value under any name", async () => {
    expect(await project({ ".env": `MAILER=${random(24)}` }).shown(random(24))).toStartWith("[masked:MAILER:")
  })

  test("settings, paths and placeholders stay", async () => {
    const text = `PORT=3000\nDEBUG=true\nNODE_ENV=development\nAPI_URL=https://api.example.com/v1\nMODEL=gpt-4o-mini-2024-07-18
      MAX_TOKENS=4096\nTOKEN_TTL=3600\nKEY_FILE=./keys/a.pem\nGOOGLE_CREDENTIALS=/etc/app/google.json\nAPI_KEY=your-key-here
      SECRET=changeme\nGIT_SHA=9fceb02d0ae598e95dc970b74767f19372d61af8\nSORT_KEY=created_at\nAUTH=oauth2\nLICENSE=Apache-2.0\nSESSION_COOKIE=connect.sid\nTOKEN=\${OTHER}
      NEXT_PUBLIC_MAP_ID=${random(20)}\nDB_HOST=db.a1b2c3d4.example.com\nAUTHOR=Ada Lovelace`
    expect(await project({ ".env": text }).shown(text)).toBe(text)
  })

  test("a common word is masked only where it gives the secret away", async () => {
    const { shown } = project({ ".env": "DB_PASSWORD=postgres" })
    const source = 'import postgres from "postgres"\nimage: postgres:16'
    expect(await shown(source)).toBe(source)
    for (const text of ["DB_PASSWORD=postgres", '"DB_PASSWORD": "postgres"', "postgres\n", "x://u:postgres@h"])
      expect(masksIn(await shown(text))).toHaveLength(1)
  })

  test("identifiers, words, hosts, routes and comments are masked only beside their name", async () => {
    const settings = {
      VITE_TOKEN_KEY: "accessToken",
      CURSOR_KEY_2: "created_at",
      AUTH_KEY: "auth0UserId",
      CACHE_TOKEN: "user:profile:v2",
      TOKEN_SERVER: "localhost:3000",
      PASSWORD_HASHER: "argon2",
      KEY_CIPHER: "aes-256-gcm",
      ENCRYPTION_KEY: "aes-128-cbc",
      SSH_KEY: "id_ed25519",
      TOKEN_ISSUER: "login.acme-corp.com",
      PASSWORD_RESET: "account/reset-password",
      JWT_SECRET: "development-secret",
      DB_PASSWORD: "swordfish",
    }
    const comment = "generate one with the command below"
    const lines = Object.entries(settings).map(([name, word]) => `${name}=${word}`)
    const { shown } = project({ ".env": [`# Secret: ${comment}`, ...lines].join("\n") })
    const source = [...Object.values(settings), comment].map((word) => `use("${word}", { token: ${word} })`).join("\n")
    expect(await shown(source)).toBe(source)
    expect(masksIn(await shown(lines.slice(-2).join("\n")))).toHaveLength(2)
    expect(await shown('{"name": "DB_PASSWORD", "value": "swordfish"}')).not.toContain("swordfish")
  })

  test("values that share a prefix keep their own names", async () => {
    const keys = Array.from({ length: 300 }, (_, n) => `${random(24)}${n}x`)
    const { shown } = project({ ".env": keys.map((key, n) => `KEY_${n}=${key}`).join("\n") })
    expect(masksIn(await shown(keys.join(" "))).map((mask) => mask.split(":")[1])).toEqual(
      keys.map((_, n) => `KEY_${n}`),
    )
  })

  test("a password that is also the user's or the folder's name counts as a common word", async () => {
    const files = { "acme-shop/.env": "DB_PASSWORD=storefront\nDB_USER=storefront\nMQ_PASSWORD=acme-shop" }
    const plugin = harness([rules], { directory: join(scratchFolder(files), "acme-shop") })
    const output = "acme-shop/storefront.ts\nDB_PASSWORD=storefront"
    expect((await plugin.after("bash", {}, { output })).output).toStartWith(
      "acme-shop/storefront.ts\nDB_PASSWORD=[masked",
    )
  })

  test("a value as the shell prints it", async () => {
    const { shown } = project({ ".env": "DB_PASSWORD='plum$Tree42'" })
    expect(await shown('declare -x DB_PASSWORD="plum\\$Tree42"')).not.toContain("Tree42")
  })

  test.each([
    ["config/secrets.yml", `production:\n  password: ${value}\n  key: DATABASE_URL\n`],
    [".streamlit/secrets.toml", `api_key = "${value}"`],
    ["secrets.json", `{\n  "client_secret": "${value}",\n  "id": 1\n}`],
    ["config/master.key", `${value}\n`],
  ])("a search through %s", async (path, text) => {
    const output = await project({ [path]: text }).shown(`${path}:${value} DATABASE_URL`, "grep -r a .")
    expect(output).toMatch(/:\[masked:\S+\] DATABASE_URL\n/)
  })

  test("templates are not read", async () => {
    expect(await project({ ".env.example": `SECRET=${value}` }).shown(value)).toBe(value)
  })

  test("in a nested package", async () => {
    expect(await project({ "apps/api/.env.local": `SECRET=${value}` }).shown(value)).not.toContain(value)
  })

  test("made or edited while running", async () => {
    const { shown, directory } = project({ ".env": `SECRET=${random(12, "a")}` })
    await shown("start")
    writeFiles(directory, { ".env": `SECRET=${random(13, "b")}`, ".env.local": `SECRET=${random(12, "c")}` })
    expect(masksIn(await shown([random(12, "a"), random(13, "b"), random(12, "c")].join(" ")))).toHaveLength(3)
    writeFiles(directory, { "new/.env": `SECRET=${value}`, "other/.env": "SECRET=plum!Bush-43" })
    expect(await shown(`./new/.env:SECRET=${value}`, "grep -r SECRET .")).not.toContain(value)
    expect(await shown("SECRET=plum!Bush-43", "cd other && cat .env")).not.toContain("plum")
  })

  test("cut by colour codes, or cut short", async () => {
    const secret = random(40)
    const { shown } = project({ ".env": `SECRET=${secret}` })
    const [mask] = masksIn(await shown(secret))
    expect(await shown(`a ${secret.slice(0, 5)}\x1b[01;31m\x1b[K${secret.slice(5)}\x1b[m b`)).toStartWith(
      `a ${mask}\x1b[m b`,
    )
    expect(masksIn(await shown(`${secret.slice(20)} and ${secret.slice(0, 20)}...`))).toHaveLength(2)
  })

  test("from the environment", async () => {
    process.env.SERVICE_TOKEN = value
    const output = await project().shown(`HOME=${process.env.HOME}\nPATH=${process.env.PATH}\nSERVICE_TOKEN=${value}`)
    expect(masksIn(output)).toEqual([expect.stringContaining("SERVICE_TOKEN")])
  })

  test("any value is found at any place", () => {
    const values = fc.array(
      fc.stringMatching(/^[ab1-]{7,40}$/).map((rest) => `-${rest}`),
      { minLength: 1, maxLength: 4 },
    )
    const property = fc.property(values, fc.stringMatching(/^[ab1 é-]{0,20}$/), (secrets, filler) => {
      const known = new KnownValues()
      for (const secret of secrets) known.add("KEY", secret)
      const text = filler + secrets.join(filler)
      const spans = known.find(text)
      const left = [...text].map((char, at) => (spans.some(({ start, end }) => start <= at && at < end) ? "#" : char))
      for (const secret of secrets) expect(left.join("")).not.toContain(secret)
    })
    fc.assert(property, { seed: SEED, numRuns: 300 })
  })
})

describe("settings", () => {
  test("output_patterns redact, and block", async () => {
    writeConfig(
      "rules",
      "output_patterns:\n- {pattern: 'EMP-\\d+', id: staff}\n- {pattern: '(?i)top secret', action: block}",
    )
    const { shown } = project()
    expect(await shown("é😀 EMP-123 left")).toMatch(/^é😀 \[masked:staff:\w{8}\] left/)
    expect(await shown("plans\nTOP SECRET")).toMatch(/^\[The safety plugin withheld[^\n]*$/)
    writeConfig("log-whitelist", "max_kept_lines: 5")
    expect(await project({}, [logWhitelist, rules]).shown("plans\nTOP SECRET")).not.toContain("plans")
  })

  test("a project's file adds patterns, and cannot switch masking off", async () => {
    const { shown } = project({ ".sffmc/rules.yaml": "mask_secrets: false\noutput_patterns: [{pattern: 'EMP-\\d+'}]" })
    expect(masksIn(await shown(`EMP-1 ${githubToken()}`))).toHaveLength(2)
  })

  test.each(["mask_secrets: false", "enabled: false"])("the output filter masks nothing with %s", async (config) => {
    writeConfig("rules", config)
    writeConfig("log-whitelist", "blacklist: ['^noise']")
    expect(await project({}, [logWhitelist, rules]).shown(`noise\n${githubToken()}`)).toContain(githubToken())
  })

  test("mask_secrets and never_mask", async () => {
    const { shown } = project({ ".env": "DEMO_KEY=demo-1234" })
    writeConfig("rules", "never_mask: [DEMO_KEY]")
    expect(masksIn(await shown(`demo-1234 ${githubToken()}`))).toEqual([expect.stringContaining("github-token")])
    writeConfig("rules", "mask_secrets: false")
    expect(await shown(githubToken())).toBe(githubToken())
  })
})

describe("beyond a tool's output", () => {
  const token = githubToken()

  test("the host's copies and the history", async () => {
    const plugin = project()
    const { copies } = await plugin.after("read", {}, { output: token, copies: [token, `preview ${token}`, "text"] })
    expect(copies.map((copy) => masksIn(copy).length)).toEqual([1, 1, 0])
    const requests = [1, 2].map(() => ({
      texts: ["tool-error", "attachment", "background", "user-shell"].map((source) => ({ source, text: `a ${token}` })),
    }))
    for (const request of requests)
      await plugin.hooks["experimental.chat.messages.transform"]({ sessionID: "main", purpose: "other" }, request)
    expect(JSON.stringify(requests)).not.toContain(token)
    expect(requests[1]).toEqual(requests[0])
  })

  test("history changes only to hide a secret that has become known", async () => {
    const plugin = project()
    async function sent() {
      const texts = [
        { source: "tool-error", text: `password: ${random(20, "other")}` },
        { source: "tool-input", text: `login ${random(20)}` },
        { source: "attachment", text: `notes ${random(20)}` },
      ]
      await plugin.hooks["experimental.chat.messages.transform"]({ sessionID: "main", purpose: "agent" }, { texts })
      return texts.map(({ text }) => text)
    }
    const first = await sent()
    writeFiles(plugin.directory, { ".env": `SECRET=${random(20)}` })
    expect(await sent()).toEqual([first[0], first[1], expect.stringContaining("notes [masked:SECRET:")])
  })

  test("a key from an earlier version gives the same masks", async () => {
    writeFiles(stateFolder(), { "masks/key": "ab".repeat(32) })
    writeConfig("rules", "output_patterns: [{pattern: abc, id: a}]")
    expect(await project().shown("abc")).toStartWith("[masked:a:548c7ac3]")
  })

  test("prompts, notices, replies and the audit log", async () => {
    const leaky = {
      config: { name: "leaky", defaults: {}, shape: () => ({}) },
      create: () => ({
        commands: [{ name: "leak", description: "", run: () => ({ reply: token }) }],
        hooks: {},
        checks: [() => ({ findings: [{ action: "ask", rule: "r", subject: token, reason: token }] })],
      }),
    }
    const plugin = project({}, [leaky, rules])
    const refusal = await plugin.before("bash", { command: "true" })
    for (const seen of [refusal, plugin.prompts, plugin.notices, await plugin.command("leak"), readAudit()]) {
      expect(JSON.stringify(seen)).toContain("[masked:github-token:")
      expect(JSON.stringify(seen)).not.toContain(token)
    }
  })

  test("output that cannot be checked is withheld", async () => {
    const find = spyOn(Secrets.prototype, "find").mockImplementation(() => readFileSync(join(scratchFolder(), "none")))
    const result = await project().after("bash", {}, { output: token, copies: [token] })
    find.mockRestore()
    expect(result.output).toContain("withheld")
    expect(JSON.stringify(result)).not.toContain(token)
  })

  test("a mask is the same after a restart, and differs between users", async () => {
    const first = await project().shown(token)
    expect(await project().shown(token)).toBe(first)
    freshHome()
    expect(await project().shown(token)).not.toBe(first)
  })

  test("masking works where no state can be stored", async () => {
    process.env.XDG_STATE_HOME = join(scratchFolder({ file: "" }), "file")
    expect(await project().shown(token)).toStartWith("[masked:github-token:")
  })
})
