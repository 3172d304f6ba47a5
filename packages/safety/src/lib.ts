// The entry for programs: `@sffmc/safety/lib`.
import { resolve } from "node:path"
import { compose } from "./core/compose.ts"
import type { Feature } from "./core/feature.ts"
import { knownShell, type Verdict, verdictOn } from "./features/rules/check.ts"
import { openJudge } from "./features/rules/offline.ts"
import { type Plugin, pluginOf } from "./hosts/index.ts"

export type { Hooks } from "./core/hooks.ts"
export type { Host } from "./core/host.ts"
export { mergeHooks } from "./core/merge-hooks.ts"
export { autoMax } from "./features/auto-max/index.ts"
export { eosStripper } from "./features/eos-stripper/index.ts"
export { features } from "./features/index.ts"
export { logWhitelist } from "./features/log-whitelist/index.ts"
export { modes } from "./features/modes/index.ts"
export { rules } from "./features/rules/index.ts"
export { watchdog } from "./features/watchdog/index.ts"
export { offlineHost } from "./hosts/offline.ts"
export type { Feature, Plugin, Verdict }
export { compose }

/** A plugin for OpenCode 1 and 2 with only these features. Their hooks run in the order given. */
export function createPlugin(features: readonly Feature[]): Plugin {
  return pluginOf(async (host) => compose(features, host))
}

export interface JudgingOptions {
  /** The folder that the command would run in. By default, the current one. */
  cwd?: string
  /** `bash`, the default, `pwsh` or `cmd`. */
  shell?: string
}

/** The gate's verdict under the user's and the project's rules. The command is not run, and nothing is written. */
export async function judgeCommand(
  command: string,
  { cwd = ".", shell = "bash" }: JudgingOptions = {},
): Promise<Verdict> {
  if (typeof command !== "string") throw new TypeError("The command must be a string.")
  return verdictOn(openJudge(resolve(cwd), knownShell(shell)), "bash", { command })
}
