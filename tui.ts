// The TUI plugin of both hosts. It runs apart from the hooks, so it knows the modes only from their state files.
import { loadConfigReader } from "./packages/safety/src/core/config/live-config.ts"
import { isInMaxMode } from "./packages/safety/src/core/switch-record.ts"
import { modeLabels, toggleConfirm } from "./packages/safety/src/features/modes/indicator.ts"
import { tuiPluginOf } from "./packages/safety/src/hosts/tui/index.ts"

await loadConfigReader()

export default tuiPluginOf({
  labels: (projectRoot, sessionID) => [
    ...modeLabels(projectRoot, sessionID),
    ...(sessionID && isInMaxMode(sessionID) ? ["MAX"] : []),
  ],
  toggleConfirm,
})
