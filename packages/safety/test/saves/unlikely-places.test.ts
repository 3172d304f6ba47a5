// Work that lies where tools usually keep their own things.
import { expect, setSystemTime, test } from "bun:test"
import { readFileSync } from "node:fs"
import { join } from "node:path"
import { scratchFolder } from "../support/scratch.ts"
import { COMMIT_ALL, project, snapshot } from "./project.ts"

test.each([
  ["a repository", {}],
  ["a folder with no git", { init: ":" }],
])("in %s, scripts in a build folder that is not ignored come back", async (_, options) => {
  const setup = "mkdir build build-tools && echo 1 > build/bundle.config.js && echo 2 > build-tools/publish.js"
  const { script, command, directory } = project(setup, options)
  const original = snapshot(directory)
  await script("rm -r build build-tools")
  await command("restore", "last")
  expect(snapshot(directory)).toEqual(original)
})

test("many results in out/ all come back, and health names a build folder with more than is saved", async () => {
  const fill = (folder) => `mkdir ${folder} && for n in $(seq 1010); do echo $n > ${folder}/$n.json; done`
  const { script, command, sh } = project(`${fill("out")} && ${fill("dist")}`)
  await script("rm -r out")
  await command("restore", "last")
  expect(Number(sh("ls out | wc -l"))).toBe(1010)
  expect((await command("sffmc_health")).reply).toMatch(/partly covered: dist: .*1,000 files/)
})

test("commits that only the reflog held come back as a branch", async () => {
  const commit = (name) => `echo ${name} > ${name} && git add ${name} && git commit -qm ${name}`
  const { script, command, sh } = project(`git switch -qd && ${commit("p")} && ${commit("q")} && git switch -q main`)
  expect(await script("git reflog expire --expire=now --all")).toBe("")
  await script("git prune")
  await command("restore", "last")
  expect(sh("git log --format=%s --branches=restored")).toBe("q\np\nfirst\n")
})

test.each([
  ["git tag -am why v1", "git tag -fam other v1", "git tag -l --format='%(subject)'"],
  [
    "git branch k $(git commit-tree -m why HEAD^{tree}) && git branch -f k main",
    "git branch -D k",
    "git log --all --format=%s",
  ],
  ["echo x >> notes.md && git stash push -qm why && git stash apply -q", "git stash drop", "git stash list"],
])("after `%s`, the message that `%s` takes comes back", async (setup, text, show) => {
  const { script, command, sh } = project(setup)
  expect(await script(`${text} && git prune`)).toBe("")
  await command("restore", "last")
  expect(sh(show)).toContain("why")
})

test("the commits of a submodule that is not checked out come back", async () => {
  const add = "git -c protocol.file.allow=always submodule -q add ./ sub && git commit -qm sub"
  const { script, command, sh } = project(`${add} && git -C sub commit -q --allow-empty -m mine`)
  for (const text of ["git submodule -q deinit -f sub", "rm -rf .git/modules"]) await script(text)
  await command("restore", "last")
  expect(sh("git --git-dir=.git/modules/sub log -1 --format=%s")).toBe("mine\n")
})

test("a worktree comes back with its commits after its folder went and its records were pruned", async () => {
  const { script, command, sh } = project(
    "git worktree add -qd wt && cd wt && echo 1 > a && git add a && git commit -qm mine",
  )
  for (const text of ["rm -r wt", "git worktree prune"]) await script(text)
  for (const { id } of (await command("restore")).data.toReversed()) await command("restore", id)
  expect(sh("cd wt && git log -1 --format=%s && cat a")).toBe("mine\n1\n")
})

test("the user's file in the temp folder is saved without a word, and the agent's is not listed", async () => {
  const { run, saves, command } = project()
  const folder = scratchFolder({ "draft.txt": "mine\n" })
  for (const text of [`echo 1 > ${folder}/own.txt`, `echo 2 > ${folder}/own.txt`, `cp notes.md ${folder}/draft.txt`])
    expect(await run(text)).toBe("")
  expect(await saves()).toHaveLength(1)
  await command("restore", "last")
  expect(readFileSync(join(folder, "draft.txt"), "utf8")).toBe("mine\n")
})

/** As an install or a build leaves them: many files, written at once. */
const filled = (folder) => `mkdir -p ${folder} && for n in $(seq 30); do echo "made $n" > ${folder}/$n.js; done`
const LATER = "touch -d '1 minute'"

