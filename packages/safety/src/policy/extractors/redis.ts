import { isKnown } from "../../shell/unknown.ts"
import type { Emitter } from "../analysis/emitter.ts"
import type { LocalExtractor } from "../analysis/look-into.ts"
import type { Invocation } from "../types.ts"
import { linesOf } from "./lines.ts"
import { upstreamOf } from "./upstream.ts"

/** The arguments of the other commands are keys and values, which no rule needs. */
const HAS_SUBCOMMANDS = new Set(["acl", "client", "cluster", "config", "debug", "function", "script"])
const LUA_CALL = /redis\.p?call\(\s*['"](\w+)/g

/** Reports each distinct command as `redis VERB`. Deleting what a search found is `redis delete-matching`. */
export const redis: LocalExtractor = (invocation, emit) => {
  const commands = commandsOf(invocation).flatMap((words) => summarize(words, emit))
  for (const command of new Set(commands)) emit.argv(["redis", ...command.split(" ")])
}

function commandsOf({ operands, flags, stdin }: Invocation): (readonly string[])[] {
  const [cluster] = flags.get("--cluster") ?? []
  if (cluster) return [cluster === "call" ? operands.slice(1) : ["cluster", cluster]]
  return operands.length > 0 ? [operands] : linesOf(stdin)
}

function summarize(words: readonly string[], emit: Emitter): string[] {
  const verb = words[0]?.toLowerCase() ?? ""
  if (verb === "eval") return luaCommands(words[1] ?? "")
  if (HAS_SUBCOMMANDS.has(verb)) return [words.slice(0, 3).join(" ")]
  return [deletes(verb) && !words.every(isKnown) && keysWereFound(emit) ? "delete-matching" : verb]
}

function keysWereFound(emit: Emitter): boolean {
  const searches = ({ flags, operands }: Invocation) => flags.has("--scan") || operands[0]?.toLowerCase() === "keys"
  return emit.invocation.parent?.program === "xargs" || upstreamOf(emit).some(searches)
}

function luaCommands(script: string): string[] {
  const verbs = Array.from(script.matchAll(LUA_CALL), ([, verb = ""]) => verb.toLowerCase())
  const searches = verbs.includes("keys") || verbs.includes("scan")
  return searches && verbs.some(deletes) ? ["delete-matching"] : verbs
}

const deletes = (verb: string): boolean => verb === "del" || verb === "unlink"
