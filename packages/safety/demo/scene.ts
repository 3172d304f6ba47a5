import type { Show } from "./show.ts"

/** The default export of each file in `scenes/`. They play in the order of their names, each in a new project. */
export interface Scene {
  title: string
  /** By their paths in the sandbox: `project/a.txt`, `home/.config/SFFMC/rules.yaml`. */
  files?: Record<string, string>
  play(show: Show): Promise<void>
}
