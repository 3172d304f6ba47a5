import type { ConfigSpec } from "../../core/config/live-config.ts"
import { LEVELS, type Level } from "./levels.ts"

export interface ModesSettings {
  lock_after: number
  level: Level
  safeguards: string[]
  discover_safeguards: boolean
  unattended_max_minutes: number
  unattended_max_continuations: number
  unattended_max_usd: number
}

export const modesConfig: ConfigSpec<ModesSettings> = {
  name: "modes",
  defaults: {
    lock_after: 5,
    level: "danger",
    safeguards: [],
    discover_safeguards: false,
    unattended_max_minutes: 120,
    unattended_max_continuations: 25,
    unattended_max_usd: 10,
  },
  shape: (z) => ({
    lock_after: z
      .int()
      .min(0)
      .describe("Lock the project after this many failures in a row that make no progress. 0 never locks by itself."),
    level: z
      .enum(LEVELS)
      .describe("Refuse calls above this risk, unless `/safe-mode level` or SFFMC_SAFE_LEVEL sets another level."),
    safeguards: z
      .array(z.string().min(1))
      .describe("Plugin or skill folders whose SAFEGUARDS.md classifies their commands: absolute, or starting with ~."),
    discover_safeguards: z
      .boolean()
      .describe("Also read the SAFEGUARDS.md of OpenCode's plugins and skills, and of Claude Code's plugins."),
    unattended_max_minutes: z.number().positive().describe("Unattended mode ends after this many minutes."),
    unattended_max_continuations: z
      .int()
      .positive()
      .describe("Unattended mode tells the agent to go on at most this many times."),
    unattended_max_usd: z
      .number()
      .positive()
      .describe("Unattended mode ends once it has cost this many US dollars, subagents included."),
  }),
}
