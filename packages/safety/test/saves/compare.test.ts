// Each script really runs, on canary files, behind a command that the gate cannot read.
import { expect, test } from "bun:test"
import { spawn } from "node:child_process"
import { once } from "node:events"
import { writeFileSync } from "node:fs"
import { join } from "node:path"
import { until } from "../../src/hosts/rehearsal/until.ts"
import { readAudit } from "../../src/platform/audit.ts"
import { changesOfSessions } from "../../src/saves/report.ts"
import { COMMIT_ALL, open, project, snapshot, YES } from "./project.ts"

const EDIT = "echo my line >> src/a.ts"
const LONG = "seq -f 'thought %g' 300 > plan.md"
const SIDE = "git switch -qc side && echo s > s && git add s && git commit -qm side && git switch -q main"
const SUBMODULE = "git -c protocol.file.allow=always submodule -q add ./ sub && git commit -qm sub"
/** Three commits, of which the last conflicts with `side`. Each side's lines are many. */
const DIVERGED = `git switch -qc side && seq -f 'theirs %g' 30 > src/a.ts && echo s > s && git add -A && git commit -qm side && git switch -q main &&
  for n in 1 2; do echo $n > $n && git add -A && git commit -qm $n; done && seq -f 'ours %g' 30 > src/a.ts && git commit -qam ours`
const MERGING = `${DIVERGED} && ! git merge -q side`
const REBASING = `${DIVERGED} && ! git rebase -q side 2>&1`
const HISTORY =
  "git for-each-ref refs/heads; git stash list --format=%H; git ls-files -s; git fsck --no-dangling; cat .git/hooks/pre-push 2>&1 || :"

test.each([
  ["echo A=1 > .env && echo x > app.db && echo n > n.txt", "rm .env app.db n.txt", "3 files, 8 B: app.db, .env, n.txt"],
  [LONG, "echo '// rest as before' > plan.md", "plan.md"],
  [EDIT, "git checkout -q .", "src/a.ts"],
  [`git update-index --skip-worktree src/a.ts && ${EDIT}`, "rm -r src", "1 file, 10 B: src/a.ts"],
  [`${EDIT} && git add -A && echo other > src/a.ts`, "git reset -q", "src/a.ts"],
  [`${SUBMODULE} && echo mine > sub/new.txt`, "git -C sub clean -qf", "sub/new.txt"],
  [`mkdir inner && cd inner && echo x > x && ${COMMIT_ALL}`, "rm -rf inner/x inner/.git/refs", "1 commit"],
  [SIDE, "git branch -qD side && git reflog expire --expire=now --all && git gc -q --prune=now", "1 commit"],
  [`${EDIT} && git stash -q`, "git stash clear", "1 stash"],
  [
    `${SIDE} && ${EDIT} && git stash -q && echo hook > .git/hooks/pre-push`,
    "rm -rf .git src",
    "2 commits on no other ref; 1 stash",
  ],
  ["echo one > a.txt", "cp -p a.txt .git/t && echo two > a.txt && touch -r .git/t a.txt", "a.txt"],
  [`${SIDE} && git gc -q && ${EDIT} && git add -A && git stash -q`, "rm -rf .git/objects/??", "1 stash"],
  [
    "git config core.trustctime false && git config core.checkStat minimal && touch -d 2020-01-01 src/a.ts && git status -s && sleep 1 && echo z > src/a.ts && touch -d 2020-01-01 src/a.ts && sleep 0.03",
    "rm src/a.ts",
    "src/a.ts",
  ],
  ["printf 'MODE=dev\\nPORT=1\\nKEY=abc\\n' > .env", "sed -i s/abc// .env", ".env"],
  [
    "touch -d 2020-01-01 src/a.ts && git status -s && echo z > src/a.ts && touch -d 2020-01-01 src/a.ts && sleep 0.05",
    "rm src/a.ts",
    "src/a.ts",
  ],
  [`${MERGING} && seq -f 'by hand %g' 30 > src/a.ts`, "git checkout -q --ours src/a.ts", "src/a.ts"],
  [SIDE, "find .git/objects -type f -exec sed -i '1s/^/ /' {} +", "2 commits"],
  [`${SIDE} && git gc -q`, "sed -i s/PACK/pack/ .git/objects/pack/*.pack", "2 commits"],
  ["echo x > notes-shm", "rm notes-shm", "notes-shm"],
  ["mkdir ~ && echo A=1 > ~/shared && ln -s ~/shared .env", ": > .env", "shared"],
  ["mkdir d && echo x > d/x", "rm -r d && ln -s src d", "d/x"],
])("after `%s`, `%s` is announced and undone", async (setup, text, named) => {
  const { script, command, notices, directory, sh } = project(setup)
  const state = () => [Object.entries(snapshot(directory)).filter(([path]) => !path.includes(".git/")), sh(HISTORY)]
  const original = state()
  const note = await script(text)
  const [, id] = /\/restore (\w{8})/.exec(note)
  expect(note).toContain(named)
  expect(notices.map(({ text }) => text)).toEqual([expect.stringMatching(new RegExp(`${named}.*/restore ${id}`))])
  expect(readAudit().filter(({ event }) => event === "destroyed")).toMatchObject([{ id, sessionID: "main" }])
  expect((await command("restore", "last")).reply).toStartWith(`Restored ${id}`)
  expect(state()).toEqual(original)
})

