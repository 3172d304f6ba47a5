// The user's and the project's rules.yaml, through the whole gate. No call is run.
import { describe, expect, test } from "bun:test"
import { symlinkSync } from "node:fs"
import { join } from "node:path"
import { rules } from "../../src/features/rules/index.ts"
import { harness } from "../support/harness.ts"
import { scratchFolder, writeConfig, writeFiles } from "../support/scratch.ts"

function gateWith(user, project = undefined) {
  const files = { "keep/prod.db": "", "keep/a.txt": "", "src/a.ts": "", "real/a.md": "", "app/(auth)/page.tsx": "" }
  const directory = scratchFolder({
    ...files,
    "lists/old.txt": "src/a.ts\r\nkeep/a.txt\r\n",
    ...(project && { ".sffmc/rules.yaml": project }),
  })
  symlinkSync("real", join(directory, "data"))
  symlinkSync(scratchFolder({ "b.md": "" }), join(directory, "elsewhere"))
  if (user !== undefined) writeConfig("rules", user)
  const gate = harness([rules], { directory, answer: { kind: "yes" } })
  async function verdict(call) {
    const [tool, args] = typeof call === "string" ? ["bash", { command: call }] : call
    if (await gate.before(tool, args)) return "deny"
    return gate.prompts.splice(0).length ? "ask" : "allow"
  }
  return { verdict, told: () => gate.notices.map(({ text }) => text).join("\n"), gate }
}

const write = (filePath) => ["write", { filePath, content: "" }]
const read = (filePath) => ["read", { filePath }]
const patch = (path) => ["apply_patch", { patchText: `*** Update File: ${path}` }]

test.each([
  ['{ tool: bash, command_match: "^make deploy" }', ["cd a && sudo make deploy"], ["echo make deploy"]],
  ["{ command_match: 'curl.*\\| *jq' }", ["curl x | jq ."], ["curl x"]],
  [
    "{ tool: write, command_match: lock }",
    [write("yarn.lock"), patch("yarn.lock")],
    [write("a.ts"), read("yarn.lock")],
  ],
  [
    "{ tool: webfetch, command_match: internal }",
    [["webfetch", { url: "https://internal.example" }]],
    [["webfetch", {}]],
  ],
  ["{ path_outside: PROJECT_ROOT }", [write("../x"), read("elsewhere/b.md"), "cat /etc/hosts"], [write("src/b.ts")]],
  ["{ program: make }", ["make", "make help deploy"], ["make --help"]],
  ["{ program: [docker, git], subcommand: push, flags: -f }", ["git push --force"], ["git push"]],
  ["{ program: rm, flags: -rf }", ["rm -rf none", "rm -f --recursive none"], ["rm -f none"]],
  ["{ program: find, flags: -delete }", ["find none -delete"], ["find none"]],
  ["{ program: kubectl, flags: --namespace=prod }", ["kubectl -n prod get pods"], ["kubectl -n dev get pods"]],
  ["{ program: rails, env: RAILS_ENV=prod* }", ["RAILS_ENV=production rails c"], ["rails c"]],
  [
    "{ files: { operation: delete, path: keep/prod.db } }",
    ["rm keep/*.db", "rm */*", "find . -name '*.db' -delete", "rm -r keep"],
    ["rm keep/*.txt", "rm -r src"],
  ],
  [
    "{ files: { operation: delete, path: 'keep/**' } }",
    [
      "git rm keep/a.txt",
      "git -C keep rm -r .",
      "git rm '*.db'",
      "git mv keep/a.txt src",
      "git rm ':(glob)keep/**'",
      "git ls-files keep | xargs git rm",
      "git clean -fd keep",
      "git rm --pathspec-from-file=lists/old.txt",
      "echo keep/a.txt > list && git rm --pathspec-from-file list",
      "git ls-files keep | git rm --pathspec-from-file=-",
      "git --git-dir=.git --work-tree=. rm keep/a.txt",
      "GIT_DIR=.git git mv keep/a.txt src",
      "cd src && git --work-tree=../keep rm a.txt",
    ],
    [
      "git rm --cached keep/a.txt",
      "git rm -n keep/a.txt",
      "git rm src/a.ts",
      "git rm $(git ls-files src)",
      "git mv src/a.ts keep",
      "echo src/a.ts | git rm --pathspec-from-file=-",
      "cd src && git --work-tree=.. rm a.ts",
    ],
  ],
  [
    "{ files: { operation: write, path: 'keep/**' } }",
    [
      "git checkout v1 -- keep",
      "git restore keep/a.txt",
      "git stash push -m wip keep",
      "git stash -- keep",
      "sqlite3 keep/prod.db 'DROP TABLE a'",
    ],
    [
      "git checkout main",
      "git restore --staged keep",
      "git stash push -m keep src",
      "git stash save keep",
      "sqlite3 keep/prod.db 'SELECT 1'",
    ],
  ],
  ["{ program: npm, subcommand: install }", ["npm i left-pad", "npm add left-pad"], ["npm init"]],
  ["{ program: npm, flags: --global }", ["npm i -g left-pad"], ["npm i left-pad"]],
  ["{ program: git, subcommand: add, flags: --all }", ["git add -A"], ["git add a"]],
  ["{ program: git, flags: --no-verify }", ["git commit --no-verif", "git push --no-veri"], ["git commit --no-edit"]],
  ["{ program: npm, subcommand: i }", ["npm i left-pad"], ["npm init"]],
  ["{ program: mkfs }", ["mkfs.ext4 a.img"], ["mkfs.ext4 -n a.img"]],
  ["{ files: { operation: delete, path: '*.sql|*.db' } }", ["rm -r keep", "rm new.sql"], ["rm -r src"]],
  [
    "{ files: { operation: read, path: 'keep/**' } }",
    ["cat */a.txt", "grep -r x .", "rg x"],
    ["grep -r x src", "ls | rg x"],
  ],
  ["{ files: { path: 'data/**' } }", [write("data/a.md"), write("real/a.md")], [write("src/a.ts")]],
  ["{ files: { path: 'real/**' } }", ["cat data/a.md"], ["cat src/a.ts"]],
  ["{ files: { path: 'app/(auth)/*.tsx' } }", [write("app/(auth)/page.tsx")], [write("app/auth/page.tsx")]],
  ["{ files: { path: [$HOME/notes/**, PROJECT_ROOT/src/*.ts] } }", ["cat ~/notes/a", "cat src/a.ts"], ["cat notes/a"]],
])("a deny on %s", async (match, denied, passed) => {
  const { verdict, told } = gateWith(`version: 1\nrules:\n  - { action: deny, match: ${match} }`)
  for (const call of denied) expect([call, await verdict(call)]).toEqual([call, "deny"])
  for (const call of passed) expect([call, await verdict(call)]).not.toEqual([call, "deny"])
  expect(told()).toBe("")
})

