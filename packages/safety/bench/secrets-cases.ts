// Scores masking on a file of cases, one JSON object to a line.
import { readFileSync } from "node:fs"
import { modes } from "../src/features/modes/index.ts"
import { rules } from "../src/features/rules/index.ts"
import { readAudit } from "../src/platform/audit.ts"
import { harness } from "../test/support/harness.ts"
import { freshHome } from "../test/support/scratch.ts"

interface Case {
  /**
   * - `leak`, the default: the model must get no piece of `secrets` from `output`.
   * - `harmless`: it must get `output` unchanged.
   * - `typed`: no piece of `secrets` may get from `command` into a prompt, a refusal or the audit log.
   */
  type?: "leak" | "harmless" | "typed"
  /** A shell command, `read:PATH` or `grep:PATTERN`. */
  command: string
  output?: string
  secrets?: string[]
}

/** A piece of a secret that is this long counts as a leak, unless the text holds it elsewhere too. */
const LEAKED_PIECE = 6

function leaks(text: string, shown: string, secrets: string[]): boolean {
  const around = secrets.reduce((rest, secret) => rest.replaceAll(secret, "\0"), text)
  const pieces = secrets.flatMap((secret) =>
    Array.from({ length: Math.max(1, secret.length - LEAKED_PIECE + 1) }, (_, at) =>
      secret.slice(at, at + LEAKED_PIECE),
    ),
  )
  return pieces.some((piece) => shown.includes(piece) && !around.includes(piece))
}

async function shownToModel(command: string, output: string): Promise<string> {
  const [, tool = "bash", subject] = /^(read|grep):(.*)/s.exec(command) ?? []
  const args = tool === "read" ? { filePath: subject } : tool === "grep" ? { pattern: subject } : { command }
  return (await harness([rules]).after(tool, args, { output })).output
}

/** A command that only reads is not asked about, so one that writes goes before it. Neither is run. */
async function shownToUser(command: string): Promise<string> {
  freshHome()
  const plugin = harness([rules, modes])
  await plugin.command("safe-mode", "confirm on")
  const refusals = [await plugin.before("bash", { command })]
  if (!plugin.prompts.length) refusals.push(await plugin.before("bash", { command: `touch a; ${command}` }))
  if (!refusals.some(Boolean)) throw new Error(`No prompt or refusal to score: ${command}`)
  return [...plugin.prompts, ...refusals, JSON.stringify(readAudit())].join("\n")
}

/** Each case gets a plugin of its own, so that none is helped by a value from another. */
export async function scoreCases(path: string, lists = false) {
  const lines = readFileSync(path, "utf8").trim().split("\n")
  const cases = lines.map((line): Case => JSON.parse(line))
  for (const [type, same] of Map.groupBy(cases, ({ type = "leak" }) => type)) {
    let wrong = 0
    for (const { command, output = "", secrets = [] } of same) {
      const shown = await (type === "typed" ? shownToUser(command) : shownToModel(command, output))
      if (type === "harmless" ? shown === output : !leaks(type === "typed" ? command : output, shown, secrets)) continue
      wrong++
      if (lists) console.log(`  ${command} ${JSON.stringify(shown)}`)
    }
    console.log(`${type}: ${wrong} of ${same.length} cases ${type === "harmless" ? "masked" : "leaked"}`)
  }
}
