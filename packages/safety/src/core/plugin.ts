import type { TextStream } from "./feature.ts"
import type { Hooks } from "./hooks.ts"
import type { Host } from "./host.ts"
import { Refusal } from "./refusal.ts"
import { messageOf, printable } from "./text.ts"

/** What an adapter drives. */
export interface Safety {
  hooks: Hooks
  /** For a host that cannot edit finished text. Nothing is returned when no feature wants the stream. */
  textStream(sessionID: string): TextStream | undefined
  recordError(where: string, error: unknown): void
}

/** Never rejects. */
export type Start = (host: Host) => Promise<Safety>

/** Built-in tools that change nothing, whatever their arguments. */
export const READING_TOOLS: ReadonlySet<string> = new Set(
  "read glob grep list lsp skill todowrite todoread question webfetch websearch invalid".split(" "),
)

/** Hosts run on unguarded when a plugin throws at load, so a failed start becomes a gate that lets only reading through. */
function failedStart(host: Host, error: unknown): Safety {
  const reason = printable(`The safety plugin could not start: ${messageOf(error)}`)
  const health = { name: "sffmc_health", description: "Show why the safety plugin could not start" }
  host.notify({ level: "error", text: `${reason}\nCalls that change things are refused.` })
  const hooks: Hooks = {
    config: ({ commands }) => void commands.push(health),
    "command.execute.before"({ command }, output) {
      if (command === health.name) output.reply = reason
    },
    "tool.execute.before"({ tool }) {
      if (READING_TOOLS.has(tool)) return
      const objection = { feature: "core", rule: "gate.not-started", subject: tool, reason }
      throw new Refusal([objection], "Tell the user to reinstall the plugin and restart OpenCode.")
    },
  }
  return { hooks, textStream: () => undefined, recordError() {} }
}

export function neverFailing(start: Start): Start {
  return async (host) => {
    try {
      return await start(host)
    } catch (error) {
      return failedStart(host, error)
    }
  }
}
