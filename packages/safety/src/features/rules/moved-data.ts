// A table or database stops being the agent's own once it may hold the user's rows, or its name may mean another.
import type { GateCall } from "../../plugin/check.ts"

const MOVES = /\b(?:rename|attach|inherits?|partition|copy|load|template|as table)\b|dump|restore|(?:\.|mysql|-)import/
/** After these, any name may be looked up elsewhere. */
const CHANGES_LOOKUP =
  /search_path|\b(?:alter|create)\s+schema\b|\balter\s+database\b|\bdocker context\b|pg_service|my\.cnf/
const ADDS_ROWS = /\b(?:insert|replace|merge|update|create)\s/
const SOURCE = /\b(?:from|join|using)\s+(?!generate_series)([^\s;,)}]+)/g

/** The call's arguments and the scripts that it runs, in lower case and without quotes. */
export function textOf({ args, analysis }: GateCall): string {
  const texts = [JSON.stringify(args).replace(/\\[nrt]/g, " "), ...(analysis.scripts?.values() ?? [])]
  return texts
    .join(" ")
    .toLowerCase()
    .replace(/\\?["'`]/g, "")
}

/** `text` is from `textOf`. */
export function mayMoveDataInto(name: string, text: string, kind: string): boolean {
  const own = name.slice(name.lastIndexOf(".") + 1).toLowerCase()
  if (!text.includes(own)) return CHANGES_LOOKUP.test(text)
  function isAnothers([, source = ""]: string[]): boolean {
    if (kind === "table") return source.split(".").at(-1) !== own
    // A bare name is in the database that the client has opened, which is another if this one has to be spelled out.
    return source.includes(".") ? !source.startsWith(`${own}.`) : isSpelledOut
  }
  const isSpelledOut = text.includes(`${own}.`)
  return (
    MOVES.test(text) || CHANGES_LOOKUP.test(text) || (ADDS_ROWS.test(text) && text.matchAll(SOURCE).some(isAnothers))
  )
}
