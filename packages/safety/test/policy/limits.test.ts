import { expect, test } from "bun:test"
import { join } from "node:path"
import { scratchFolder } from "../support/scratch.ts"
import { LARGE_BUT_HARMLESS, PAST_A_LIMIT } from "./hostile.ts"
import { judgeOfProject } from "./project.ts"

test("input past a limit asks and large input passes, within a cap on time and memory", () => {
  const script = join(import.meta.dir, "hostile.ts")
  // A process inherits its parent's peak memory, so a small shell stands between it and the test runner.
  const command = ["sh", "-c", 'ulimit -t 60; "$@"; exit $?', "sh", process.execPath, script]
  const { stdout, exitCode } = Bun.spawnSync(command, { cwd: scratchFolder(), timeout: 60_000 })
  expect(exitCode).toBe(0)
  const { results, megabytes } = JSON.parse(stdout.toString())
  for (const name in PAST_A_LIMIT) expect(results[name], name).toMatchObject({ action: "ask", complete: false })
  for (const name in LARGE_BUT_HARMLESS) expect(results[name], name).toMatchObject({ action: "allow" })
  expect(megabytes).toBeLessThan(1000)
})

test("the ask names the limit, and what came before it is still judged", () => {
  const { judge } = judgeOfProject()
  const { action, findings } = judge("bash", { command: `rm -rf ~; ${PAST_A_LIMIT.braces()}` })
  expect(action).toBe("deny")
  expect(findings.at(-1).reason).toContain("the limit of 200,000 commands and words")
})