test.each([
  [EDIT, "echo more >> src/a.ts && sed -i 1s/a/b/ src/a.ts", []],
  [LONG, "sed -i 's/^/    /; s/$/;/' plan.md", []],
  [`${EDIT} && echo n > n.txt`, "git add -A && git commit -qm work && git commit -q --amend -m better", []],
  [`${EDIT} && echo n > n.txt`, "git stash -qu", []],
  ["git config core.autocrlf input && printf 'a\\r\\nmine\\r\\n' > src/a.ts", "git stash -q 2>&1", []],
  [`${EDIT} && git stash -q`, "git stash pop -q", []],
  [`${EDIT} && git commit -qam work`, "git reset -q HEAD~1 && git gc -q", []],
  ["echo n > n.txt", "mkdir docs && mv n.txt docs", []],
  [
    "mkdir -p dist node_modules/p && cp -p notes.md dist/a.js && cp -p notes.md node_modules/p/i.json",
    "rm -r dist node_modules src",
    [],
  ],
  ["mkdir dist && cp -p notes.md dist/a.js", "rm -r dist", []],
  ["echo lib >> .gitignore && mkdir lib && cp -p notes.md lib/a.js", "rm -r lib", []],
  [MERGING, "git merge --abort", []],
  [MERGING, "git checkout -q --theirs src/a.ts", []],
  [REBASING, "git checkout -q --theirs src/a.ts && git add -A && GIT_EDITOR=true git rebase --continue", []],
  [`${DIVERGED} && ${LONG} && git add -A`, "! git rebase -q --autostash side 2>&1", []],
  [`${DIVERGED} && echo mine >> notes.md && ! git rebase -q --autostash side 2>&1`, "git rebase --abort 2>&1", []],
  [SIDE, "cp -r .git/objects .git/twin && rm -rf .git/objects && mv .git/twin .git/objects", []],
  // These may lose a little, so they are listed.
  [LONG, "sed -i /200/d plan.md", ["loss"]],
  [LONG, "head -150 plan.md > one.md && tail -150 plan.md > two.md && rm plan.md", ["loss"]],
  [LONG, "gzip plan.md", ["loss"]],
  ["git tag -am why v1", "git tag -d v1", ["minor"]],
  ["seq -f 'pinned %g' 300 > yarn.lock", "echo new > yarn.lock", ["minor"]],
  ["echo x > run.log", "rm run.log", ["minor"]],
  ["cp /bin/sh app && touch main.o && echo x | tee main.d a.js.map > a.js", "rm app main.d a.js", ["minor"]],
])("after `%s`, `%s` says nothing", async (setup, text, listed) => {
  const { script, saves, notices } = project(setup)
  expect([await script(text), notices]).toEqual(["", []])
  expect((await saves()).map(({ kind }) => kind)).toEqual(listed)
})

