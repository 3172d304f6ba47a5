import { isKnown } from "../../shell/unknown.ts"
import type { Extractor } from "../extractor.ts"

const HARMLESS_SIGNAL = /^-(?:0|l|L|(?:SIG)?HUP)$/

/** A first `-1` is a signal; a later one is every process. Process 1 takes all the others with it. */
export const kill: Extractor = ({ argv }, emit) => {
  const [, first = "", ...rest] = argv
  const targets = first === "-s" || first === "-n" ? rest.slice(1) : first.startsWith("-") ? rest : [first, ...rest]
  if (!HARMLESS_SIGNAL.test(first) && targets.some((pid) => pid === "-1" || pid === "1"))
    emit.argv(["processes", "all"])
}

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
