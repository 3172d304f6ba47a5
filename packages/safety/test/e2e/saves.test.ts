import { expect, test } from "bun:test"
import { spawn } from "node:child_process"
import { once } from "node:events"
import { statSync } from "node:fs"
import { join } from "node:path"
import { setTimeout as sleep } from "node:timers/promises"
import { COMMIT_ALL, sh } from "../saves/project.ts"
import { bash, call, onBothHosts, sharedServer } from "../support/real-hosts.ts"

const files = {
  "project/src/a.txt": "a\n",
  "project/lib/b.txt": "b\n",
  "project/.gitignore": ".env\n*.db\n",
  // The gate cannot read what this does.
  "project/tidy.js": 'for (const name of process.argv.slice(2)) require("fs")["rm" + "Sync"](name.toLowerCase())',
}

const config = {
  mcp: { ci: { type: "local", command: [process.execPath, join(import.meta.dirname, "mcp-server.ts")] } },
  permission: { bash: { "node tidy.js ASK*": "ask" } },
}

/** Holds its rows in the write-ahead log, and keeps the database open until its input ends. */
const DATABASE_SERVER = `import sqlite3, sys
db = sqlite3.connect("live.db", isolation_level=None)
db.executescript("pragma journal_mode=wal; create table t(a); insert into t values (1), (2), (3)")
print("ready", flush=True)
sys.stdin.read()`
const COUNT_ROWS = `python3 -c "import sqlite3; print(*sqlite3.connect('live.db').execute('select count(*) from t').fetchone())"`