describe("which rule wins", () => {
  test("the first that matches, for each program; an allow lifts a built-in rule only by its id", async () => {
    const { verdict } = gateWith(`rules:
      - { action: allow, match: { program: make, subcommand: test } }
      - { id: git.force-push, action: allow, match: { program: git, subcommand: "push * me/* $", except: "** *:*" } }
      - { action: allow, match: { program: dropdb } }
      - { action: deny, match: { program: make } }`)
    const calls = [
      "make test",
      "make test && make",
      "git push -f o me/a",
      "git push -f o main me/a",
      "git push -f o me/a:main",
      "dropdb shop",
    ]
    const verdicts = []
    for (const call of calls) verdicts.push(await verdict(call))
    expect(verdicts).toEqual(["allow", "deny", "allow", "ask", "ask", "ask"])
  })

  test.each([
    ["sql.drop-table", "{ program: sqlite3 }", "sqlite3 a.db 'DROP TABLE a'", "psql -c 'DROP TABLE a'"],
    [
      "sql.*",
      "{ program: sqlite3, files: { path: dev.db } }",
      "sqlite3 dev.db 'DROP TABLE a'",
      "sqlite3 keep/prod.db 'DROP TABLE a'",
    ],
    ["http.delete", "{ program: curl, operands: '*staging*' }", "curl -X DELETE staging/a", "curl -X DELETE prod/a"],
    ["sql.*", "{ program: docker, subcommand: exec dev }", "docker exec dev dropdb a", "docker exec prod dropdb a"],
    ["sql.*", "{ command_match: scratch }", "dropdb scratch", "bash -c 'echo scratch; dropdb shop'"],
    ["sql.*", "{ tool: dev_* }", ["dev_query", { sql: "TRUNCATE a" }], ["prod_query", { sql: "TRUNCATE a" }]],
  ])("an allow of %s on %s reaches inside what it names", async (id, match, lifted, other) => {
    const { verdict } = gateWith(`rules: [{ id: "${id}", action: allow, match: ${match} }]`)
    expect([await verdict(lifted), await verdict(other)]).toEqual(["allow", "ask"])
  })

  test("an allow about files covers only those files", async () => {
    const { verdict } = gateWith(`rules:
      - { action: allow, match: { files: { path: "src/**" } } }
      - { action: deny, match: { files: { path: "keep/**" } } }`)
    expect(await verdict("cp src/a.ts keep/new.ts")).toBe("deny")
  })

  test("a project's file only tightens", async () => {
    const { verdict, told } = gateWith(
      "rules: [{ id: git.force-push, action: allow, match: { program: git, subcommand: push * me } }]",
      `enabled: false
denylist: [webfetch]
rules:
  - { id: fs.wipe-home, action: allow, match: { program: rm } }
  - { action: ask, match: { program: git } }`,
    )
    const verdicts = [await verdict("rm -rf ~"), await verdict("git push -f o me"), await verdict(["webfetch", {}])]
    expect(verdicts).toEqual(["deny", "ask", "deny"])
    expect(told()).toContain("can only tighten")
  })
})

