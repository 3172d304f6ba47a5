import type { LiveConfig } from "../../../core/config/live-config.ts"
import type { Context } from "../../../core/context.ts"
import type { FeatureInstance } from "../../../core/feature.ts"
import type { ToolArgs } from "../../../core/hooks.ts"
import { READING_TOOLS } from "../../../core/plugin.ts"
import { count } from "../../../core/text.ts"
import type { SecretFilter } from "./filter.ts"
import { MASK_WORD } from "./mask-text.ts"
import { joinedSettings, type ProjectPatterns, type SecretSettings } from "./settings.ts"

const WITHHELD = "[The safety plugin withheld this text, because it could not check it for secrets. See /sffmc_health.]"

function mayHoldMask(value: unknown): boolean {
  if (typeof value === "string") return value.includes(MASK_WORD)
  return typeof value === "object" && value !== null && Object.values(value as ToolArgs).some(mayHoldMask)
}

export function createSecretFilter(
  config: LiveConfig<SecretSettings>,
  project: ProjectPatterns,
  context: Context,
): FeatureInstance {
  const settings = joinedSettings(config, project)
  let loaded: SecretFilter | undefined

  function currentFilter(): SecretFilter {
    project.refresh()
    if (loaded) return loaded
    const { SecretFilter }: typeof import("./filter.ts") = require("./filter.ts")
    loaded = new SecretFilter(context, settings)
    return loaded
  }

  /** Text that could not be checked is withheld. */
  async function checking(mustWait: boolean, mask: (filter: SecretFilter) => void, withhold: () => void) {
    try {
      const filter = currentFilter()
      const search = filter.searchInBackground()
      if (search && mustWait) await search
      mask(filter)
    } catch (error) {
      withhold()
      context.recordError("masking", error)
    }
  }

  context.redact = (text: string, kind?: "output") => {
    try {
      return config.value.enabled ? currentFilter().redact(text, kind) : text
    } catch {
      return WITHHELD
    }
  }

  return {
    hooks: {
      "tool.execute.before"(call, { args }) {
        // A subagent's brief may well speak of a mask.
        if (mayHoldMask(args) && !READING_TOOLS.has(call.tool) && call.tool !== "task")
          currentFilter().putBack(call, args)
      },
      "tool.execute.after": (call, result) =>
        checking(
          true,
          (filter) => filter.maskResult(call, result),
          () => Object.assign(result, { output: WITHHELD, copies: result.copies.map(() => WITHHELD) }),
        ),
      "experimental.chat.messages.transform": ({ sessionID }, request) =>
        checking(
          request.texts.length > 0,
          (filter) => filter.maskRequest(sessionID, request),
          () => {
            for (const entry of request.texts) entry.text = WITHHELD
            request.notes.length = 0
          },
        ),
    },
    async health() {
      const builtIn = config.value.mask_secrets ? await currentFilter().health() : "mask_secrets is off"
      return [`${builtIn}; ${count(settings().output_patterns.length, "output pattern")}`]
    },
  }
}
