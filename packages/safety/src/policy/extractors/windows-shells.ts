import { translateCmd } from "../../shell/foreign/cmd.ts"
import { translatePowerShell } from "../../shell/foreign/powershell/translate.ts"
import type { Translation } from "../../shell/foreign/values.ts"
import type { Emit, Extractor } from "../extractor.ts"

function emitTranslation({ bash, complete }: Translation, emit: Emit, cwd?: string): void {
  emit.shell(bash, { cwd })
  if (!complete) emit.incomplete("it has a syntax error or nests too deeply")
}

const VALUE_OPTIONS = /^(ex|ep|w|inp|if|o|conf|cus|settings|psc|v)/

export const powerShell: Extractor = ({ argv, stdin = "" }, emit) => {
  let cwd: string | undefined
  const run = (source: string) => emitTranslation(translatePowerShell(source), emit, cwd)
  for (let index = 1; index < argv.length; index++) {
    const option = /^(?:--?|\/)(\w+)$/.exec(argv[index] ?? "")?.[1]?.toLowerCase()
    const next = argv[index + 1] ?? ""
    // Windows PowerShell takes a command with no option before it.
    if (option === undefined) return run(argv[index] === "-" ? stdin : argv.slice(index).join(" "))
    if ("command".startsWith(option)) return run(next === "-" ? stdin : argv.slice(index + 1).join(" "))
    if ("encodedcommand".startsWith(option) || option === "ec")
      return run(Buffer.from(next, "base64").toString("utf16le"))
    if ("file".startsWith(option)) return next === "-" ? run(stdin) : emit.argv(argv.slice(index + 1))
    if (/^(wd|wo)/.test(option)) cwd = next
    if (VALUE_OPTIONS.test(option)) index++
  }
  run(stdin)
}

export const cmd: Extractor = ({ argv, stdin = "" }, emit) => {
  // Git Bash needs the slash doubled.
  const start = argv.findIndex((word) => /^\/\/?[ck]$/i.test(word))
  const [first = "", ...rest] = argv.slice(start + 1)
  const requoted = rest.map((word) => (/\s/.test(word) ? `"${word}"` : word.replace(/^\/(\/\w)$/, "$1")))
  const line = [first.replace(/^"(.*)"$/s, "$1"), ...requoted].join(" ")
  emitTranslation(translateCmd(start < 0 ? stdin : line), emit)
}
