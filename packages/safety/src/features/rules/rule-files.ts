// The user's and the project's rules.yaml, as the judge takes them.
import { join } from "node:path"
import type { LiveConfig } from "../../core/config/live-config.ts"
import { BUILT_IN_POLICY } from "../../core/judging.ts"
import type { Policy } from "../../policy/judge.ts"
import type { ProjectSettings, RulesSettings } from "./config.ts"

export const projectFileOf = (projectRoot: string) => join(projectRoot, ".sffmc", "rules.yaml")

/** Gives the current policy: the same object until one of the files changes. */
export function livePolicy(user: LiveConfig<RulesSettings>, project: LiveConfig<ProjectSettings>): () => Policy {
  let policy = BUILT_IN_POLICY
  return () => {
    user.refresh()
    if (!user.value.enabled) return BUILT_IN_POLICY
    project.refresh()
    const unreadable = user.unreadable ? user.path : project.unreadable ? project.path : undefined
    if (policy.user !== user.value || policy.project !== project.value || policy.unreadable !== unreadable) {
      policy = { user: user.value, project: project.value, unreadable }
    }
    return policy
  }
}
