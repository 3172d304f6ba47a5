import { expect, jest, test } from "bun:test"
import {
  appendFileSync,
  closeSync,
  existsSync,
  openSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeSync,
} from "node:fs"
import { join } from "node:path"
import { logConfig } from "../../../src/features/log-whitelist/config.ts"
import { keepHouse } from "../../../src/features/log-whitelist/disk/housekeeping.ts"
import { logWhitelist } from "../../../src/features/log-whitelist/index.ts"
import { hostDataFolder } from "../../../src/hosts/folders.ts"
import { offlineHost } from "../../../src/hosts/offline.ts"
import { createContext } from "../../../src/plugin/compose/context.ts"
import { harness } from "../../support/harness.ts"
import { scratchFolder, writeFiles } from "../../support/scratch.ts"

const LOG = Array.from({ length: 300_000 }, (_, n) => `line ${n}\n`).join("")
const inData = (path) => join(hostDataFolder(), path)
const read = (path) => readFileSync(inData(path), "utf8")

/** Each file is a day older than the one before it. */
function store(files) {
  writeFiles(hostDataFolder(), files)
  for (const [index, path] of Object.keys(files).entries()) {
    const time = Date.now() / 1000 - (index + 1) * 86_400
    utimesSync(inData(path), time, time)
  }
}

async function round(settings) {
  const { context, errors } = createContext([], offlineHost(scratchFolder()))
  await keepHouse({ ...logConfig.defaults, ...settings }, context)
  expect(errors).toEqual([])
}

test("an open log keeps its newest whole lines, and logging goes on", async () => {
  store({ "log/opencode.log": LOG, "log/older.log": LOG, "log/notes.txt": LOG })
  const descriptor = openSync(inData("log/opencode.log"), "a")
  await Promise.all([round({ max_log_mb: 2 }), round({ max_log_mb: 2 })])
  writeSync(descriptor, "after\n")
  closeSync(descriptor)
  const kept = read("log/opencode.log")
  expect(kept.length).toBeWithin(1_000_000, 2_000_000)
  expect(`${LOG}after\n`.endsWith(`\n${kept}`)).toBe(true)
  expect([read("log/older.log").length, read("log/notes.txt").length]).toEqual([0, LOG.length])
})

test("saved output goes oldest first, but never a file that is open or new", async () => {
  const text = "x".repeat(400_000)
  store({ "tool-output/a": text, "shell/p/b.out": text, "tool-output/c": text, "shell/p/open.out": text })
  const descriptor = openSync(inData("shell/p/open.out"), "a")
  const left = () => ["tool-output", "shell/p"].flatMap((folder) => readdirSync(inData(folder))).sort()
  await round({ max_tool_output_mb: 1 })
  expect(left()).toEqual(["a", "open.out"])
  writeFiles(hostDataFolder(), { "tool-output/new": text })
  await round({ max_tool_output_mb: 0.9 })
  closeSync(descriptor)
  expect(left()).toEqual(["new", "open.out"])
})

test("one huge output is cut to its end, and the others stay", async () => {
  store({ "tool-output/a": "x".repeat(100_000), "tool-output/b": "x".repeat(100_000) })
  writeFiles(hostDataFolder(), { "shell/p/huge.out": LOG })
  const descriptor = openSync(inData("shell/p/huge.out"), "a")
  await round({ max_tool_output_mb: 1 })
  closeSync(descriptor)
  expect(readdirSync(inData("tool-output"))).toHaveLength(2)
  expect(read("shell/p/huge.out").length).toBeWithin(200_000, 250_001)
  expect(LOG).toEndWith(read("shell/p/huge.out"))
})

test("several large outputs in use are cut to fit, and the others stay", async () => {
  store({ "tool-output/a": "x".repeat(100_000), "tool-output/b": "x".repeat(100_000) })
  const recent = ["c", "d", "e"].map((name) => `tool-output/${name}`)
  writeFiles(hostDataFolder(), Object.fromEntries(recent.map((path) => [path, LOG.slice(-450_000)])))
  await round({ max_tool_output_mb: 1 })
  expect(readdirSync(inData("tool-output"))).toHaveLength(5)
  for (const path of recent) expect(read(path).length).toBeWithin(260_000, 267_000)
})

test("no symlink is followed, and the database and snapshots are only reported", async () => {
  store({
    "opencode.db": LOG,
    "opencode.db-wal": LOG,
    "snapshot/p/pack": LOG,
    "log/small.log": "a\n",
    "tool-output/a": "",
  })
  const outside = scratchFolder({ "mine.log": LOG })
  utimesSync(join(outside, "mine.log"), 1, 1)
  for (const link of ["log/link.log", "tool-output/link"]) symlinkSync(join(outside, "mine.log"), inData(link))
  for (const link of ["log/folder", "tool-output/folder", "shell"]) symlinkSync(outside, inData(link))
  await round({ max_log_mb: 0.1, max_tool_output_mb: 0.1 })
  expect(statSync(join(outside, "mine.log")).size).toBe(LOG.length)
  const { reply } = await harness([logWhitelist]).command("sffmc_health")
  expect(reply).toMatch(/logs: 2 B.*is a symlink.*database: 7 MB.*snapshots: 3.5 MB/s)
})

test("a quota of 0 is none, and a lock holds only while its process lives", async () => {
  store({ "log/opencode.log": LOG })
  await round({ max_log_mb: 0 })
  writeFiles(hostDataFolder(), { "sffmc-housekeeping.lock": String(process.pid) })
  await round({ max_log_mb: 1 })
  expect(read("log/opencode.log")).toHaveLength(LOG.length)
  writeFiles(hostDataFolder(), { "sffmc-housekeeping.lock": String(Bun.spawnSync(["true"]).pid) })
  await round({ max_log_mb: 1 })
  expect(read("log/opencode.log").length).toBeLessThan(1_000_000)
  expect(existsSync(inData("sffmc-housekeeping.lock"))).toBe(false)
})

test.skipIf(!jest)("only a running OpenCode starts housekeeping", () => {
  jest.useFakeTimers()
  harness([logWhitelist])
  const withoutHost = jest.getTimerCount()
  harness([logWhitelist], { name: "OpenCode" })
  const withHost = jest.getTimerCount()
  jest.useRealTimers()
  expect([withoutHost, withHost]).toEqual([0, 2])
})

test("four processes at once, beside one that logs, leave the log in order", async () => {
  store({ "log/opencode.log": LOG })
  const imports = ["plugin/compose/context", "features/log-whitelist/disk/housekeeping", "hosts/offline"]
    .map((name) => `...await import(${JSON.stringify(join(import.meta.dir, `../../../src/${name}.ts`))})`)
    .join()
  const script = `const { createContext, keepHouse, offlineHost } = { ${imports} }
    await keepHouse({ max_log_mb: 2 }, createContext([], offlineHost(".")).context)`
  let next = 300_000
  const logging = setInterval(() => appendFileSync(inData("log/opencode.log"), `line ${next++}\n`), 1)
  const children = [1, 2, 3, 4].map(() => Bun.spawn([process.execPath, "-e", script], { env: process.env }))
  const exits = await Promise.all(children.map((child) => child.exited)).finally(() => clearInterval(logging))
  expect(exits).toEqual([0, 0, 0, 0])
  const numbers = read("log/opencode.log")
    .trimEnd()
    .split("\n")
    .map((line) => Number(line.slice("line ".length)))
  expect(numbers.length).toBeWithin(100_000, 170_000)
  expect(numbers.every((number, index) => index === 0 || number > numbers[index - 1])).toBe(true)
  expect(numbers).toContain(299_999)
})
