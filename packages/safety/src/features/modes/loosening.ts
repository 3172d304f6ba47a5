// The ways in which an agent could get out of a mode. The gate guards most of them too, but it can be switched off.
import { dirname } from "node:path"
import { configFolder, stateFolder } from "../../core/locations.ts"
import { type Change, whyProgramMayChange } from "../../policy/read-only/index.ts"
import type { Invocation, Judgement } from "../../policy/types.ts"

const OPENCODE = /(^|[\\/])(opencode(-ai)?|@opencode\/cli)(@[^/]*|\.exe)?$/
const COMMAND_ROUTE = /\/(session\/[^/]+\/command|tui\/(execute-command|append-prompt))\b/
const HOST_PLUGINS = /\/\.?opencode\/plugins?(\/|$)/
const SAFEGUARDS = /(^|[\\/])SAFEGUARDS\.md$/i
const HUMAN_ONLY_COMMANDS = new Set(["allow", "run", "install", "uninstall"])

/** Whether these arguments of `safe-mode` could loosen a mode. */
export function loosens(args: readonly string[]): boolean {
  const words = args.join(" ").trim().toLowerCase().split(/\s+/)
  const action = words.filter((word) => !word.startsWith("--")).join(" ")
  return !/^(on( .*)?|status|confirm on|level( safe)?|)$/s.test(action)
}

function whyProgramLoosens(invocation: Invocation, hasLevel: boolean): string | undefined {
  const { program, argv, operands } = invocation
  const action = argv.indexOf("safe-mode")
  const isOurs = /^(sffmc-safety|main\.ts)/.test(program)
  if (isOurs && action > 0 && loosens(argv.slice(action + 1))) return "it changes a mode"
  if (program.startsWith("sffmc-safety") && HUMAN_ONLY_COMMANDS.has(operands[0] ?? ""))
    return "it is for the user to run"
  if (OPENCODE.test(argv[0] ?? "")) return "another OpenCode would not be held to this one's modes"
  if (argv.some((word) => COMMAND_ROUTE.test(word))) return "it sends a slash command to OpenCode"
  const ours = [configFolder(), dirname(stateFolder())]
  if (argv.some((word) => ours.some((folder) => word.includes(folder)))) return "it may change the plugin's own files"
  return hasLevel && argv.some((word) => SAFEGUARDS.test(word)) ? "it may change a SAFEGUARDS.md" : undefined
}

function whyLoosens(invocation: Invocation, hasLevel: boolean): string | undefined {
  const changes = invocation.effects.filter(({ operation }) => operation !== "read")
  if (changes.some(({ class: kind, path = "" }) => kind === "guard" || HOST_PLUGINS.test(path)))
    return "it changes the plugin's or OpenCode's own files"
  if (hasLevel && changes.some(({ path, word }) => SAFEGUARDS.test(path ?? word))) return "it changes a SAFEGUARDS.md"
  const mayChange = invocation.tool === "bash" && !invocation.wraps && whyProgramMayChange(invocation)
  return mayChange ? whyProgramLoosens(invocation, hasLevel) : undefined
}

export function firstLooseningIn({ invocations }: Judgement, hasLevel: boolean): Change | undefined {
  for (const invocation of invocations) {
    const why = whyLoosens(invocation, hasLevel)
    if (why) return { invocation, why }
  }
  return undefined
}
