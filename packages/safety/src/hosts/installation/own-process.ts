// Settings passed in the environment only reach a plugin that is loaded by the very OpenCode that was started.
import type { OpenCode } from "./find.ts"

const ELSEWHERE = /^(--attach|--server|--pure)(=|$)/
/** OpenCode 2's subcommands that have no `--standalone`, since they serve by themselves or run no agent. */
const WITHOUT_STANDALONE = new Set("serve acp service plugin mcp auth debug pair upgrade update uninstall".split(" "))

const flagsIn = (args: readonly string[]) => (args.includes("--") ? args.slice(0, args.indexOf("--")) : args)

/** What would make OpenCode use a server that is already running, or load no plugin. */
export function escapeFromOwnProcess(args: readonly string[]): string | undefined {
  if (/^(1|true)$/i.test(process.env.OPENCODE_PURE ?? "")) return "OPENCODE_PURE"
  return args[0] === "attach" ? "attach" : flagsIn(args).find((arg) => ELSEWHERE.test(arg))
}

/** OpenCode 2 hands the work to its background service unless told otherwise. */
export function inOwnProcess({ major }: OpenCode, args: readonly string[]): string[] {
  const flags = flagsIn(args)
  const isNeeded = major === 2 && !flags.includes("--standalone") && !WITHOUT_STANDALONE.has(args[0] ?? "")
  return isNeeded ? args.toSpliced(flags.length, 0, "--standalone") : [...args]
}