test("what a prompt has named is not announced again, but is logged", async () => {
  const { run, notices } = project(`${EDIT} && git add -A && ${EDIT} && echo A=1 > .env`, YES)
  expect([await run("git reset -q --hard"), await run("rm .env"), notices]).toEqual(["", "", []])
  expect(readAudit().filter(({ event }) => event === "destroyed")).toHaveLength(2)
})

test("resolving the user's conflict with a file tool loses nothing", async () => {
  const { agent, sh, saves } = project(MERGING)
  const note = await agent("write", { filePath: "src/a.ts", content: "both" }, () => sh("echo both > src/a.ts"))
  expect([note, await saves()]).toEqual(["", []])
})

test.if(process.getuid?.() === 0).each([
  [SIDE, "find . -type f -exec truncate -s 0 {} +"],
  [SIDE, "find .git/objects -type f -exec truncate -s 9 {} +"],
  [`${SIDE} && git gc -q`, "truncate -s 99 .git/objects/pack/*.pack"],
])("after `%s`, history that root writes into with `%s` comes back, and is announced once", async (setup, text) => {
  const { script, command, sh } = project(setup)
  const original = sh(HISTORY)
  expect(await script(text)).toContain("2 commits")
  expect(await script("touch .git/index")).toBe("")
  await command("restore", "last")
  expect(sh(HISTORY)).toBe(original)
})

test("work that a stopped rebase has put aside comes back as a stash", async () => {
  const { run, command, sh } = project(
    `${DIVERGED} && echo mine >> notes.md && ! git rebase --autostash side 2>&1`,
    YES,
  )
  await run("rm -r .git/rebase-merge")
  await command("restore", "last")
  expect(sh("git stash show -p")).toContain("+mine")
})

test("a backup is the user's work once the file itself is gutted, but not after a small edit", async () => {
  const { script } = project(`${LONG} && ${EDIT}`)
  expect(await script("sed -i.bak 1s/a/b/ src/a.ts")).toBe("")
  expect(await script("rm src/a.ts.bak")).toBe("")
  expect(await script("cp -b notes.md plan.md")).toBe("")
  expect(await script("cp -b src/b.ts plan.md")).toContain("plan.md~")
})

test("a name that is not UTF-8 is saved like any other", async () => {
  const { script, command, sh } = project("echo mine > $'caf\\xe9.txt' && echo A=1 > .env")
  expect(await script("rm .env caf*")).toContain("2 files")
  await command("restore", "last")
  expect(sh("cat .env $'caf\\xe9.txt'")).toBe("A=1\nmine\n")
})

test("a call that fails is compared too", async () => {
  const { start, sh, saves } = project("echo n > n.txt")
  const end = await start("files_tidy", {})
  sh("rm n.txt")
  await end("the server went away")
  expect(await saves()).toMatchObject([{ command: "files_tidy", summary: "1 file, 2 B: n.txt" }])
})

test("of calls that run together, and of two processes, each answers for what it names", async () => {
  const { start, sh, directory, saves } = project("echo 1 > one && echo 2 > two && echo 3 > three")
  const other = open(directory)
  const ends = [
    await start("bash", { command: "rm one" }),
    await start("bash", { command: "./unreadable" }),
    await other.start("bash", { command: "rm three" }),
  ]
  sh("rm one three")
  const notes = [await ends[2]()]
  sh("rm two")
  notes.push(await ends[1](), await ends[0]())
  expect(notes.map((note) => /B: (.*?)\. /.exec(note)?.[1])).toEqual(["three", "two", "one"])
  expect(await saves()).toHaveLength(3)
})

test("what a background command destroys later is announced", async () => {
  const { agent, sh, notices, command } = project("echo n > n.txt")
  await agent("bash", { command: "./unreadable &" }, () => {})
  sh("rm n.txt")
  await agent("bash", { command: "ls" })
  expect(notices[0].text).toMatch(/in the background.*n\.txt/)
  await command("restore", "last")
  expect(sh("cat n.txt")).toBe("n\n")
})

