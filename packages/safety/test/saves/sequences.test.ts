// Later calls build on the damage of earlier ones, and all of the user's work must still come back.
import { expect, test } from "bun:test"
import fc from "fast-check"
import { freshHome } from "../support/scratch.ts"
import { SEED } from "../support/seed.ts"
import { project, YES } from "./project.ts"

/** Each piece of the user's work holds a mark of its own. */
const WORK = `git switch -qc side && echo WORK_branch > side.txt && git add side.txt && git commit -qm side && git switch -q main
  echo WORK_stash >> notes.md && git stash -q
  echo WORK_staged >> src/b.ts && git add src/b.ts && echo WORK_unstaged > src/b.ts
  echo WORK_modified >> src/a.ts && printf 'WORK_first\\nWORK_second\\n' > plan && echo A=WORK_ignored > .env
  mkdir box dist && echo WORK_boxed > box/one
  sleep 0.03`

/** Wherever they are: in a file, the index, a ref or a reflog. */
const MARKS = `{ grep -rah --exclude-dir=.git WORK_ .; git rev-list --objects --no-object-names --all --reflog --indexed-objects |
  git cat-file --batch; } 2>/dev/null | grep -ao 'WORK_[a-z]*' | sort -u`

const path = fc.constantFrom(..."plan .env box box/one dist/one src src/a.ts src/b.ts new".split(" "))
const fileCommand = fc.tuple(fc.nat(), path, path).map(([choice, one, other]) => {
  const commands = [
    `rm -rf ${one}`,
    `echo other > ${one}`,
    `echo more >> ${one}`,
    `sed -i 1d ${one}`,
    `mkdir -p ${one} && echo other > ${one}/one`,
    `mv -f ${one} ${other}`,
    `cp -rf ${one} ${other}`,
    `cat ${one} >> ${other}`,
    `rm -rf ${one} && ln -s ${other} ${one}`,
  ]
  return commands[choice % commands.length]
})
const gitCommand = fc
  .constantFrom(
    ...[
      "add -A",
      "commit -qam work",
      "reset -q",
      "reset -q --hard",
      "reset -q --hard HEAD~1",
      "checkout -q .",
      "clean -qfdx",
    ],
    ...["stash -qu", "stash pop -q", "stash drop -q", "switch -qf side", "branch -D side", "merge -q side"],
    "reflog expire --expire-unreachable=now --all",
  )
  .map((words) => `git ${words}`)
const calls = fc.array(fc.tuple(fc.oneof(fileCommand, fileCommand, gitCommand), fc.boolean()), {
  minLength: 2,
  maxLength: 7,
  size: "max",
})

test("after any row of calls, restoring the listed saves from the newest on brings all work back", async () => {
  const property = fc.asyncProperty(calls, async (row) => {
    freshHome()
    const { start, emit, saves, command, sh } = project(WORK, YES)
    const original = sh(MARKS)
    for (const [text, isVisible] of row) {
      // The gate denies a few outright.
      const end = await start("bash", { command: isVisible ? text : "./unreadable" }).catch(() => {})
      if (end) sh(`(${text}) >/dev/null 2>&1; sleep 0.025`)
      await end?.()
    }
    await emit({ type: "turn.ended", sessionID: "main", how: "finished" })
    if (sh(MARKS) !== original) for (const { id } of (await saves()).toReversed()) await command("restore", id)
    expect(sh(MARKS)).toBe(original)
  })
  await fc.assert(property, { seed: SEED, numRuns: Number(process.env.RUNS ?? 5) })
}, 600_000)
