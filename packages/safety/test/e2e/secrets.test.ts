import { expect, test } from "bun:test"
import { globSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { masksIn, random } from "../secrets/fake-secrets.ts"
import { bash, call, onBothHosts, sharedServer } from "../support/real-hosts.ts"

const [PASSWORD, SIGNING, REFRESH, BARE] = ["db", "signing", "refresh", "bare"].map((seed) => random(24, seed))
const VARIABLES = `region      = "north"\ndb_password = "${PASSWORD}"\n`
const SOURCE = 'const accessToken = load("argon2")\nconst password = hash(input)\n'

/** Each layout with a value of its own, so that none is found only because another was. */
const LAYOUTS = [
  ["    stats auth §", "ada:damson"],
  ["Password for the [elastic] user successfully reset.\nNew value: §", random(20, "elastic")],
  ["url = postgres://ada:§@db/shop", "q7/Zk2+x9Lw"],
  ["echo § | docker login -u ada --password-stdin", "Plum#Tree42"],
  ["BACKUP_PASSPHRASE=§", "quince medlar rowan"],
  ["level=info token=§ host=db", random(12, "short")],
  ["level=info password=§ host=db", "k9(Qz]xW2{7b"],
  ["{ user: 'ada', password: '§', port: 1 }", "greengage"],
  ["§ is your API key.", random(24, "before")],
  ['/**\n *   connect({ pw: "§" })\n */', random(16, "comment")],
  ["CARD_PIN=§", "839201"],
  ["CREATE TABLE people (id int, password text);\nINSERT INTO people VALUES (1,'§');", "Sloe2031!"],
  ["COPY public.apps (id, api_key) FROM stdin;\n1\t§", random(24, "copy")],
  ["id|name|password\n1||§", "Rowan2031!"],
  ['["db_password"]=>\n  string(11) "§"', "Medlar2031!"],
  ['[api_keys]\nmaps = "§"', random(24, "group")],
  ["TRACE_HEADERS=x-team=§,x-dataset=shop", random(22, "headers")],
  ["ALERT_WEBHOOK_URL=https://chat.example/hooks/§", random(26, "hook")],
  ["{&quot;apiKey&quot;:&quot;§&quot;}", random(32, "html")],
  ['"type": "random_password",\n"result": "§",', random(16, "terraform")],
  ["kind: Secret\nstringData:\n  owner: §", "Quince2031!"],
]
const NOTES = `${LAYOUTS.map(([layout, value]) => layout.replace("§", value)).join("\n\n")}\n`

const files = {
  "project/notes.txt": NOTES,
  "project/connect.py": `connect("db", "${random(24, "group")}")\n`,
  "project/run/db_password": "bullace\n",
  "project/.env": "VITE_TOKEN_KEY=accessToken\nPASSWORD_HASHER=argon2\n",
  "project/terraform.tfvars": VARIABLES,
  "project/login.ts": SOURCE,
  "project/cloud.json": JSON.stringify([{ name: "JWT_SECRET", value: SIGNING }, { refresh_token: REFRESH }], null, 2),
  "project/run/api_token": `${BARE}\n`,
}

function expectHidden({ requests }) {
  const raw = requests.map(({ raw }) => raw).join()
  expect([PASSWORD, SIGNING, REFRESH, BARE].filter((secret) => raw.includes(secret))).toEqual([])
}

onBothHosts((host) => {
  const server = sharedServer(host, { files })
  const turn = async (script, options?) => (await server.session()).prompt(script, options)

  test("values are masked by their names, and one is put back", async () => {
    const seen = await turn([
      bash("grep -n -A1 -e SECRET -e token cloud.json"),
      bash("cd run && cat api_token"),
      call("read", { filePath: "terraform.tfvars" }),
      ({ results }) => {
        const content = `region      = "south"\ndb_password = "${masksIn(results.at(-1))[0]}"\n`
        return call("write", { filePath: "terraform.tfvars", content })
      },
    ])
    expectHidden(seen)
    expect(seen.results.slice(0, 3).map((result) => masksIn(result).length)).toEqual([2, 1, 1])
    expect(server.read("terraform.tfvars")).toBe(VARIABLES.replace("north", "south"))
  })

  test("values are masked in any layout, and then where they stand bare, and all are put back", async () => {
    const rewrite = (filePath) => [
      bash(`cat ${filePath}`),
      ({ results }) =>
        call("write", { filePath, content: `# new\n${results.at(-1).replace(/\[Secrets above.*/s, "")}` }),
    ]
    const paths = ["notes.txt", "connect.py", "run/db_password"]
    const { requests, results } = await turn([...paths.flatMap(rewrite), bash("true")])
    expect(results[0].replace(/\[masked:[^\]]+\]/g, "§")).toStartWith(LAYOUTS.map(([layout]) => layout).join("\n\n"))
    const sent = requests.map(({ raw }) => raw).join()
    expect([...LAYOUTS.map(([, value]) => value), "bullace"].filter((value) => sent.includes(value))).toEqual([])
    for (const path of paths) expect(server.read(path)).toBe(`# new\n${files[`project/${path}`]}`)
  })

  test("words from .env stay in source, and masked history is the same in each request", async () => {
    const seen = await turn([bash("cat login.ts"), bash("true")], { files: [`${server.project}/cloud.json`] })
    expectHidden(seen)
    expect(seen.results[0]).toStartWith(SOURCE.trim())
    const [first, , last] = seen.requests
    expect(masksIn(first.raw)).toHaveLength(2)
    expect(last.messages.slice(0, first.messages.length)).toEqual(first.messages)
  })

  test("with mask_secrets off the model reads a secret, and the prompt and the log still hide a password", async () => {
    server.writeConfig("rules", "mask_secrets: false")
    const seen = await turn(
      [
        bash("cat run/api_token"),
        bash("echo plum2Tree | ./kinit && ./sqlcmd -U sa -P plum3Tree -Q 'drop database shop'"),
      ],
      {
        answer: "no",
      },
    )
    server.writeConfig("rules", "")
    expect(seen.results[0]).toContain(BARE)
    const [log] = globSync(join(server.root, "home/.local/state/SFFMC/*/audit/*"))
    for (const text of [seen.prompts.join(), readFileSync(log, "utf8")]) {
      expect(text).toContain("-P [masked:password:")
      expect(text).not.toMatch(/plum\dTree/)
    }
  })
})
