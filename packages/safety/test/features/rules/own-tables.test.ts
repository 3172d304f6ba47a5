// The gate is given each command as text, and the test then runs the same SQL on a database of its own.
import { expect, test } from "bun:test"
import { join } from "node:path"
import { DatabaseSync } from "node:sqlite"
import { rules } from "../../../src/features/rules/index.ts"
import { harness } from "../../support/harness.ts"
import { scratchFolder } from "../../support/scratch.ts"

test.each(["delete", "wal"])("the agent may drop only the tables that it made (journal mode %s)", async (mode) => {
  const directory = scratchFolder()
  const database = new DatabaseSync(join(directory, "shop.db"))
  database.exec(`PRAGMA journal_mode = ${mode}; CREATE TABLE Orders (id); INSERT INTO Orders VALUES (1)`)
  const gate = harness([rules], { directory, answer: { kind: "no" } })
  async function runs(sql, sessionID = "main", command = `sqlite3 shop.db '${sql}'`) {
    const args = { command }
    const call = { tool: "bash", sessionID, callID: sql }
    if (await gate.hooks["tool.execute.before"](call, { args }).catch((refusal) => refusal)) return false
    database.exec(sql)
    await gate.hooks["tool.execute.after"]({ ...call, args }, { output: "", copies: [] })
    return true
  }

  expect(await runs("CREATE TABLE Totals (id); CREATE TABLE IF NOT EXISTS orders (id)")).toBe(true)
  expect(await runs("DROP TABLE orders")).toBe(false)
  expect(await runs("DROP TABLE totals; DELETE FROM orders")).toBe(false)
  expect(await runs("DROP TABLE totals", "another")).toBe(false)
  expect(await runs("DELETE FROM totals")).toBe(true)
  expect(await runs("DROP TABLE totals")).toBe(true)

  expect(await runs("CREATE TABLE spare (id)")).toBe(true)
  expect(await runs("ALTER TABLE spare RENAME TO empty; ALTER TABLE orders RENAME TO spare")).toBe(true)
  expect(await runs("DROP TABLE spare")).toBe(false)
  expect(await runs("ALTER TABLE spare RENAME TO orders")).toBe(true)

  const inPython = (sql) =>
    runs(sql, "main", `python3 -c "import sqlite3; sqlite3.connect('shop.db').execute('${sql}')"`)
  expect(await inPython("CREATE TABLE sums (id)")).toBe(true)
  expect([await inPython("DROP TABLE orders"), await inPython("DROP TABLE sums")]).toEqual([false, true])
  database.close()
})