describe("a rule that is limited to a project", () => {
  async function verdictsIn(folder, commands) {
    const gitFile = `gitdir: ${process.env.HOME}/code/shop/.git/worktrees/fix\n`
    const files = {
      "code/shop/.git/HEAD": "",
      "code/shop/src/a": "",
      "code/shop2/.git/HEAD": "",
      "trees/fix/.git": gitFile,
    }
    const directory = join(writeFiles(process.env.HOME, files), folder)
    writeConfig(
      "rules",
      `rules:
      - { id: sql.*, action: allow, match: { project: ~/code/shop, program: dropdb }, examples: { match: [dropdb a] } }
      - { action: deny, match: { project: [~/work/*, ~/code/shop/], program: make }, examples: { match: [make] } }`,
    )
    const gate = harness([rules], { directory, answer: { kind: "yes" } })
    const verdicts = []
    for (const command of commands)
      verdicts.push((await gate.before("bash", { command })) ? "deny" : gate.prompts.splice(0).length ? "ask" : "allow")
    expect(gate.notices.filter(({ text }) => text.includes("rules.yaml"))).toEqual([])
    return verdicts
  }

  test.each(["code/shop", "code/shop/src", "trees/fix"])("holds in %s", async (folder) => {
    const commands = ["dropdb a", "cd ~/code/shop2 && dropdb a", "make", "cd /tmp && make"]
    expect(await verdictsIn(folder, commands)).toEqual(["allow", "ask", "deny", "deny"])
  })

  test("elsewhere, only a denial holds, for a command that enters the project", async () => {
    const commands = ["dropdb a", "cd ../shop && dropdb a", "make", "cd ../shop && make"]
    expect(await verdictsIn("code/shop2", commands)).toEqual(["ask", "ask", "allow", "deny"])
  })
})

describe("a file with a mistake", () => {
  test.each([
    ["{ action: deny, match: { program: git push } }", "program cannot match"],
    ["{ action: deny, match: { subcommand: push --force } }", "flags go under flags"],
    ["{ action: deny, match: { flags: --context prod } }", "flags cannot match"],
    ['{ action: deny, match: { command_match: "\\bmake" } }', "backspace"],
    ["{ id: git.forcepush, action: allow, match: { program: git } }", "this allow does nothing"],
    ["{ action: allow, match: { program: git, operand: a } }", 'unknown key "operand"; the nearest is "operands"'],
    ["{ action: allow, match: { program: git, operands: } }", '"operands" has no value'],
    ["{ action: deny, match: { tool: *_delete } }", "starts with * in quotes"],
    ["{ action: deny, match: { program: a }, examples: { match: [b] } }", "does not match its example"],
    [
      "{ id: sql.drop-table, action: allow, match: { program: dropdb }, examples: { match: [dropdb a] } }",
      "sql.drop-database still asks about this rule's example",
    ],
    ["{ action: ask, match: { program: rm }, examples: { match: [rm -rf /] } }", "fs.wipe-system denies"],
    ["{ action: deny, match: { program: make, project: shop } }", "starts with / or ~/"],
  ])("%s is reported with its line", (rule, message) => {
    const lines = gateWith(`rules:\n  - ${rule}`).told().split("\n")
    expect(lines.find((line) => line.includes(message))).toContain("rules.yaml:2: ")
  })

  test("a deny behind an allow is reported", () => {
    const { told } = gateWith(`rules:
      - { action: allow, match: { program: git } }
      - { action: deny, match: { program: git, subcommand: push }, examples: { match: [git push] } }`)
    expect(told()).toContain("rules.yaml:3: an earlier allow")
  })

  test("broken at start, changes ask; broken later, the last good version holds", async () => {
    const { verdict } = gateWith("rules: [")
    expect([await verdict("ls"), await verdict("make")]).toEqual(["allow", "ask"])
    writeConfig("rules", "rules: [{ action: deny, match: { program: make } }]")
    expect([await verdict("touch a"), await verdict("make")]).toEqual(["allow", "deny"])
    writeConfig("rules", "rules: [")
    expect([await verdict("touch a"), await verdict("make")]).toEqual(["allow", "deny"])
  })

  test("a misnamed file and a dangling link are not taken for no file", async () => {
    const folder = writeFiles(join(process.env.HOME, ".config/SFFMC"), { "rules.yml": "" })
    expect(gateWith().told()).toContain("rules.yml: this file is not read")
    symlinkSync("gone.yaml", join(folder, "rules.yaml"))
    expect(await gateWith().verdict("make")).toBe("ask")
  })
})
