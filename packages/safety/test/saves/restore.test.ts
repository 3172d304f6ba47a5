import { expect, test } from "bun:test"
import { chmodSync, mkdirSync, symlinkSync } from "node:fs"
import { join } from "node:path"
import fc from "fast-check"
import { cli } from "../support/cli.ts"
import { freshHome, writeFiles } from "../support/scratch.ts"
import { SEED } from "../support/seed.ts"
import { COMMIT_ALL, project, snapshot, YES } from "./project.ts"

const GIT_STATE = "git for-each-ref refs/heads; git stash list --format=%H; git ls-files -s"

const name = fc.constantFrom("a b", "new\nline", "-dash", "żółć", "日本", 'q"uo\\te', "*", "tab\t", "plain", ":colon")
const entry = fc.record({
  path: fc.array(name, { minLength: 1, maxLength: 3 }).map((names) => `top/${names.join(".d/")}`),
  bytes: fc.oneof(fc.uint8Array({ maxLength: 200 }), fc.constant(Buffer.from("crlf\r\nlf\n"))),
  kind: fc.constantFrom(0o644, 0o755, 0o600, "link", "folder"),
  state: fc.constantFrom("clean", "modified", "staged", "staged and modified", "untracked"),
})

function place(directory, entries) {
  for (const { path, bytes, kind } of entries) {
    mkdirSync(join(directory, path, kind === "folder" ? "" : ".."), { recursive: true })
    if (kind === "link") symlinkSync(`../${bytes.length}`, join(directory, path))
    if (typeof kind !== "number") continue
    writeFiles(directory, { [path]: bytes })
    chmodSync(join(directory, path), kind)
  }
}

const COMMANDS = [
  "rm -rf top",
  "find top -type f -delete",
  "git reset -q --hard",
  "git reset -q --hard HEAD~1",
  "git checkout -q -- .",
  "git restore --staged --worktree top",
  "git clean -qfdx",
  "git rm -qrf top",
  "git stash clear",
  "git branch -qD side",
  "rm -rf .git top && git init -q",
  "find top -type f -exec truncate -s0 {} + && git checkout -q -- .",
]

test("whatever a destructive command takes, restore brings back byte for byte", async () => {
  const entries = fc.uniqueArray(entry, { selector: ({ path }) => path, maxLength: 10 })
  const property = fc.asyncProperty(
    entries,
    fc.constantFrom(...COMMANDS),
    fc.boolean(),
    async (all, destructive, isVisible) => {
      freshHome()
      const history =
        "git switch -qc side && git commit -q --allow-empty -m side && git switch -q main && echo s >> top/kept && git stash -q"
      const { agent, command, directory, sh } = project(history, {
        ...YES,
        files: { "top/kept": "1" },
        init: COMMIT_ALL,
      })
      const change = (states, text) => {
        const files = all.filter(({ state, kind }) => typeof kind === "number" && states.includes(state))
        writeFiles(
          directory,
          Object.fromEntries(files.map(({ path, bytes }) => [path, Buffer.concat([bytes, Buffer.from(text)])])),
        )
      }
      place(
        directory,
        all.filter(({ state }) => state !== "untracked"),
      )
      sh("echo 2 > top/kept && git add -A 2>&1 && git commit -qm second")
      change(["staged", "staged and modified"], "staged")
      sh("git add -A 2>&1 && echo 3 > top/kept && echo u > top/loose")
      change(["modified", "staged and modified"], "modified")
      place(
        directory,
        all.filter(({ state }) => state === "untracked"),
      )

      const original = [snapshot(directory), sh(GIT_STATE)]
      await agent("bash", { command: isVisible ? destructive : "./unreadable" }, () =>
        sh(`${destructive} && git reflog expire --expire-unreachable=now --all && git gc -q --prune=now`),
      )
      expect([snapshot(directory), sh(GIT_STATE)]).not.toEqual(original)
      expect(await command("restore", "last")).not.toHaveProperty("failed")
      expect([snapshot(directory), sh(GIT_STATE)]).toEqual(original)
    },
  )
  await fc.assert(property, { seed: SEED, numRuns: Number(process.env.RUNS ?? 12), endOnFailure: true })
}, 600_000)

