// Holds one call to the modes that are on.
import type { ToolArgs, ToolCall } from "../../core/hooks.ts"
import type { Objection } from "../../core/refusal.ts"
import { type Change, firstChangeIn } from "../../policy/read-only/index.ts"
import { shown } from "../../shell/unknown.ts"
import { type Ceiling, describeCeiling } from "./ceiling.ts"
import { isAbove } from "./levels.ts"
import { currentLock } from "./lock/lock.ts"
import { firstLooseningIn } from "./loosening.ts"
import type { Modes } from "./modes.ts"
import { previewOf } from "./preview.ts"
import { type Rating, rate } from "./risk.ts"
import { safeguardsOf } from "./safeguards/index.ts"
import { NEEDS_HUMAN } from "./unattended/closing-words.ts"

export interface Restrictions {
  locked: boolean
  confirm: boolean
  ceiling: Ceiling
  unattended: boolean
}

type Grounds = Pick<Objection, "rule" | "reason" | "instead">

const NO_QUESTIONS: Grounds = {
  rule: "modes.unattended",
  reason: "The session is unattended, so nobody would answer.",
  instead: `Decide it yourself if you safely can. Otherwise end your reply with the question and "${NEEDS_HUMAN}".`,
}

const locked = (modes: Modes, { why }: Change): Grounds => ({
  rule: "modes.locked",
  reason: `Safe mode has locked this project, and ${why}. It locked because: ${currentLock(modes)?.reason}`,
  instead: "Diagnose by reading only, report what you find, and wait. The user unlocks with /safe-mode off.",
})

const humanOnly = ({ why }: Change): Grounds => ({
  rule: "modes.human-only",
  reason: `A mode is on, which only a human may loosen, and ${why}.`,
})

const aboveLevel = (ceiling: Ceiling, { risk, why }: Rating): Grounds => ({
  rule: "modes.level",
  reason: `Its risk is ${risk}: ${why}. The level is ${describeCeiling(ceiling)}.`,
  instead: "Do what the level allows, and tell the user what is left.",
})

export function enforce(modes: Modes, restrictions: Restrictions, call: ToolCall, args: ToolArgs): void {
  const { context } = modes
  const { ceiling } = restrictions
  const review = context.approvals.review(call, args)
  const deny = (grounds: Grounds, { invocation }: Partial<Change> = {}) => {
    const subject = invocation?.text || (typeof args.command === "string" ? args.command : call.tool)
    review.deny({ feature: "modes", subject: shown(subject), ...grounds })
  }

  if (restrictions.unattended) review.unattended = true
  if (restrictions.unattended && call.tool === "question") deny(NO_QUESTIONS)

  const judgement = modes.judging.judge(call, args)
  const change = firstChangeIn(judgement)
  if (change && restrictions.locked) deny(locked(modes, change), change)

  const hasLevel = ceiling.level !== "danger"
  const loosening = change && firstLooseningIn(judgement, hasLevel)
  if (loosening) deny(humanOnly(loosening), loosening)

  const rating = hasLevel ? rate(judgement, safeguardsOf(modes), context.projectRoot) : undefined
  if (rating && isAbove(rating.risk, ceiling.level)) deny(aboveLevel(ceiling, rating), rating)

  if (change && restrictions.confirm)
    review.raise({ feature: "modes", rule: "modes.confirm", ...previewOf(call.tool, args, judgement, context) })
}
