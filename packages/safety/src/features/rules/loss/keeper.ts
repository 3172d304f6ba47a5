// The part of the gate that is loaded when a call may destroy something: decide, ask, save.
import type { Context } from "../../../core/context.ts"
import type { ToolArgs, ToolCall } from "../../../core/hooks.ts"
import { clip, messageOf } from "../../../core/text.ts"
import type { Judgement } from "../../../policy/types.ts"
import { type Circumstances, cannotBeUndone, decide } from "./decide.ts"
import type { LossSettings } from "./settings.ts"
import type { Stake } from "./stake.ts"

const MAX_COMMAND_LENGTH = 500

async function save(stakes: Stake[], command: string, sessionID: string, settings: LossSettings, context: Context) {
  const [{ saveStakes }, { enforceQuota }] = await Promise.all([import("./saves/save.ts"), import("./saves/quota.ts")])
  const { id, summary } = await saveStakes(stakes, { project: context.projectRoot, command })
  context.audit.write({ feature: "rules", event: "save", sessionID, subject: command, reason: summary, id })
  enforceQuota(settings).catch((error) => context.recordError("saves", error))
}

/** Throws unless the call may run. */
export async function keepSafe(
  call: ToolCall,
  args: ToolArgs,
  judgement: Judgement,
  circumstances: Required<Circumstances>,
  context: Context,
): Promise<void> {
  const { action, objections, stakes } = await decide(judgement, circumstances)
  const review = context.approvals.review(call, args)
  for (const objection of objections) review[action === "deny" ? "deny" : "raise"](objection)
  await review.settle()
  if (!stakes.length) return

  const text = typeof args.command === "string" ? args.command : (judgement.invocations[0]?.text ?? call.tool)
  const command = clip(context.redact(text), MAX_COMMAND_LENGTH)
  try {
    await save(stakes, command, call.sessionID, circumstances.settings, context)
  } catch (error) {
    review.raise(cannotBeUndone(command, `saving failed (${messageOf(error)})`))
    await review.settle()
  }
}
