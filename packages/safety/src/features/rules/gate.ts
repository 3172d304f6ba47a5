import type { LiveConfig } from "../../core/config/live-config.ts"
import type { Context } from "../../core/context.ts"
import type { Command, FeatureInstance } from "../../core/feature.ts"
import type { Hooks, ToolArgs, ToolCall } from "../../core/hooks.ts"
import { judgingService } from "../../core/judging.ts"
import type { Judgement } from "../../policy/types.ts"
import { followActivity } from "./loss/activity.ts"
import { needsDecision } from "./loss/at-risk.ts"
import type { Circumstances } from "./loss/decide.ts"
import type { LossSettings } from "./loss/settings.ts"

export function createGate(config: LiveConfig<LossSettings>, context: Context): FeatureInstance {
  const judging = context.use(judgingService)
  const activity = followActivity(context)

  const circumstancesOf = ({ sessionID }: ToolCall): Required<Circumstances> => ({
    projectRoot: context.projectRoot,
    settings: config.value,
    isAgents: (file) => activity.authorshipOf(sessionID).isAgents(file),
    running: activity.runningInvocations(),
  })

  async function guard(call: ToolCall, args: ToolArgs, judgement: Judgement): Promise<void> {
    const { keepSafe } = await import("./loss/keeper.ts")
    await keepSafe(call, args, judgement, circumstancesOf(call), context)
    activity.begin(call, judgement)
  }

  const hooks: Hooks = {
    ...activity.hooks,
    "tool.execute.before"(call, { args }) {
      const judgement = judging.judge(call, args)
      return needsDecision(judgement) ? guard(call, args, judgement) : activity.begin(call, judgement)
    },
    async "permission.ask"(call, output) {
      if (activity.isRunning(call.callID) || output.status === "deny") return
      const { decide } = await import("./loss/decide.ts")
      const { action } = await decide(judging.judge(call, call.args), circumstancesOf(call))
      if (action !== "allow") output.status = action
    },
  }

  const saves = () => import("./loss/saves/command.ts")
  const restore: Command = {
    name: "restore",
    description: "List what was saved before deletes, or put it back: /restore last",
    run: async (args) => (await saves()).runRestore(args, context.projectRoot, context.host.directory),
  }
  return { hooks, commands: [restore], health: async () => [await (await saves()).describeSaves()] }
}
