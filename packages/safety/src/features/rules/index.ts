import type { Feature } from "../../core/feature.ts"
import { mergeHooks } from "../../core/merge-hooks.ts"
import { type RulesSettings, rulesConfig } from "./config.ts"
import { createGate } from "./gate.ts"
import { createSecretFilter } from "./secrets/index.ts"

export const rules: Feature<RulesSettings> = {
  config: rulesConfig,
  create(config, context) {
    const parts = [createSecretFilter(config, context), createGate(config, context)]
    return {
      hooks: mergeHooks(
        parts.map((part) => part.hooks),
        (error, key) => context.recordError(key, error),
      ),
      commands: parts.flatMap((part) => part.commands ?? []),
      problems: () => parts.flatMap((part) => part.problems?.() ?? []),
      health: async () => (await Promise.all(parts.map((part) => part.health?.() ?? []))).flat(),
    }
  },
}
