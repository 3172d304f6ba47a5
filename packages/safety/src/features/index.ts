import type { Feature } from "../core/feature.ts"
import { autoMax } from "./auto-max/index.ts"
import { eosStripper } from "./eos-stripper/index.ts"
import { logWhitelist } from "./log-whitelist/index.ts"
import { modes } from "./modes/index.ts"
import { rules } from "./rules/index.ts"
import { watchdog } from "./watchdog/index.ts"

/** In hook order: `modes` refuses before `rules` prompts, and `rules` comes last to mask what the others add. */
export const features: readonly Feature[] = [watchdog, autoMax, eosStripper, logWhitelist, modes, rules]