test("a background command's later writes are not in the way of a restore, and a line that it takes is listed", async () => {
  const { agent, sh, command } = project("echo my plan > plan.txt && seq 9 > list.txt")
  await agent("bash", { command: "./serve > plan.txt &" }, () => sh(": > plan.txt"))
  sh("echo listening >> plan.txt")
  await agent("bash", { command: "ls" })
  sh("sed -i 1d list.txt")
  await agent("bash", { command: "ls" })
  for (let times = 0; times < 2; times++) await command("restore", "last")
  expect(sh("cat plan.txt && head -1 list.txt")).toBe("my plan\n1\n")
})

test("commits that only a remote's ref held come back, and nothing is said", async () => {
  const theirs = "git update-ref refs/remotes/old/idea $(git commit-tree -p HEAD -m theirs HEAD^{tree})"
  const { script, sh, command } = project(
    `git remote add old ../none && git update-ref refs/remotes/old/main HEAD && ${theirs}`,
  )
  expect(await script("git remote remove old && git prune")).toBe("")
  expect((await command("restore", "last")).reply).toContain("branch old/idea")
  expect(sh("git log --format=%s --remotes")).toBe("theirs\nfirst\n")
})

const sqlite = (sql) =>
  `python3 -c "import sqlite3, sys; sqlite3.connect('app.db').executescript(sys.argv[1])" "${sql}"`
const NUMBERS = "with recursive n(i) as (select 1 union all select i + 1 from n where i < 3000)"

test.each([
  ["delete from keyed where a = 1500", 1],
  ["update long set a = substr(a, 1, 19999) || 'x' ", 1],
  ["drop view few", 1],
  ["drop index by_a; vacuum", 0],
  ["alter table long add b; insert into keyed values (0, 0); create index by_b on keyed(b)", 0],
])("in a database, `%s` makes %d listed saves", async (sql, listed) => {
  const { script, saves } = project(
    sqlite(`create table keyed(a primary key, b) without rowid; ${NUMBERS} insert into keyed select i, -i from n;
      create table long(a); insert into long values (hex(randomblob(10000))); create index by_a on long(a);
      create view few as select * from keyed limit 3`),
  )
  expect(await script(sqlite(sql))).toBe("")
  expect(await saves()).toHaveLength(listed)
})

test.each([
  ["drop table users", true],
  ["update users set mail = null", true],
  ["delete from users; insert into users select 'new' || i, 'x' from events limit 50", true],
  ["alter table users add slug; update users set slug = upper(name)", false],
  ["alter table users rename to people", false],
  ["update state set at = 'later'; delete from users where name = 'user7'", false],
])("beside a larger table, `%s` is announced: %p", async (sql, isAnnounced) => {
  const { script } = project(
    sqlite(`create table events as ${NUMBERS} select i from n; create table state as select 'now' at;
      create table users as select 'user' || i name, i || '@example.com' mail from events limit 50`),
  )
  expect((await script(sqlite(sql))).includes("destroyed")).toBe(isAnnounced)
})

test("a file that some program of the user's keeps rewriting is announced once at most", async () => {
  const tick = `echo "{ $RANDOM$RANDOM $RANDOM$RANDOM }" > state.json`
  const { script, sh, notices } = project(tick)
  for (let times = 0; times < 4; times++) await script(tick).then(() => sh(tick))
  expect(notices).toHaveLength(1)
})

test("a large file's version is kept if it lost something, however routine, and not if it only grew", async () => {
  const fill = (word) => `seq -f '${word} %g' 100000 > state.json`
  const { script, saves, sh } = project(fill("first1"))
  await script("echo more >> state.json")
  expect(await saves("--all")).toEqual([])
  for (const word of ["second", "third3", "fourth"]) {
    sh(fill(word))
    await script(":")
  }
  await script(fill("seeded"))
  expect((await saves("--all")).at(-1)).toMatchObject({
    command: "./unreadable",
    summary: "1 file, 1.3 MB: state.json",
  })
})

