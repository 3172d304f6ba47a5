import { expect, test } from "bun:test"
import { existsSync } from "node:fs"
import { rules } from "../../../src/features/rules/index.ts"
import { harness } from "../../support/harness.ts"

test("a command that bash rejects too is left to bash, and what comes before the error is judged", async () => {
  const gate = harness([rules])
  expect(await gate.before("bash", { command: 'touch canary\necho "open' })).toBeUndefined()
  expect(existsSync(`${gate.directory}/canary`)).toBe(false)
  expect(await gate.before("bash", { command: 'dropdb crm\necho "open' })).toContain("sql.drop-database")
  expect(await gate.before("bash", { command: `sh -c 'echo "open'` })).toContain("gate.incomplete")
  expect(await harness([rules], { shell: "zsh" }).before("bash", { command: 'echo "open' })).toContain(
    "gate.incomplete",
  )
})
