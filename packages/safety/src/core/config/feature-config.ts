import { join } from "node:path"
import type { Context } from "../context.ts"
import { configFolder } from "../locations.ts"
import { type ConfigSpec, type LiveConfig, watchConfig } from "./live-config.ts"

const SHOWN_PROBLEMS = 3

export const configPathOf = (name: string) => join(configFolder(), `${name}.yaml`)

/** A config whose problems reach the user. */
export function featureConfig<Settings extends object>(
  spec: ConfigSpec<Settings>,
  context: Context,
  path = configPathOf(spec.name),
): LiveConfig<Settings> {
  return watchConfig(spec, path, (problems) => {
    const errors = problems.filter(({ level }) => level === "error")
    const lines = (errors.length ? errors : problems).slice(0, SHOWN_PROBLEMS).map(({ text }) => text)
    if (errors.length) lines.push("The file is not applied until this is fixed.")
    context.notify({ level: errors.length ? "error" : "warning", text: lines.join("\n") })
  })
}