test("restoring saves what it overwrites, and can take one path", async () => {
  const { agent, command, sh, directory } = project("echo one > src/a.ts && echo two > 'src/b c.ts'", YES)
  await agent("bash", { command: "rm -r src" })
  sh("mkdir src && echo newer > src/a.ts")
  const { stdout } = cli(["restore", "last", "b c.ts"], { cwd: join(directory, "src") })
  expect([stdout, sh("cat src/*")]).toEqual([expect.stringContaining("1 file: src/b c.ts"), "newer\ntwo\n"])

  const { data } = await command("restore", "last --force")
  expect(sh("cat src/a.ts")).toBe("one\n")
  await command("restore", data.undo.id)
  expect(sh("cat src/a.ts")).toBe("newer\n")
  expect(cli(["restore"], { cwd: directory }).stdout).toMatch(/\d\d:\d\d:\d\d +rm -r src +\(restored\) 2 files/)
})

test.each([
  ["rm -r box", "echo other > box", "cat box/one", "1\n"],
  ["rm plan", "mkdir plan && echo other > plan/a", "cat plan", "2\n"],
  ["rm plan", "mv box/one plan", "cat box/one plan", "1\n2\n"],
])("what `%s` took comes back after `%s` too", async (first, second, show, shown) => {
  const { script, command, sh } = project("mkdir box && echo 1 > box/one && echo 2 > plan")
  for (const text of [first, `sleep 0.02 && ${second}`]) await script(text)
  await command("restore", "last")
  expect(sh(show)).toBe(shown)
})

test("a symlink that took a file's place is replaced, not written through", async () => {
  const { agent, command, sh } = project("echo one > src/a.ts")
  await agent("bash", { command: "rm src/a.ts" })
  sh("ln -s ../notes.md src/a.ts")
  await command("restore", "last --force")
  expect(sh("cat src/a.ts notes.md")).toBe("one\nnotes\n")
})

test("a branch that has moved on keeps its place, and the saved commits get their own", async () => {
  const { agent, command, sh } = project("git commit -q --allow-empty -m lost", YES)
  await agent("bash", { command: "git reset -q --hard HEAD~1" })
  sh("git commit -q --allow-empty -m later")
  const { data } = await command("restore", "last")
  expect(sh(`git log --no-walk=unsorted --format=%s main restored/${data.restored.id}/main`)).toBe("later\nlost\n")
})

test("a nested repository comes back with its history", async () => {
  const { agent, command, sh } = project(`mkdir inner && cd inner && echo x > x && ${COMMIT_ALL}`, YES)
  await agent("bash", { command: "rm -rf inner" })
  await command("restore", "last")
  expect(sh("cd inner && git fsck && git status -s && git log --format=%s")).toBe("first\n")
})

test.each([["last"], ["0000"], ["--", "-x"]])("restore %s with nothing saved fails clearly", (...args) => {
  expect(cli(["restore", ...args], { cwd: project().directory })).toMatchObject({
    exitCode: 1,
    stdout: expect.stringMatching(/^No/),
  })
})

test("`last` undoes one loss after another, and leaves alone what the user has changed since", async () => {
  const { script, command, sh } = project("echo first draft > plan.md && echo A=1 > .env && echo old > old.txt")
  await script("rm old.txt")
  await script("echo gutted > plan.md")
  sh("echo mine again > plan.md")
  await script("rm .env")
  await command("restore", "last")
  expect(sh("cat .env plan.md")).toBe("A=1\nmine again\n")

  const { reply, failed, data } = await command("restore", "last")
  expect([reply, failed]).toEqual([
    expect.stringContaining("Left alone, because it has been changed since: plan.md"),
    true,
  ])
  await command("restore", "last")
  expect(sh("cat old.txt plan.md")).toBe("old\nmine again\n")
  expect((await command("restore", "last")).reply).toContain("No loss is left")
  await command("restore", `${data.restored.id} --force`)
  expect(sh("cat plan.md")).toBe("first draft\n")
})

test("the agent's later edits do not keep a file from coming back", async () => {
  const { script, command, sh } = project("echo first draft > plan.md")
  await script("echo gutted > plan.md")
  await script("echo more >> plan.md")
  await command("restore", "last")
  expect(sh("cat plan.md")).toBe("first draft\n")
})

