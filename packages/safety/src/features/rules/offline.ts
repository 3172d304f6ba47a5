import { configPathOf } from "../../core/config/feature-config.ts"
import { watchConfig } from "../../core/config/live-config.ts"
import { findProjectRoot } from "../../core/locations.ts"
import { createJudge } from "../../policy/judge.ts"
import { projectConfig, rulesConfig } from "./config.ts"
import { livePolicy, projectFileOf } from "./rule-files.ts"

export type OfflineJudge = ReturnType<typeof openJudge>

/** The gate's judge for a folder, under the files as they are now. It needs no host, and writes nothing. */
export function openJudge(directory: string, shell?: string, userFile = configPathOf(rulesConfig.name)) {
  const projectRoot = findProjectRoot(directory)
  const user = watchConfig(rulesConfig, userFile)
  const project = watchConfig(projectConfig, projectFileOf(projectRoot))
  const policy = livePolicy(user, project)()
  return { ...createJudge({ directory, projectRoot, shell, ...policy }), projectRoot, user, project }
}
