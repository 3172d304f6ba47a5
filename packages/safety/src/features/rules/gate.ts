import type { LiveConfig } from "../../core/config/live-config.ts"
import type { Context } from "../../core/context.ts"
import type { FeatureInstance } from "../../core/feature.ts"
import type { RulesSettings } from "./config.ts"

export function createGate(_config: LiveConfig<RulesSettings>, _context: Context): FeatureInstance {
  return { hooks: {} }
}
