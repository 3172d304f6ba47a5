import type { LiveConfig } from "../../../core/config/live-config.ts"
import type { Context } from "../../../core/context.ts"
import type { FeatureInstance } from "../../../core/feature.ts"
import type { SecretSettings } from "./settings.ts"

export function createSecretFilter(_config: LiveConfig<SecretSettings>, _context: Context): FeatureInstance {
  return { hooks: {} }
}
