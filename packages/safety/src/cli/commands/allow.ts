import { defineCommand } from "../command.ts"
import { runSlashCommand } from "../slash-twin.ts"

export default defineCommand({
  help: `allow [CODE]

Lets the refused call with this code through once, within 24 hours.
With no code, lists the calls that are waiting.`,
  options: {},
  run: ({ positionals }) => runSlashCommand([], "allow", positionals.join(" ")),
})
