import type { LiveConfig } from "../../core/config/live-config.ts"
import type { Context } from "../../core/context.ts"
import type { Judging } from "../../core/judging.ts"
import type { Outcomes } from "../../core/outcomes/index.ts"
import type { Spend } from "../../core/spend.ts"
import type { ModesSettings } from "./config.ts"
import type { Flags } from "./flags.ts"
import type { Unattended } from "./unattended/unattended.ts"

/** What the parts of this feature share. */
export interface Modes {
  config: LiveConfig<ModesSettings>
  context: Context
  flags: Flags
  judging: Judging
  outcomes: Outcomes
  spend: Spend
  /** Missing until a session first needs it. */
  unattended?: Unattended
}