onBothHosts((host) => {
  const server = sharedServer(host, { files, config })

  test("what git has goes silently; the user's work asks, is saved on yes, and comes back", async () => {
    sh(server.project, COMMIT_ALL)
    server.write({ "project/src/draft.txt": "mine\n" })
    const session = await server.session()
    const { prompts, results } = await session.prompt([bash("rm -r lib"), bash("rm -r src")], { answer: "yes" })
    expect(prompts).toEqual([expect.stringContaining("1 untracked file, 5 B: src/draft.txt")])
    expect(results.join()).not.toContain("destroyed")
    expect(["lib", "src"].filter(server.exists)).toEqual([])
    expect(await session.command("restore")).toContain("rm -r src")
    await session.command("restore", "last")
    expect([server.read("src/draft.txt"), server.read("src/a.txt")]).toEqual(["mine\n", "a\n"])
  })

  test("what a program, a file tool or a background command destroys is announced, and comes back", async () => {
    const long = Array.from({ length: 300 }, (_, n) => `thought number ${n}\n`).join("")
    const own = { ".env": "MODE=dev\n", "app.db": "rows", "plan.md": long, "later.md": "later\n" }
    server.write(Object.fromEntries(Object.entries(own).map(([name, text]) => [`project/${name}`, text])))
    const session = await server.session()
    const { prompts, results } = await session.prompt([
      bash("node tidy.js .ENV APP.DB; exit 1"),
      call("read", { filePath: "plan.md" }),
      call("write", { filePath: "plan.md", content: "// rest as before\n" }),
      bash("(while [ ! -e go ]; do sleep 0.02; done; node tidy.js LATER.MD) >/dev/null 2>&1 &"),
      bash("touch go; while [ -e later.md ]; do sleep 0.02; done"),
    ])
    expect(prompts).toEqual([])
    expect(results[0]).toMatch(/destroyed the user's work: 2 files, 13 B: app\.db, \.env\..*\/restore \w{8}/)
    expect([results[2], results[4]]).toEqual([
      expect.stringContaining(": plan.md."),
      expect.stringContaining(": later.md."),
    ])
    expect(server.shown.join()).toMatch(/destroyed your work: 2 files.*\/restore \w{8}/)
    for (let times = 0; times < 3; times++) await session.command("restore", "last")
    expect(Object.keys(own).map(server.read)).toEqual(Object.values(own))
  })

  test("the agent's own work goes without a prompt, and is saved", async () => {
    sh(server.project, "git add -A && git commit -qm second")
    const session = await server.session()
    const { prompts } = await session.prompt([
      call("write", { filePath: "probe/one.txt", content: "1" }),
      bash("echo 2 > probe/two.txt"),
      call("edit", { filePath: "src/a.txt", oldString: "a", newString: "tried" }),
      bash("git restore src/a.txt"),
      bash("rm -r probe"),
    ])
    expect([prompts, server.exists("probe"), server.read("src/a.txt")]).toEqual([[], false, "a\n"])
    await session.command("restore", "last")
    expect(server.read("probe/two.txt")).toBe("2\n")
  })

  test("so does what an MCP tool, the patch tool and parallel calls destroy, and a patch in node_modules", async () => {
    const own = {
      "one.md": "1\n",
      "two.md": "2\n",
      "three.md": "3\n",
      "four.md": "4\n",
      "node_modules/dep/fix.js": "mine\n",
    }
    server.write({ "project/node_modules/dep/index.js": "installed\n" })
    server.write(Object.fromEntries(Object.entries(own).map(([name, text]) => [`project/${name}`, text])))
    sh(server.project, "touch -d '1 minute' node_modules/dep/fix.js")
    const args = { file: join(server.project, "one.md") }
    const session = await server.session()
    const { results } = await session.prompt(
      [
        host.major === 1
          ? call("ci_take", args)
          : call("execute", { code: `await tools.ci.take(${JSON.stringify(args)})` }),
        call("apply_patch", { patchText: "*** Begin Patch\n*** Delete File: two.md\n*** End Patch" }),
        { calls: ["THREE.MD", "FOUR.MD"].flatMap((name) => bash(`node tidy.js ${name}`).calls) },
        bash("rm -r node_modules"),
      ],
      { model: "mock/gpt-5" },
    )
    for (const name of ["one", "two", "three", "four"])
      expect(results.join()).toMatch(new RegExp(`destroyed .*${name}\\.md`))
    for (let times = 0; times < 9 && !server.exists("node_modules"); times++) await session.command("restore", "last")
    expect(Object.keys(own).map(server.read)).toEqual(Object.values(own))
  })

  test("an edit made while the host's own prompt is open comes back", async () => {
    server.write({ "project/asked.md": "first\n" })
    const session = await server.session()
    const answer = async () => {
      server.write({ "project/asked.md": "first\nand a second thought\n" })
      await sleep(500)
      return "yes"
    }
    const { prompts, results } = await session.prompt([bash("node tidy.js ASKED.MD")], { answer })
    expect([prompts.length, results[0]]).toEqual([1, expect.stringContaining("1 file, 27 B: asked.md")])
    await session.command("restore", "last")
    expect(server.read("asked.md")).toBe("first\nand a second thought\n")
  })

  test("large files come back, and a database with the rows that a running server had in its log", async () => {
    const sums = sh(server.project, "for n in 1 2; do yes $n | head -c 11000000 > $n.mp4; done; cksum ?.mp4")
    const database = spawn("python3", ["-c", DATABASE_SERVER], { cwd: server.project })
    try {
      await once(database.stdout, "data")
      const session = await server.session()
      const { results } = await session.prompt([bash("node tidy.js 1.MP4 2.MP4 LIVE.DB LIVE.DB-WAL")])
      expect(results[0]).toMatch(/destroyed the user's work: 3 files, 22 MB: live\.db, /)
      expect(await session.command("restore", "last")).toContain(`live.db is open in process ${database.pid}`)
      database.kill("SIGKILL")
      await once(database, "exit")
      await session.command("restore", "last")
    } finally {
      database.kill("SIGKILL")
    }
    expect(sh(server.project, `cksum ?.mp4 && ${COUNT_ROWS}`)).toBe(`${sums}3\n`)
    expect(statSync(join(server.project, "1.mp4")).nlink).toBe(1)
  })
})
