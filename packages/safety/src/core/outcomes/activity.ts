import { READING_TOOLS } from "../plugin.ts"
import type { FinishedCall } from "./finished-call.ts"

/** In rising order of what a success proves. */
export const Activity = { look: 0, edit: 1, run: 2 } as const
export type Activity = (typeof Activity)[keyof typeof Activity]

export const EDITING_TOOLS: ReadonlySet<string> = new Set(["edit", "write", "apply_patch"])

export function activityOf(call: FinishedCall): Activity {
  if (READING_TOOLS.has(call.tool) || call.cause === "invalid") return Activity.look
  return EDITING_TOOLS.has(call.tool) ? Activity.edit : Activity.run
}