test("the command line lists, shows, rehearses and forgets", async () => {
  const { script, sh, directory } = project("printf 'one\\ntwo\\n' > plan.md && echo TOKEN=hunter2hunter2 > .env")
  await script("echo three >> plan.md")
  await script("rm .env && sed -i /two/d plan.md")
  const restore = (...args) => cli(["restore", ...args], { cwd: directory }).stdout
  const listed = (...args) => JSON.parse(restore("--json", ...args)).map(({ kind }) => kind)
  expect([listed(), listed("--all")]).toEqual([["loss"], ["version", "loss"]])
  const shown = restore("show", "last")
  expect(shown).toMatch(/gone +\.env.*\n +differs +plan\.md[\s\S]*\n one\n\+two\n three/)
  expect(shown).not.toContain("hunter2")
  expect([restore("last", "--dry-run"), sh("cat plan.md")]).toEqual([
    expect.stringMatching(/^Would restore.*\n +2 files/),
    "one\nthree\n",
  ])
  const asAgent = { cwd: directory, env: { ...process.env, AGENT: "1", OPENCODE: "1" } }
  expect(cli(["restore", "Forget", "--all"], asAgent).exitCode).toBe(1)
  expect(restore("forget", "last")).toContain("Removed 1 save")
  expect(listed("--all")).toEqual(["version"])
})

test("show gives the changes in commits, stashes and the index, but not in secret files, and writes nothing", async () => {
  const { script, command, sh } = project(`git switch -qc side && echo committed > s && echo KEY=hush > .env &&
    git add -f s .env && git commit -qm side && git switch -q main && echo stashed > loose && git stash -qu &&
    echo staged >> src/a.ts && git add src && echo other > src/a.ts`)
  await script(
    "git branch -qD side && git stash clear && git reset -q && git reflog expire --expire=now --all && git prune",
  )
  const objects = sh("git count-objects")
  const { reply } = await command("restore", "show last")
  for (const part of ["+committed", "+stashed", "+staged", ".env holds secrets"]) expect(reply).toContain(part)
  expect([reply.includes("hush"), sh("git count-objects")]).toEqual([false, objects])
  await command("restore", "last src/a.ts")
  expect(sh("git show :src/a.ts && git stash list")).toBe("a\nstaged\n")
})

test("a dry run tells that a branch which has moved on gets one beside it", async () => {
  const { script, command, sh } = project("echo x > x && git add x && git commit -qm second")
  await script("git reset -q --hard HEAD~1")
  sh("git commit -q --allow-empty -m third")
  for (const args of ["last --dry-run", "last"])
    expect((await command("restore", args)).reply).toContain("the commits of main, as branch restored/")
})

test("what the user has staged since is left alone with its file", async () => {
  const { script, command, sh, emit } = project("echo old >> src/a.ts && git add src")
  await script("git reset -q --hard")
  await emit({ type: "turn.ended", sessionID: "main", how: "finished" })
  sh("echo newer > src/a.ts && git add src")
  await command("restore", "last")
  expect(sh("git show :src/a.ts")).toBe("newer\n")
})

test("last goes on to an earlier loss after one that cannot be put back", async () => {
  const { script, command, sh } = project(
    `echo A=1 > .env && mkdir inner && cd inner && echo x > x && ${COMMIT_ALL} && git commit -q --allow-empty -m two`,
  )
  await script("rm .env")
  await script("git -C inner reset -q --hard HEAD~1")
  sh("rm -rf inner")
  expect((await command("restore", "last")).reply).toContain("the repository is gone")
  await command("restore", "last")
  expect(sh("cat .env")).toBe("A=1\n")
})

test("one file comes back by its path while the repository that had it staged is still gone", async () => {
  const { script, command, sh } = project("echo staged >> src/a.ts && git add src && echo mine >> src/a.ts")
  await script("rm -rf .git src")
  expect(await command("restore", "last src/a.ts")).toMatchObject({ data: { failures: [] } })
  expect(sh("cat src/a.ts")).toBe("a\nstaged\nmine\n")
})
