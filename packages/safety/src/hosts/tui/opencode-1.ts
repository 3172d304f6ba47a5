import { indicator } from "./indicator.ts"
import { type Modes, TOGGLE_CONFIRM } from "./modes.ts"

export interface OpenCode1Tui {
  keymap: { registerLayer(layer: object): unknown }
  slots: { register(plugin: { slots: object }): unknown }
  state: { path: { directory: string } }
  theme: { current: { warning: unknown; error: unknown } }
  ui: { toast(toast: { message: string; variant: "info" }): void; dialog: { clear(): void } }
}

export function startOpenCode1(api: OpenCode1Tui, modes: Modes): void {
  const directory = () => api.state.path.directory || process.cwd()
  const render = (_context: unknown, slot: { session_id?: string }) =>
    indicator(modes, { directory, sessionID: () => slot.session_id, colours: () => api.theme.current })
  api.slots.register({ slots: { home_prompt_right: render, session_prompt_right: render } })

  const { id, title, group, key } = TOGGLE_CONFIRM
  function run() {
    api.ui.dialog.clear()
    api.ui.toast({ message: modes.toggleConfirm(directory()), variant: "info" })
  }
  api.keymap.registerLayer({
    commands: [{ name: id, title, category: group, namespace: "palette", run }],
    bindings: [{ key, cmd: id, desc: title }],
  })
}