test("work that the agent first copied or split up is not announced, and `last` undoes a real loss before that", async () => {
  const { script, command, sh } = project(`${LONG} && echo mine > draft.txt`)
  await script("rm draft.txt")
  for (const text of ["head -200 plan.md > one.md", "sed -i 1,200d plan.md", "echo own > own.txt", "rm own.txt"])
    expect(await script(text)).toBe("")
  await command("restore", "last")
  expect(sh("cat draft.txt")).toBe("mine\n")
})

test("`last` takes the agent's deleted work before an older edit that lost a line", async () => {
  const { script, command } = project(LONG)
  for (const text of ["sed -i 7d plan.md", "echo own > own.txt", "rm own.txt"]) await script(text)
  expect((await command("restore", "last")).reply).toContain("own.txt")
})

test("what the user deletes between turns is not the agent's doing", async () => {
  const { script, emit, sh, notices, saves } = project("echo n > n.txt")
  await script(":")
  await emit({ type: "turn.ended", sessionID: "main", how: "finished" })
  sh("rm n.txt")
  expect([await script(":"), notices, await saves("--all")]).toEqual(["", [], []])
})

const SERVER = `import sqlite3, sys
db = sqlite3.connect("app.db", isolation_level=None)
for line in sys.stdin: print(db.execute(line).fetchall(), flush=True)`

test.each([
  ["rm app.db", "select 1"],
  ["python3 -c \"import sqlite3; sqlite3.connect('app.db').execute('drop table t')\"", "select 1"],
  [
    "python3 -c \"import sqlite3; sqlite3.connect('app.db').execute('drop table t')\"",
    "pragma wal_checkpoint(truncate)",
  ],
])("`%s` under a server that last ran `%s`: every row comes back", async (text, last) => {
  const { script, command, directory, sh } = project()
  const server = spawn("python3", ["-c", SERVER], { cwd: directory })
  let answers = ""
  server.stdout.on("data", (data) => {
    answers += data
  })
  try {
    server.stdin.write(`pragma journal_mode=wal\ncreate table t(a)\ninsert into t values (1), (2), (3)\n${last}\n`)
    await until("the server", () => answers.split("\n").length > 4)
    expect(await script(text)).toMatch(/destroyed.*: app\.db\. /)
    const { failed, reply } = await command("restore", "last")
    expect([failed, reply.includes("Restored")]).toEqual([true, false])
    expect(reply).toContain(`open in process ${server.pid}. Stop that program`)
  } finally {
    server.stdin.end()
    await once(server, "exit")
  }
  expect((await command("restore", "last")).reply).toStartWith("Restored")
  expect(sh(`python3 -c "import sqlite3; print(*sqlite3.connect('app.db').execute('select sum(a) from t'))"`)).toBe(
    "(6,)\n",
  )
})

test.each([
  ["mv app.db new.db", true],
  ["mv app.db new.db && mv app.db-wal new.db-wal", false],
])("with its rows in the log, `%s` destroys a database: %p", async (text, isLoss) => {
  const fill = "db.executescript('pragma journal_mode=wal; create table t(a); insert into t values (1)')"
  const { script } = project(`python3 -c "import os, sqlite3; db = sqlite3.connect('app.db'); ${fill}; os._exit(0)"`)
  expect((await script(text)).includes("destroyed")).toBe(isLoss)
})

test("a report has what was destroyed, and the net change to files and commits", async () => {
  const { script, agent, emit, directory } = project("echo n > n.txt", {
    parentOf: (id) => (id === "child" ? "main" : undefined),
  })
  await script("rm n.txt")
  await script("echo 1 > brief && git commit -q --allow-empty -m done")
  await agent("write", { filePath: "new.txt" }, () => writeFileSync(join(directory, "new.txt"), "x"), "child")
  await script("rm brief && echo x >> src/a.ts")
  await emit({ type: "turn.stopping", sessionID: "main", text: "" })
  expect(await changesOfSessions(["main", "child"])).toMatchObject({
    destroyed: [{ summary: "1 file, 2 B: n.txt", isKept: true }],
    created: ["new.txt"],
    changed: ["src/a.ts"],
    deleted: ["n.txt"],
    commits: [{ subject: "done" }],
  })
})
