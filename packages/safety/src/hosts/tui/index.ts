import { PLUGIN_ID } from "../index.ts"
import type { Modes } from "./modes.ts"
import { type OpenCode1Tui, startOpenCode1 } from "./opencode-1.ts"
import { type OpenCode2Tui, startOpenCode2 } from "./opencode-2.ts"

/** The shape that both TUIs load: OpenCode 1 calls `tui`, OpenCode 2 calls `setup`. */
export function tuiPluginOf(modes: Modes) {
  return {
    id: PLUGIN_ID,
    tui: async (api: OpenCode1Tui) => startOpenCode1(api, modes),
    setup: (api: OpenCode2Tui) => startOpenCode2(api, modes),
  }
}
