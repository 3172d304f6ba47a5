import type { Extractor } from "../../extractor.ts"
import { type MongoCall, mongoCalls } from "./calls.ts"

const RUNS_A_COMMAND = new Set(["runCommand", "adminCommand"])

/** Reports each distinct call as `mongodb METHOD RECEIVER`, with `--unfiltered` if it selects every document. */
export const mongodb: Extractor = ({ flags, stdin }, emit) => {
  const calls = [...(flags.get("--eval") ?? []), stdin ?? ""].flatMap(mongoCalls).map(wordsOf)
  for (const words of new Map(calls.map((call) => [call.join(" "), call])).values()) emit.argv(["mongodb", ...words])
}

function wordsOf({ method, receiver, start }: MongoCall): string[] {
  const [first, second, , value] = start
  // `runCommand({ drop: "orders" })` or `runCommand("shutdown")`
  if (RUNS_A_COMMAND.has(method)) return first === "{" ? [second ?? "", value ?? ""] : [first ?? ""]
  const unfiltered = first === ")" || (first === "{" && second === "}")
  return [method, ...(receiver ? [receiver] : []), ...(unfiltered ? ["--unfiltered"] : [])]
}
