// Work beside the project. Commands really run, on canary files in the test's own home folder.
import { expect, test } from "bun:test"
import { writeFiles } from "../support/scratch.ts"
import { COMMIT_ALL, open, sh, YES } from "./project.ts"

function projectBeside(files, setup = ":") {
  const directory = `${writeFiles(process.env.HOME, { "code/app/a.txt": "a\n", ...files })}/code/app`
  sh(directory, `${COMMIT_ALL} && ${setup}`)
  return open(directory, YES)
}

const WORKTREE = "git worktree add -q ../app-two && echo mine > ../app-two/draft.txt"

test.each([
  ["tar xf site.tar -C ../site", "tar cf site.tar a.txt"],
  ["mkdir made && cp a.txt made && cp -r made/. ../site/", ":"],
])("what `%s` replaces in a small folder comes back", async (text, setup) => {
  const { run, command, sh } = projectBeside({ "code/site/a.txt": "the only copy\n" }, setup)
  expect(await run(text)).toContain("site/a.txt")
  await command("restore", "last")
  expect(sh("cat ../site/a.txt")).toBe("the only copy\n")
})

test("a discard in another repository always asks, says what would go, and saves it", async () => {
  const setup = `cd ../lib && ${COMMIT_ALL} && echo mine >> b.txt`
  const { run, command, sh, prompts } = projectBeside({ "code/lib/b.txt": "b\n" }, setup)
  await run("git -C ../lib reset -q --hard")
  await run("git -C ../lib reset -q --hard")
  expect(prompts).toEqual([expect.stringMatching(/1 modified file.*outside/), expect.stringContaining("outside")])
  await command("restore", "last")
  expect(sh("cat ../lib/b.txt")).toBe("b\nmine\n")
})

test.each([
  ["cd ../app-two && sh ../app/tidy.sh", 'name=draft; rm "$(echo $name | cat).txt"'],
  ["sh tidy.sh", "cd ../app-two && ls | grep draft | xargs rm"],
  ["sh tidy.sh", "git worktree list | cut -d' ' -f1 | while read top; do rm -f \"$top\"/draft.txt; done"],
  ["git worktree remove --force ../app-two", ""],
])("another worktree comes back whole after `%s` with `%s`", async (text, script) => {
  const { run, command, sh } = projectBeside({ "code/app/tidy.sh": script }, WORKTREE)
  await run(text)
  expect(sh("cat ../app-two/draft.txt 2>/dev/null || :")).toBe("")
  await command("restore", "last")
  expect(sh("cd ../app-two && git status -s && cat draft.txt")).toBe("?? draft.txt\nmine\n")
})

test("what others do in a worktree that the call does not name is not put down to it", async () => {
  const { agent, sh, saves } = projectBeside({ "code/app/look.sh": "ls ../app-two-more" }, WORKTREE)
  const note = await agent("bash", { command: "sh look.sh" }, () => sh("rm ../app-two/draft.txt"))
  expect([note, await saves()]).toEqual(["", []])
})

test("when the project's root has moved with .git, the list shows where its saves are", async () => {
  const { script, directory, emit } = projectBeside({ "code/app/web/c.txt": "c\n" })
  const [, id] = /\/restore (\w+)/.exec(await script("rm -rf .git"))
  await emit({ type: "plugin.closing" })
  const inner = open(`${directory}/web`)
  for (const args of ["", "last"]) expect((await inner.command("restore", args)).reply).toContain(id)
  await inner.command("restore", id)
  expect(sh(directory, "git log --format=%s")).toBe("first\n")
})
