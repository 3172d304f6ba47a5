import { featureConfig } from "../../core/config/feature-config.ts"
import type { Feature } from "../../core/feature.ts"
import { judgingService } from "../../core/judging.ts"
import { mergeHooks } from "../../core/merge-hooks.ts"
import { count } from "../../core/text.ts"
import { projectConfig, type RulesSettings, rulesConfig } from "./config.ts"
import { createGate } from "./gate.ts"
import { livePolicy, projectFileOf } from "./rule-files.ts"
import { createSecretFilter } from "./secrets/index.ts"

export const rules: Feature<RulesSettings> = {
  config: rulesConfig,
  skills: ["write-rule"],
  create(config, context) {
    const project = featureConfig(projectConfig, context, projectFileOf(context.projectRoot))
    const policy = livePolicy(config, project)
    context.use(judgingService).policy = () => {
      const current = policy()
      const { trust_auto_approve, ask_timeout_seconds } = config.value
      context.approvals.settings = { trustAutomatic: trust_auto_approve, timeoutMs: ask_timeout_seconds * 1000 }
      return current
    }
    project.refresh()
    const parts = [createSecretFilter(config, project, context), createGate(config, context)]
    return {
      hooks: mergeHooks(
        parts.map((part) => part.hooks),
        (error, key) => context.recordError(key, error),
      ),
      commands: parts.flatMap((part) => part.commands ?? []),
      problems() {
        project.refresh()
        return [...project.problems, ...parts.flatMap((part) => part.problems?.() ?? [])]
      },
      async health() {
        const files = [config, project].map(({ value, path }) => `${count(value.rules.length, "rule")} in ${path}`)
        return [...files, ...(await Promise.all(parts.map((part) => part.health?.() ?? []))).flat()]
      },
    }
  },
}
