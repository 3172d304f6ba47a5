import type { ConfigSpec } from "../../core/config/live-config.ts"
import { type LossSettings, lossSettings } from "./loss/settings.ts"
import { type SecretSettings, secretSettings } from "./secrets/settings.ts"

export type RulesSettings = LossSettings & SecretSettings

export const rulesConfig: ConfigSpec<RulesSettings> = {
  name: "rules",
  defaults: { ...lossSettings.defaults, ...secretSettings.defaults },
  shape: (z) => ({ ...lossSettings.shape(z), ...secretSettings.shape(z) }),
}
