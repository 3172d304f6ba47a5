import type { ConfigSpec } from "../../core/config/live-config.ts"
import { DEFAULT_PROGRESS_SETTINGS, ERROR_CLASSES, type ProgressSettings } from "../../core/outcomes/settings.ts"
import { MODEL_ID, MODEL_ID_HINT } from "../../core/session-model/choice.ts"

export interface WatchdogSettings extends ProgressSettings {
  promote_model?: string | null
  promote_steps: number
  log_failures: boolean
}

export const watchdogConfig: ConfigSpec<WatchdogSettings> = {
  name: "watchdog",
  defaults: { ...DEFAULT_PROGRESS_SETTINGS, promote_steps: 5, log_failures: false },
  shape: (z) => ({
    threshold: z.int().min(1).describe("Failures in a row before the model is told that it is stuck."),
    rolling_window: z
      .int()
      .min(2)
      .max(50)
      .describe(
        "How many of the latest calls are looked at. If 80% repeat an earlier call and result, the agent is stuck.",
      ),
    promote_model: z
      .string()
      .regex(MODEL_ID, MODEL_ID_HINT)
      .nullable()
      .describe("A stuck session moves to this model, written provider/model. Unset, the model is only told."),
    promote_steps: z.int().min(1).describe("The most requests that one promotion lasts."),
    error_class_filter: z
      .array(z.string().min(1))
      .describe(`Errors that are not failures: text found in the error, or a class (${ERROR_CLASSES.join(", ")}).`),
    log_failures: z.boolean().describe("Write every failure to the audit log, not only the alarms."),
  }),
}
