// The quick look that keeps everything else about loss unloaded for a call that destroys nothing.
import type { Objection } from "../../../core/refusal.ts"
import type { FileEffect, Finding, Judgement } from "../../../policy/types.ts"

const NOT_WORTH_SAVING = new Set(["temp", "cache", "device", "remote", "unknown"])

export const isDestructive = (effect: FileEffect) =>
  (effect.operation === "write" || effect.operation === "delete") &&
  effect.exists &&
  !NOT_WORTH_SAVING.has(effect.class)

export const needsDecision = ({ action, invocations }: Judgement) =>
  action !== "allow" || invocations.some(({ effects, exposures }) => exposures || effects.some(isDestructive))

export function objectionOf({ rule, subject, reason, instead }: Finding): Objection {
  return { feature: "rules", rule, subject, reason, instead }
}
