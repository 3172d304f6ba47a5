import { isKnown, TOKEN } from "../../shell/unknown.ts"
import type { LocalExtractor } from "../analysis/look-into.ts"
import type { Extractor } from "../extractor.ts"
import type { Invocation } from "../types.ts"
import { upstreamOf } from "./upstream.ts"

const HARMLESS_SIGNAL = /^-(?:0|l|L|(?:SIG)?HUP)$/
const EVERY_PROCESS = /^(?:-?au?x|-[eA]f?o?)$/

/** A first `-1` is a signal; a later one is every process. Process 1 takes all the others with it. */
export const kill: LocalExtractor = ({ argv }, emit) => {
  const [, first = "", ...rest] = argv
  if (HARMLESS_SIGNAL.test(first)) return
  const targets = first === "-s" || first === "-n" ? rest.slice(1) : first.startsWith("-") ? rest : [first, ...rest]
  if (targets.some((pid) => pid === "-1" || pid === "1")) emit.addFact("unfiltered")
  if (targets.every(isKnown)) return

  const source = upstreamOf(emit).find((invocation) => !picksAColumn(invocation))
  if (source?.program === "pgrep" || source?.program === "pidof") emit.argv(["pkill", ...source.argv.slice(1)])
  else if (source?.program === "ps" && source.argv.some((word) => EVERY_PROCESS.test(word))) emit.addFact("unfiltered")
}

const picksAColumn = ({ program, argv }: Invocation): boolean =>
  program === "cut" || (program === "awk" && /^\{ ?print /.test(argv.at(-1) ?? ""))

/** Input that is all spelled out cannot hold the present table, so it replaces that. */
export const crontab: Extractor = ({ flags, operands, stdin }, emit) => {
  const replaces = operands[0] === "/dev/null" || (stdin !== undefined && isKnown(stdin))
  if (replaces && !flags.has("-r") && !flags.has("-l")) emit.argv(["crontab", "-r"])
}

const COMMAND_MODULE = /(?:^|\.)(?:command|shell|raw)$/

/** An ad hoc task runs its arguments on the managed hosts, unless it names a module that is not a shell. */
export const ansible: Extractor = ({ flags }, emit) => {
  if (!COMMAND_MODULE.test(flags.get("--module-name")?.[0] ?? "command")) return
  for (const command of flags.get("--args") ?? []) emit.shell(command, { place: "remote" })
}

/** `salt TARGET cmd.run TEXT` */
export const salt: Extractor = ({ operands }, emit) => {
  const at = operands.findIndex((word) => /^cmd\.(?:run|shell)/.test(word))
  if (at >= 0) emit.shell(operands[at + 1] ?? "", { place: "remote" })
}

const SSM_COMMANDS = /commands"?\s*[=:]\s*(.*)/s
const QUOTED = /"((?:[^"\\]|\\.)*)"|'([^']*)'/g

/** `aws ssm send-command` takes its script as `commands=["a", "b"]`, as `commands=a` or as JSON. */
export const ssm: Extractor = ({ flags }, emit) => {
  const list = SSM_COMMANDS.exec(flags.get("--parameters")?.[0] ?? "")?.[1] ?? ""
  const commands = /^\[?\s*["']/.test(list)
    ? Array.from(list.matchAll(QUOTED), ([, double, single]) => single ?? double?.replace(/\\(["\\])/g, "$1"))
    : [list.replace(/^\[(.*)\]$/s, "$1")]
  emit.shell(commands.join("\n"), { place: "remote" })
}

function printsSecret({ program, operands, flags }: Invocation): boolean {
  const has = (...names: string[]) => names.some((name) => flags.has(name))
  if (program === "sops") return (operands[0] === "decrypt" || has("--decrypt")) && !has("--output", "--in-place")
  // An empty helper switches off the user's own.
  if (program === "git") return !flags.get("--config")?.includes("credential.helper=")
  return !operands.some((word) => /^(?:status|whoami|view)$/.test(word)) || has("-t", "--show-token", "--raw")
}

/** Handing a token to another program is everyday work, so it only counts if it ends up in the call's own output. */
export const token: LocalExtractor = (invocation, emit) => {
  if (!printsSecret(invocation)) return
  emit.output = TOKEN
  emit.analysis.tokenSources.push(emit)
}
