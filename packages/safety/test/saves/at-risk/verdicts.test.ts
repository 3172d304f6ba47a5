import { expect, test } from "bun:test"
import { existsSync } from "node:fs"
import { join } from "node:path"
import { writeConfig } from "../../support/scratch.ts"
import { COMMIT_ALL, project, snapshot } from "../project.ts"

const EDIT = "echo more >> src/a.ts"
const COMMIT = `${EDIT} && git commit -qam second`
const SIDE = "git switch -qc side && git commit -q --allow-empty -m side && git switch -q main"
const CONFLICT = `git switch -qc side && ${COMMIT} && git switch -q main && echo other >> src/a.ts && git commit -qam other && ! git merge -q side`
const NESTED = `mkdir -p libs/x && cd libs/x && echo x > x && ${COMMIT_ALL}`
const SUBMODULE = "git -c protocol.file.allow=always submodule -q add ./ libs/sub && git commit -qm sub"

test.each([
  // Nothing would go that git or a build cannot give back.
  [":", "rm -rf src", "allow"],
  [":", "rm -rf absent", "allow"],
  [":", "git reset --hard && git clean -fd", "allow"],
  [":", "echo new > notes.md", "allow"],
  ["echo x > loose.txt", "git reset --hard", "allow"],
  [":", "git reset --hard origin/absent", "allow"],
  ["rm src/a.ts", "git checkout .", "allow"],
  [EDIT, "git restore src/b.ts", "allow"],
  [`${EDIT} && git add -A`, "git checkout -- src", "allow"],
  ["mkdir -p dist node_modules/p && touch dist/a.js node_modules/p/.env", "rm -rf dist node_modules", "allow"],
  ["mkdir -p dist && touch dist/a.js", "git clean -fdx", "allow"],
  ["mkdir -p env/lib && touch env/pyvenv.cfg env/lib/x.py", "rm -r env", "allow"],
  ["touch src/a.pyc", "find . -name '*.pyc' -delete", "allow"],
  [`${COMMIT} && git tag kept`, "git reset --hard HEAD~1", "allow"],
  ["git branch merged", "git switch main && git branch -D merged", "allow"],
  [":", "git checkout -B fresh", "allow"],
  [":", "mount | head; rm -r src", "allow"],
  [":", "echo tmp >> .gitignore && git commit -qam ignore && git branch -M main", "allow"],
  [":", "git commit -qm empty --allow-empty && git checkout -B fresh", "allow"],
  ["rm -rf .git", "git init && git add -A && git commit -m first && git branch -M main", "allow"],
  ["git branch merged", "mv notes.md old.md && git branch -D merged", "allow"],
  [":", "trash notes.md && rm -r src", "allow"],
  ["git tag v1", "git tag -d v1", "allow"],
  ["touch src/c.ts", "mv src/c.ts src/d.ts && find . -name '*.bak' -delete", "allow"],
  ["git branch notes.md && echo x >> notes.md", "git checkout notes.md", "allow"],
  ["git worktree add -q wt", "git worktree remove --force wt", "allow"],
  [SUBMODULE, "rm -rf libs", "allow"],

  // Named files, and what a build probably made.
  [EDIT, "rm src/a.ts", "allow"],
  [EDIT, "cp notes.md src/a.ts", "allow"],
  ["echo x > loose.txt", "echo y > loose.txt", "allow"],
  [CONFLICT, "git checkout --theirs src/a.ts", "allow"],
  ["mkdir build && touch build/out.js", "rm -rf build", "allow"],

  // The user's work.
  ["mkdir -p src/coverage && echo x > src/coverage/policy.ts", "rm -r src/coverage", /policy\.ts/],
  [
    "mkdir build && echo x > build/rules.mk && git add -A && git commit -qm b && echo y > build/local.mk",
    "rm -r build",
    /local\.mk/,
  ],
  [
    "mkdir -p .terraform/providers && echo x | tee .terraform/providers/p > .terraform/terraform.tfstate",
    "rm -r .terraform",
    /1 untracked file.*tfstate/,
  ],
  [
    "mkdir box && for n in 1 2 3 4 5 6 7 8; do echo $n > box/$n.txt; done && echo x > box/z.db",
    "rm -r box",
    /B: box\/z\.db, /,
  ],
  [`${EDIT} && echo 12345 > src/c.ts`, "rm -rf src", /1 modified file, 1 untracked, 13 B: src\//],
  [EDIT, "git reset --hard", /1 modified file.*src\/a\.ts/],
  [EDIT, "cd src && git checkout a.ts", /1 modified file/],
  [`${EDIT} && git add -A && rm src/a.ts`, "git reset --hard", /1 modified file/],
  [`git update-index --assume-unchanged src/a.ts && ${EDIT}`, "rm -r src", /1 modified file/],
  ["echo x > src/c.ts", "rm src/*.ts", /1 untracked file/],
  ["echo x > 'src/new\nline'", "git clean -f", /1 untracked file/],
  ["mkdir dist && echo x > dist/app.db", "rm -rf dist", /1 ignored file.*app\.db/],
  ["echo A=1 > .env", "git clean -fx", /1 ignored file.*\.env/],
  ["mkdir dist && echo x > dist/k.js && git add -f dist", "rm -rf dist", /1 modified file/],
  [
    "git rm -q notes.md && git commit -qm gone && git tag kept && echo mine > notes.md",
    "git reset --hard HEAD~1",
    /1 untracked file/,
  ],
  [COMMIT, "git reset --hard HEAD~1", /1 commit on no other ref/],
  [SIDE, "git branch -D side", /1 commit on no other ref/],
  [SIDE, "git branch -m side fresh && git checkout -B fresh main", /Could lose up to 1 commit/],
  [`${SIDE} && git tag only side && git branch -qD side`, "git tag -d only", /1 commit on no other ref/],
  [EDIT, "git restore --ours src/a.ts", /1 modified file/],
  [":", "git restore misspelt.ts", /git does not know misspelt\.ts/],
  ["touch src/c.ts", "mv src/c.ts src/c.bak && find . -name '*.bak' -delete", /1 untracked file.*src\/c\.ts/],
  [SIDE, "git checkout -B side main", /1 commit on no other ref/],
  [`${SIDE} && git branch twin side`, "git branch -D side && git branch -D twin", /twin.*1 commit/],
  [`${EDIT} && git stash -q`, "git stash drop", /1 stash/],
  [NESTED, "rm -rf libs", /1 commit on no other ref/],
  [NESTED, "git clean -ffd", /1 commit on no other ref/],
  [`${SUBMODULE} && echo x >> libs/sub/notes.md`, "rm -rf libs", /1 modified file.*libs\/sub\/notes\.md/],
  ["git worktree add -q wt && echo x >> wt/notes.md", "git worktree remove -f wt", /1 modified file/],
  ["git worktree add -q wt && echo x >> wt/notes.md", "git -C wt reset --hard", /1 modified file/],

  // Refs that do not exist.
  ["echo x >> notes.md", "git checkout origin/absent absent.ts", "allow"],
  [":", "git worktree remove --force absent; git worktree add absent", "allow"],
  [":", "git worktree remove --force ~/absent", /not a worktree/],
  [":", "git branch -D absent && git tag -d absent; git stash drop", "allow"],

  // It cannot be told exactly, so the user's work within reach is the upper bound.
  [":", "git fetch && git reset --hard origin/main", /Could lose up to 1 commit/],
  [`${SIDE} && ${COMMIT}`, "git checkout -B main -", /1 commit/],
  [":", 'git reset --hard "$BASE"', /Could lose up to 1 commit/],
  [":", "git ls-files -m | xargs git restore", "allow"],
  [":", "git -C /opt/elsewhere reset --hard", /outside the project/],
  [EDIT, "git ls-files -m | xargs git restore", /Could lose up to 1 modified file/],
  ["echo x > loose.txt", "mv loose.txt src/ && rm -rf src", /1 untracked file.*loose\.txt/],
  ["mkdir data && echo x > data/x", "mv data dist && rm -rf dist", /1 untracked file.*data\/x/],
  ["mkdir data && echo x > data/x", "ln -s data link && rm -rf link/", /1 untracked file.*data\/x/],
  [`${EDIT} && git stash -q`, "git stash pop && git reset --hard", /Could lose up to 1 stash/],
  [`${EDIT} && git stash -q`, "git stash pop && rm -rf src", /Could lose up to 1 stash/],
  [COMMIT, "git reset HEAD~1 && git checkout .", /Could lose up to 1 commit/],
  ["echo A=1 > .env", "rm .gitignore && git clean -f", /1 ignored file/],
  [
    `${SUBMODULE} && git config submodule.recurse true && echo x >> libs/sub/notes.md`,
    "git reset --hard",
    /libs\/sub\/notes\.md/,
  ],
])("after `%s`, `%s`", async (setup, command, expected) => {
  const verdict = await project(setup).verdict(command)
  if (expected instanceof RegExp) expect(verdict).toMatch(expected)
  else expect(verdict).toBe(expected)
})

test("a folder that is not a repository", async () => {
  const { verdict } = project("mkdir -p node_modules/p && touch node_modules/p/i.js", { init: ":" })
  expect(await verdict("rm -rf node_modules")).toBe("allow")
  expect(await verdict("rm notes.md")).toBe("allow")
  expect(await verdict("rm -rf src")).toMatch(/2 untracked files/)
})

test("a user's own rule is never cleared", async () => {
  writeConfig("rules", "rules: [{ id: mine, match: { program: rm }, action: ask }]")
  expect(await project().verdict("rm -rf src")).toContain("[mine]")
})

test("past the time limit it asks", async () => {
  writeConfig("rules", "inspect_seconds: 0.001")
  expect(await project("cd src && seq 3000 | xargs touch").verdict("rm -r src")).toContain("too big to inspect in time")
})

test("inspecting and saving run no helper and leave the repository as it was", async () => {
  const helpers = ["core.fsmonitor", "filter.x.clean", "filter.x.process", "diff.external"]
  const configure = helpers.map((key) => `git config ${key} 'touch ran; cat'`).join(" && ")
  const { before, directory } = project(
    `${COMMIT} && echo '* filter=x' > .gitattributes && echo A > src/b.ts && touch notes.md && ${configure}`,
    { answer: { kind: "yes" } },
  )
  const state = () => [snapshot(directory), snapshot(join(directory, ".git"))]
  const untouched = state()
  for (const command of ["git reset --hard HEAD~1", "rm -r src", "git clean -fdx"])
    expect(await before("bash", { command })).toBeUndefined()
  expect(existsSync(join(directory, "ran"))).toBe(false)
  expect(state()).toEqual(untouched)
})

test("permission.ask gives the gate's verdict, and only tightens", async () => {
  const { hooks } = project(EDIT)
  const statusAfter = async (command, status) => {
    const output = { status }
    await hooks["permission.ask"]({ tool: "bash", sessionID: "main", callID: "c", args: { command } }, output)
    return output.status
  }
  expect(await statusAfter("git reset --hard", "allow")).toBe("ask")
  expect(await statusAfter("git reset --hard", "deny")).toBe("deny")
  expect(await statusAfter("ls", "ask")).toBe("ask")
})
