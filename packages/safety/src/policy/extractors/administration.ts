import { isKnown } from "../../shell/unknown.ts"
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
  if (targets.some((pid) => pid === "-1" || pid === "1")) emit.argv(["processes", "all"])
  if (targets.every(isKnown)) return

  const source = upstreamOf(emit).find((invocation) => !picksAColumn(invocation))
  if (source?.program === "pgrep" || source?.program === "pidof") emit.argv(["pkill", ...source.argv.slice(1)])
  else if (source?.program === "ps" && source.argv.some((word) => EVERY_PROCESS.test(word)))
    emit.argv(["processes", "all"])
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
