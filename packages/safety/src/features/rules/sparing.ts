// Built-in asks that more than the command's text shows to be needless, such as what the agent made earlier in the session.
import type { Check, GateCall } from "../../plugin/check.ts"
import type { FeatureInstance } from "../../plugin/feature.ts"
import { type RuleMatch, strictest } from "../../policy/index.ts"

export interface Exemption {
  /** Sees every call, to keep track of what it makes. */
  note?: Check
  spares(finding: RuleMatch, call: GateCall): boolean
}

/** Gives `part`'s checks each call without the asks that one of `kinds` spares. */
export function sparing(kinds: readonly Exemption[], part: FeatureInstance): FeatureInstance {
  function spared(call: GateCall): GateCall {
    if (call.analysis.action !== "ask") return call
    const stands = (finding: RuleMatch) =>
      finding.origin !== "built-in" || finding.action !== "ask" || !kinds.some(({ spares }) => spares(finding, call))
    const findings = call.analysis.findings.filter(stands)
    if (findings.length === call.analysis.findings.length) return call
    return { ...call, analysis: { ...call.analysis, findings, action: strictest(findings) } }
  }
  const checks = (part.checks ?? []).map(
    (check): Check =>
      (call) =>
        check(spared(call)),
  )
  return { ...part, checks: [...kinds.flatMap(({ note }) => note ?? []), ...checks] }
}
