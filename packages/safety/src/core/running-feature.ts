import { featureConfig } from "./config/feature-config.ts"
import type { LiveConfig } from "./config/live-config.ts"
import type { Context } from "./context.ts"
import type { Command, Feature, FeatureInstance } from "./feature.ts"
import type { Hooks } from "./hooks.ts"
import { type Handler, handlersOf } from "./merge-hooks.ts"

/** A feature tied to its file: edits are picked up before each use, and `enabled: false` silences its hooks. */
export interface RunningFeature extends FeatureInstance {
  name: string
  config: LiveConfig<object>
  commands: Command[]
  isEnabled(): boolean
}

export function startFeature(feature: Feature, context: Context): RunningFeature {
  const { name } = feature.config
  const config = featureConfig(feature.config, context)
  const isEnabled = () => {
    config.refresh()
    return config.value.enabled
  }
  config.refresh()
  const instance = feature.create(config, context)

  const whileEnabled =
    (handler: Handler): Handler =>
    (...args) =>
      isEnabled() ? handler(...args) : undefined
  const hooks: Hooks = Object.fromEntries(
    handlersOf(instance.hooks).map(([key, handler]) => [key, whileEnabled(handler)]),
  )

  const commands = (instance.commands ?? []).map(
    (command): Command => ({
      ...command,
      async run(args, sessionID) {
        const warning = isEnabled() ? undefined : `Note: ${name} is switched off in ${config.path}.`
        const result = await command.run(args, sessionID)
        return warning ? { ...result, reply: `${result.reply ?? ""}\n${warning}`.trimStart() } : result
      },
    }),
  )
  return { ...instance, name, config, hooks: { ...instance.hooks, ...hooks }, commands, isEnabled }
}
