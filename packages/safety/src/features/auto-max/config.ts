import type { ConfigSpec } from "../../core/config/live-config.ts"
import { MODEL_ID, MODEL_ID_HINT } from "../../core/session-model/choice.ts"

export interface AutoMaxSettings {
  watchdog_threshold: number
  model?: string | null
  cost_cap_per_session: number
  cost_cap_usd: number
  max_steps: number
  session_budget_usd?: number | null
  dry_run: boolean
}

export const AUTO_MAX = "auto-max"

export const autoMaxConfig: ConfigSpec<AutoMaxSettings> = {
  name: AUTO_MAX,
  defaults: { watchdog_threshold: 4, cost_cap_per_session: 1, cost_cap_usd: 2, max_steps: 20, dry_run: false },
  shape: (z) => ({
    watchdog_threshold: z.int().min(1).describe("Failures in a row that start max mode."),
    model: z
      .string()
      .regex(MODEL_ID, MODEL_ID_HINT)
      .nullable()
      .describe(
        "The model of max mode, written provider/model. Unset, the current model's reasoning effort is raised.",
      ),
    cost_cap_per_session: z
      .int()
      .min(0)
      .describe("How many times max mode may start by itself in a session and its subagents, until /max."),
    cost_cap_usd: z
      .number()
      .positive()
      .describe("Max mode ends when it has cost this many US dollars, subagents included."),
    max_steps: z.int().min(1).describe("Max mode ends after this many requests, even on a model with no price."),
    session_budget_usd: z
      .number()
      .positive()
      .nullable()
      .describe(
        "A session and its subagents stop when they have cost this many US dollars, on any model. Unset, there is no limit.",
      ),
    dry_run: z.boolean().describe("Only report what would be done: never switch the model or stop a session."),
  }),
}
