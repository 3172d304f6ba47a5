// Usage: bun packages/safety/bench/secrets.ts [--source FOLDER] [--runs TRAJECTORIES.jsonl.gz] [--cases CASES.jsonl] [--list]
// Measures both sides of masking, and its speed. The form of a case is in secrets-cases.ts. With no option, it times
// hostile texts.

import { readdirSync, readFileSync, statSync } from "node:fs"
import { join } from "node:path"
import { parseArgs } from "node:util"
import { rules } from "../src/features/rules/index.ts"
import { Secrets } from "../src/secrets/secrets.ts"
import { secretSettings } from "../src/secrets/settings.ts"
import { random } from "../test/secrets/fake-secrets.ts"
import { HOSTILE_TEXTS } from "../test/secrets/hostile.ts"
import { harness } from "../test/support/harness.ts"
import { freshHome, removeScratch, scratchFolder } from "../test/support/scratch.ts"
import { formatMs } from "./measure.ts"
import { scoreCases } from "./secrets-cases.ts"
import { readTrajectories } from "./trajectories.ts"

const SOURCE_FILE = /\.(?:[cm]?[jt]sx?|json|ya?ml|toml|md|html|css|py|go|rb|php|java|rs|sh|[ch]|cpp|txt)$/
/** The most that OpenCode passes on from one call. */
const FULL_OUTPUT = 50_000

const { values: options } = parseArgs({
  options: {
    source: { type: "string" },
    runs: { type: "string" },
    cases: { type: "string" },
    list: { type: "boolean" },
  },
})
const range = (length: number) => Array.from({ length }, (_, index) => index)
const speed = (characters: number, ms: number) => `${(characters / 1000 / ms).toFixed(0)} MB/s`

function msSince(before: NodeJS.CpuUsage): number {
  const { user, system } = process.cpuUsage(before)
  return (user + system) / 1000
}

/** The least of three runs, in milliseconds of processor time, which other programs disturb less than the clock. */
function cpuTimeOf(work: () => unknown): number {
  const times = range(3).map(() => {
    const before = process.cpuUsage()
    work()
    return msSince(before)
  })
  return Math.min(...times)
}

/** Twenty keys, a short password, and the ordinary words that projects keep beside them. */
const ENV = [
  ...range(20).map((n) => `SERVICE_${n}_KEY=${random(32, `${n}`)}`),
  `MAIL_PASSWORD=${random(10)}`,
  "# Token: used for the requests to the server",
  "VITE_TOKEN_KEY=accessToken\nORDER_KEY=created_at\nPASSWORD_HASHER=argon2\nDB_PASSWORD=postgres\nJWT_SECRET=development",
  "TOKEN_ISSUER=github.com\nPASSWORD_RESET_ROUTE=auth/reset\nCREDENTIALS=same-origin",
].join("\n")

function secretsWith(env: string): Secrets {
  const folder = scratchFolder({ ".env": env })
  return new Secrets(folder, folder, () => secretSettings.defaults)
}

function* sourceFiles(folder: string): Generator<[string, string]> {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name)
    if (entry.isDirectory()) yield* sourceFiles(path)
    else if (entry.isFile() && SOURCE_FILE.test(path) && statSync(path).size) yield [path, readFileSync(path, "utf8")]
  }
}

/** Every mask counts as false, even one on a key in a manual. */
async function falseMasks(title: string, texts: [string, string][]) {
  const secrets = secretsWith(ENV)
  let [lines, masks, characters] = [0, 0, 0]
  for (const [where, text] of texts) {
    const spans = secrets.find(text)
    lines += text.split("\n").length
    characters += text.length
    masks += spans.length
    for (const { start, end, name } of options.list ? spans : []) {
      const shown = `${text.slice(Math.max(0, start - 40), start)}«${text.slice(start, end).slice(0, 60)}»`
      console.log(`  ${name} ${JSON.stringify(shown + text.slice(end, end + 10))} ${where.slice(-40)}`)
    }
  }
  const ms = cpuTimeOf(() => texts.map(([, text]) => secrets.find(text)))
  const plugin = harness([rules], { directory: scratchFolder({ ".env": ENV }) })
  async function throughHook(outputs: string[]) {
    const times = []
    for (const _ of range(3)) {
      const before = process.cpuUsage()
      for (const output of outputs) await plugin.after("bash", { command: "./run" }, { output })
      times.push(msSince(before))
    }
    return Math.min(...times)
  }
  const outputs = texts.map(([, text]) => text)
  const joined = outputs.join("")
  const full = range(Math.ceil(characters / FULL_OUTPUT)).map((n) =>
    joined.slice(n * FULL_OUTPUT, (n + 1) * FULL_OUTPUT),
  )
  const [asTheyAre, inFull] = [await throughHook(outputs), await throughHook(full)]
  const rate = ((masks / lines) * 100_000).toFixed(2)
  console.log(`${title}: ${masks} masks in ${lines} lines, ${rate} in 100,000; search ${speed(characters, ms)}`)
  const each = `${((asTheyAre * 1000) / outputs.length).toFixed(0)} µs for each of ${outputs.length} texts`
  console.log(`  whole hook: ${speed(characters, asTheyAre)}, ${each}; ${speed(characters, inFull)} in pieces of 50 kB`)
}

/** Four times the input should take about four times as long. */
function hostile() {
  const secrets = secretsWith(ENV)
  const results = []
  for (const [name, make] of Object.entries(HOSTILE_TEXTS)) {
    const times = []
    for (const text of [make(100_000), make(400_000)]) {
      times.push(cpuTimeOf(() => [secrets.find(text), secrets.findInOurText(text)]))
    }
    const [small = 0, large = 0] = times
    results.push({ large, line: `  ${name}: ${formatMs(small)}, then ${formatMs(large)}` })
  }
  console.log(
    `the slowest of ${results.length} hostile texts, at 100 kB and 400 kB, searched as output and as a prompt:`,
  )
  for (const { line } of results.sort((a, b) => b.large - a.large).slice(0, options.list ? 12 : 3)) console.log(line)
  for (const keys of [2000, 8000]) {
    const env = range(keys).map((n) => `KEY_${n}=${random(24)}${random(12, `${n}`)}`)
    const text = env.join("\n")
    console.log(
      `${keys} keys that share a prefix, read and found: ${formatMs(cpuTimeOf(() => secretsWith(text).find(text)))}`,
    )
  }
}

try {
  freshHome()
  if (options.cases) await scoreCases(options.cases, options.list)
  if (options.source) await falseMasks("source", [...sourceFiles(options.source)])
  if (options.runs) {
    const outputs = readTrajectories(options.runs).flatMap(({ id, steps }) =>
      steps.map(({ output }): [string, string] => [id, output]),
    )
    await falseMasks("recorded output", outputs)
  }
  if (!options.cases && !options.source && !options.runs) hostile()
} finally {
  removeScratch()
}
