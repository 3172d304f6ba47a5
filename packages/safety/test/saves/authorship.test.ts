import { expect, setSystemTime, test } from "bun:test"
import { mkdirSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { writeFiles } from "../support/scratch.ts"
import { open, project, YES } from "./project.ts"

const EDIT = "echo more >> src/a.ts"

test("the agent's files, edits, stash and branch go without a prompt, also a subagent's, and after a restart", async () => {
  const { script, agent, directory, emit } = project(":", { parentOf: (id) => (id === "child" ? "main" : undefined) })
  await script("git switch -qc try && echo t > t && git add t && git commit -qm try && git switch -q main")
  await script("echo s >> notes.md && git stash -q && mkdir demo && echo 1 > demo/1 && echo x >> src/b.ts")
  await agent("edit", { filePath: "src/a.ts" }, () => writeFileSync(join(directory, "src/a.ts"), "edited"), "child")
  await emit({ type: "plugin.closing" })
  const { verdict } = open(directory)
  const commands = ["rm -rf demo", "git reset --hard", "git stash drop", "git branch -D try"]
  for (const command of commands) expect(await verdict(command)).toBe("allow")
  for (const command of commands) expect(await verdict(command, "another")).toContain("Would lose")
})

test("a file that the user changed before, between or after the agent's edits is the user's", async () => {
  const { run, verdict, sh } = project(EDIT)
  for (const file of ["src/a.ts", "src/b.ts", "notes.md"]) await run(`echo agent >> ${file}`)
  sh("echo user >> src/b.ts && echo user >> notes.md")
  await run("echo agent >> src/b.ts")
  for (const file of ["src/a.ts", "src/b.ts", "notes.md"])
    expect(await verdict(`git restore ${file}`)).toMatch(/1 modified/)
})

test.each([
  ["mkdir box && mv loose.txt box/", "rm -r box"],
  ["mkdir dist && mv loose.txt dist/", "rm -r dist"],
  ["mkdir box && gzip < loose.txt > box/l.gz && rm loose.txt", "rm -r box"],
  ["git stash -qu", "git stash drop"],
  ["git add -A && git commit -qm all", "git reset --hard HEAD~1"],
])("the user's work stays the user's after `%s`", async (text, command) => {
  const { script, verdict } = project("echo mine > loose.txt")
  await script(text)
  expect(await verdict(command)).toContain("Would lose")
})

test("what changes during a command is the agent's, however long it ran, and is still saved", async () => {
  const { agent, run, command, sh } = project("sleep 0.03") // so that the first look can rely on the files' times
  const act = () => {
    sh("echo generated >> notes.md")
    setSystemTime(Date.now() + 60_000)
  }
  await agent("bash", { command: "./install" }, act).finally(() => setSystemTime())
  await run("git restore notes.md")
  await command("restore", "last")
  expect(sh("cat notes.md")).toBe("notes\ngenerated\n")
})

test("the agent's own .env and files outside the project need no prompt; the user's do", async () => {
  const home = writeFiles(process.env.HOME, { ".tool/mine.conf": "mine\n" })
  mkdirSync(join(home, "work"))
  const { run, verdict, sh } = project()
  await run("echo A=1 > .env && echo x > ~/.tool/theme.conf && mkdir ~/work/try && echo y > ~/work/try/y")
  for (const command of ["rm .env", "rm ~/.tool/theme.conf", "rm -r ~/work/try"])
    expect(await verdict(command)).toBe("allow")
  sh("echo B=2 >> .env")
  for (const command of ["rm .env", "rm -r ~/.tool"]) expect(await verdict(command)).toContain("Would lose 1")
})

test.each([
  ["~/work/try", "mkdir -p ~/work/try/deep && echo 1 > ~/work/try/deep/a", "sed -i.bak s/1/2/ ~/work/try/deep/a"],
  ["~/work/try", "mkdir -p ~/work/try/deep", "tar -cf - src | tar -xf - -C ~/work/try/deep"],
  ["~/work/try", "python3 -m venv --without-pip ~/work/try/env", ":"],
  ["~/work/try", "git worktree add -q --detach ~/work/try", ":"],
  ["try", "git init -q try && cd try && touch a && git add a && git commit -qm a", ":"],
])("%s is the agent's after `%s` and `%s`, until the user adds to it", async (folder, first, second) => {
  writeFiles(process.env.HOME, { "work/mine.txt": "mine\n" })
  const { run, verdict, gate, sh } = project(":", YES)
  for (const text of [first, second]) await run(text)
  gate.answer = { kind: "no" }
  expect(await verdict(`rm -r ${folder}`)).toBe("allow")
  sh(`echo mine > ${folder}/mine.txt`)
  expect(await verdict(`rm -r ${folder}`)).toContain("Would lose 1 untracked file")
})

test("a tool's folder that the agent made in .git is its own", async () => {
  const { run, verdict, sh } = project()
  await run("mkdir .git/tool-state && echo 1 > .git/tool-state/a")
  expect(await verdict("rm -r .git/tool-state")).toBe("allow")
  sh("echo 2 > .git/tool-state/b")
  expect(await verdict("rm -r .git/tool-state")).toContain("fs.git-data")
})

test("the user's commits stay the user's in a repository that the agent copied", async () => {
  const setup = "git init -q one && GIT_COMMITTER_DATE=2020-01-01T00:00 git -C one commit -qm old --allow-empty"
  const { script, verdict } = project(setup)
  await script("cp -r one two")
  expect(await verdict("rm -r two")).toContain("1 commit")
})

test("a stash that has been applied is dropped without a prompt, and its work stays the user's", async () => {
  const { run, verdict } = project(`${EDIT} && echo n > n.txt && git stash -qu`)
  expect(await verdict("git stash drop")).toContain("1 stash")
  await run("git stash apply -q")
  expect(await verdict("git checkout . && git stash drop")).toContain("1 stash")
  await run("git stash drop -q")
  expect(await verdict("git checkout .")).toContain("src/a.ts")
})

test("a grant does not cover work that the user has added since", async () => {
  const { verdict, gate, sh } = project(EDIT, { answer: { ...YES.answer, always: true } })
  await verdict("git reset --hard")
  gate.answer = { kind: "no" }
  expect(await verdict("git reset --hard")).toBe("allow")
  sh(EDIT)
  expect(await verdict("git reset --hard")).toContain("Would lose")
})

test("rows that the user adds to the log of the agent's database are the user's", async () => {
  const { script, sh, emit } = project()
  await script("sqlite3 app.db 'pragma journal_mode=wal; create table t(x)'")
  await emit({ type: "turn.ended", sessionID: "main", how: "finished" })
  sh(`sqlite3 app.db '.dbconfig no_ckpt_on_close on' "insert into t values('mine')"`)
  expect(await script("rm app.db*")).toContain("destroyed the user's work")
})
