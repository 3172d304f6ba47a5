import type { LiveConfig } from "../../core/config/live-config.ts"
import type { Context } from "../../core/context.ts"
import type { FeatureInstance } from "../../core/feature.ts"
import { judgingService } from "../../core/judging.ts"
import type { RulesSettings } from "./config.ts"

export function createGate(_config: LiveConfig<RulesSettings>, context: Context): FeatureInstance {
  const judging = context.use(judgingService)
  return {
    hooks: {
      "tool.execute.before"(call, { args }) {
        for (const { action, rule, subject, reason, instead } of judging.judge(call, args).findings) {
          const objection = { feature: "rules", rule, subject, reason, instead }
          if (action === "deny") context.approvals.review(call, args).deny(objection)
          if (action === "ask") context.approvals.review(call, args).raise(objection)
        }
      },
    },
  }
}
