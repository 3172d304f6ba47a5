import { rules } from "../../features/rules/index.ts"
import { defineCommand, UsageError } from "../command.ts"
import { runSlashCommand } from "../slash-twin.ts"
import { progress } from "../terminal.ts"

export default defineCommand({
  help: `restore [last | ID] [PATH]

With no argument, lists what was saved in this project before a delete, an overwrite or a git discard.
Otherwise puts that save back, or only its files at PATH. What it would overwrite is saved first.`,
  options: {},
  run({ positionals }) {
    if (positionals.length > 2) throw new UsageError("Give one path at a time.")
    if (positionals.length) progress("Restoring…")
    return runSlashCommand([rules], "restore", positionals.join(" "))
  },
})