test.each([
  ["node_modules/dep", "rm -r node_modules"],
  ["node_modules/dep", "echo 'made 7' > node_modules/dep/7.js"],
  [".venv/lib/site-packages/dep", "rm -r .venv"],
  ["dist/assets", "rm -r dist"],
  ["target/site", "rm -r target"],
])("what was written by hand in %s comes back after `%s`, and nothing else there is kept", async (folder, text) => {
  const marks = "mkdir -p .venv target && touch .venv/pyvenv.cfg target/CACHEDIR.TAG"
  const patch = `echo patched >> ${folder}/7.js && ${LATER} ${folder}/7.js`
  const { script, command, sh, saves } = project(
    `${marks} && ${filled(folder)} && touch -d '1 hour ago' ${folder}/* && ${patch}`,
  )
  expect(await script(text)).toBe("")
  expect((await saves()).map(({ summary }) => summary)).toEqual([`1 file, 15 B: ${folder}/7.js`])
  await command("restore", "last")
  expect(sh(`cat ${folder}/7.js`)).toBe("made 7\npatched\n")
})

test("a few files in an ignored build folder are kept even so, among the other versions", async () => {
  const { script, saves, command, sh } = project("mkdir dist && cp -p notes.md dist/deploy.js")
  await script("rm -r dist")
  await command("restore", (await saves("--all"))[0].id)
  expect(sh("cat dist/deploy.js")).toBe("notes\n")
})

test("one of those is listed once the user has edited it", async () => {
  const { script, run, saves, sh } = project("mkdir dist && cp -p notes.md dist/a.js && cp -p notes.md dist/b.js")
  await script(":")
  sh(`sleep 0.02 && echo mine >> dist/a.js && ${LATER} dist/a.js`)
  await run("rm -r dist")
  expect((await saves())[0].summary).toContain("dist/a.js")
})

test("a small package that the agent installed is not taken for a patch", async () => {
  const { script, run, saves } = project(filled("node_modules/a"))
  await script(`sleep 0.02 && echo 1 > node_modules/b.js && ${LATER} node_modules/b.js`)
  await run("rm -r node_modules")
  expect(await saves()).toEqual([])
})

test("a patch made in the middle of a turn is saved before a visible delete, and one between turns before any call", async () => {
  const { run, script, emit, command, sh } = project(`${filled("node_modules/a")} && ${filled("dist")}`)
  await script(":")
  sh(`echo mine > dist/page.html && ${LATER} dist/page.html`)
  await run("rm -r dist")
  await emit({ type: "turn.ended", sessionID: "main", how: "finished" })
  sh(`echo mine > node_modules/a/fix.js && ${LATER} node_modules/a/fix.js`)
  setSystemTime(Date.now() + 10_000)
  await script("rm -r node_modules").finally(() => setSystemTime())
  for (let times = 0; times < 2; times++) await command("restore", "last")
  expect(sh("cat dist/page.html node_modules/a/fix.js")).toBe("mine\nmine\n")
})

test("a line that a script takes from a file in out/ is listed, and later rewrites of it are not", async () => {
  const { script, saves, command, sh } = project("mkdir out && seq 5 > out/run.txt")
  for (const first of [2, 3, 9]) await script(`seq ${first} 9 > out/run.txt`)
  expect(await saves()).toHaveLength(1)
  await command("restore", "last")
  expect(sh("cat out/run.txt")).toBe(sh("seq 5"))
})

test("the user's folder in the temp folder is saved without a word, with its repository, and the agent's is not", async () => {
  const { run, saves, command, sh } = project()
  const folder = scratchFolder({ "mine/deep/draft.txt": "mine\n" })
  sh(`cd ${folder}/mine && ${COMMIT_ALL} && echo loose > loose.txt`)
  const own = `${folder}/own`
  for (const text of [`mkdir ${own}`, `cd ${own} && seq 9 | split -l1`, `rm -r ${own}`, `rm -rf ${folder}/*`])
    expect(await run(text)).toBe("")
  expect((await saves()).map(({ kind }) => kind)).toEqual(["minor"])
  await command("restore", "last")
  expect(sh(`cd ${folder}/mine && git log --format=%s && cat deep/draft.txt loose.txt`)).toBe("first\nmine\nloose\n")
})
