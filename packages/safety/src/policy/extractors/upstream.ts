import type { Emitter } from "../analysis/emitter.ts"
import type { Invocation } from "../types.ts"

const LOOK_BACK = 8

/** What ran just before an invocation and its wrappers, nearest first: the likely source of words or input not known. */
export function upstreamOf({ invocation, analysis }: Emitter): Invocation[] {
  const recent = new Set(analysis.invocations.slice(-LOOK_BACK))
  for (let outer: Invocation | undefined = invocation; outer; outer = outer.parent) recent.delete(outer)
  return [...recent].reverse()
}
