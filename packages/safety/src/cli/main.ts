import { readFileSync } from "node:fs"
import { join } from "node:path"
import { parseArgs } from "node:util"
import { packageFolder } from "../platform/locations.ts"
import { nearest } from "../platform/nearest.ts"
import { ownCommand } from "../platform/own-command.ts"
import { table } from "../platform/table.ts"
import { messageOf, printable } from "../platform/text.ts"
import { type CliCommand, type Report, UsageError } from "./command.ts"
import { progress } from "./terminal.ts"

const SUMMARIES: Record<string, string> = {
  install: "Add the plugin to OpenCode's config",
  uninstall: "Take it out again",
  health: "Show each feature's state; --live proves the guard on your OpenCode",
  check: "Show the verdict on a command, without running it",
  allow: "Let a refused call through, or list and revoke grants",
  restore: "List or put back what was saved before a delete",
  report: "Say how a session ended, what it destroyed and changed, and what it cost",
  fence: "Show the fence, open a path or lift it for a command",
  log: "Show the audit trail",
  replay: "Show what the guard would have done in your past sessions",
  "safe-mode": "Lock, unlock, confirm changes or set the risk level",
  run: "Start OpenCode at a risk level, or unattended",
}

const OVERVIEW = `Usage: sffmc-safety COMMAND [--help] [--json]

${table(Object.entries(SUMMARIES).map(([name, summary]) => [`  ${name}`, summary]))}`

const COMMON_OPTIONS = { help: { type: "boolean", short: "h" }, json: { type: "boolean" } } as const

function parse(command: CliCommand, args: string[]) {
  try {
    return parseArgs({ args, options: { ...command.options, ...COMMON_OPTIONS }, allowPositionals: true })
  } catch (error) {
    // The rest of Node's message explains `--`, in broken quotes.
    throw new UsageError(messageOf(error).replace(/ To specify a positional.*/s, ""))
  }
}

async function dispatch([name = "--help", ...args]: string[]): Promise<Report> {
  if (name === "help" && args[0]) return dispatch([args[0], "--help"])
  if (["--help", "-h", "help"].includes(name)) return { reply: OVERVIEW }
  if (name === "--version")
    return { reply: JSON.parse(readFileSync(join(packageFolder(), "package.json"), "utf8")).version }
  if (name.startsWith("-")) throw new UsageError(`The command comes first, and ${name} after it.`)
  if (!Object.hasOwn(SUMMARIES, name)) {
    throw new UsageError(`Unknown command "${name}"; the nearest is "${nearest(name, Object.keys(SUMMARIES))}".`)
  }
  const command: CliCommand = (await import(`./commands/${name}.ts`)).default
  const parsed = parse(command, args)
  if (parsed.values.help) return { reply: `Usage: sffmc-safety ${command.help}` }
  const report = await command.run(parsed)
  if (!parsed.values.json) return report
  return { ...report, reply: JSON.stringify(report.data ?? { ok: !report.failed, message: report.reply }, null, 2) }
}

const argv = process.argv.slice(2)
try {
  const { reply, failed, exitCode } = await dispatch(argv).finally(() => progress(""))
  if (reply) console.log(reply)
  process.exitCode = exitCode ?? (failed ? 1 : 0)
} catch (error) {
  const topic = Object.hasOwn(SUMMARIES, argv[0] ?? "") ? `${argv[0]} ` : ""
  const hint = error instanceof UsageError ? `\nSee: ${ownCommand()} ${topic}--help` : ""
  console.error(`sffmc-safety: ${printable(messageOf(error))}${hint}`)
  process.exitCode = 2
}
