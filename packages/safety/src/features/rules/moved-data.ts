// A table or database stops being the agent's own once it may hold the user's rows, or its name may mean another.
import type { GateCall } from "../../plugin/check.ts"

const MOVES = /\b(?:rename|attach|inherits?|partition|copy|load|template|as table)\b|dump|restore|(?:\.|mysql|-)import/
const ADDS_ROWS = /\b(?:insert|replace|merge|update|create)\s/
const SOURCE = /\b(?:from|join|using)\s+(?!generate_series)([^\s;,)]+)/g

/** The call's arguments and the scripts that it runs, in lower case and without quotes. */
export function textOf({ args, analysis }: GateCall): string {
  const texts = [JSON.stringify(args).replace(/\\[nrt]/g, " "), ...(analysis.scripts?.values() ?? [])]
  return texts
    .join(" ")
    .toLowerCase()
    .replace(/\\?["'`]/g, " ")
}

/** `text` is from `textOf`. Within one database, only a source such as `crm.leads` is another's. */
export function mayMoveDataInto(name: string, text: string, kind = "table"): boolean {
  const own = name.slice(name.lastIndexOf(".") + 1).toLowerCase()
  if (!text.includes(own)) return false
  const isAnothers = ([, source = ""]: string[]) =>
    kind === "table" ? source.split(".").at(-1) !== own : source.includes(".") && !source.startsWith(`${own}.`)
  return MOVES.test(text) || (ADDS_ROWS.test(text) && text.matchAll(SOURCE).some(isAnothers))
}
