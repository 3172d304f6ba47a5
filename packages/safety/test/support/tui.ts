import { join } from "node:path"
import { until } from "./real-hosts.ts"

export const hasTmux = Bun.which("tmux") !== null

/** The host's TUI, in a tmux server of its own. */
export function openTui(stage, args = []) {
  const env = { ...stage.env, TERM: "xterm-256color", LANG: "C.UTF-8" }
  const tmux = (...words) =>
    Bun.spawnSync(["tmux", "-S", join(stage.root, "tmux"), ...words], { env }).stdout.toString()
  const screen = () => tmux("capture-pane", "-p")
  const sees = (text) =>
    until(`"${text}"`, () => screen().includes(text)).catch((error) => {
      throw new Error(`${error.message}\n${screen()}`)
    })
  const press = (...keys) => tmux("send-keys", ...keys)
  tmux("new", "-d", "-x", "140", "-y", "50", "-c", stage.project, stage.host.path, ...stage.driver.standalone, ...args)
  return {
    screen,
    sees,
    press,
    async enter(text) {
      press("-l", text)
      await sees(text)
      press("Enter")
    },
    [Symbol.dispose]: () => tmux("kill-server"),
  }
}
