// A server that misreads a model's tool call leaves control tokens in its arguments.
import type { ToolArgs } from "../../plugin/hooks.ts"
import type { Tokens } from "./tokens.ts"

/** Gemma's mark at both ends of a string. */
const STRING_MARK = '<|"|>'
/** The end of a call. In any text but the call's own, that is as rare as can be. */
const CALL_END =
  /(?:<\|call\|>|<tool_call\|>|<\|tool_call(?:s_section)?_end\|>|<｜tool▁calls?▁end｜>|<\/arg_value>$(?<!<arg_value>.*))$/s
/** Arguments that name or run something. Others, such as a file's body or a search, may well end in a token. */
const NAMING_ARGUMENTS = new Set(["command", "filePath", "path", "workdir", "url"])
const LONGEST_RUN = 10

/** In a name or a command, one mark alone is a leak too. */
function withoutMarks(name: string, text: string, removed: string[]): string {
  const [start = 0, end = 0] = [text.startsWith(STRING_MARK), text.endsWith(STRING_MARK)].map((has) =>
    has ? STRING_MARK.length : 0,
  )
  const isLeak = NAMING_ARGUMENTS.has(name) ? start || end : start && end && text !== STRING_MARK
  if (!isLeak) return text
  removed.push(STRING_MARK)
  return text.slice(start, text.length - end)
}

/** Cuts at a token that ends the text, or that no quote or here-document can have made a part of it. */
function withoutEnding(name: string, text: string, tokens: Tokens, removed: string[]): string {
  const found = NAMING_ARGUMENTS.has(name) ? [...text.matchAll(tokens.all)] : []
  const first = found.find(([token]) => /[|｜]/.test(token))
  const isBare = first && !/["'`#\\]|<</.test(text.slice(0, first.index + 1))
  const last = found.at(-1)
  // No command or path ends in `>`.
  const isAtEnd = last && /[|>]/.test(last[0]) && !text.slice(last.index + last[0].length).trim()
  const ending = isBare ? first : isAtEnd ? last : CALL_END.exec(text)
  if (!ending?.index) return text
  removed.push(ending[0])
  return text.slice(0, ending.index)
}

/** No command or path starts with a token in bars. */
function withoutOpening(name: string, text: string, removed: string[]): string {
  const [token = ""] = (NAMING_ARGUMENTS.has(name) && /^<\|\w{1,40}\|>(?=.)/.exec(text)) || []
  if (token) removed.push(token)
  return text.slice(token.length)
}

/** Tokens come in runs, and the end of a call may hide a mark. */
function repaired(name: string, value: string, tokens: Tokens, removed: string[]): string {
  let text = value
  for (let round = 0, last = ""; round < LONGEST_RUN && text !== last; round++) {
    last = text
    text = withoutMarks(name, withoutOpening(name, text, removed), removed)
    text = withoutEnding(name, text, tokens, removed)
  }
  return text
}

/** Repairs `args` in place, also in lists and objects, and returns the tokens that it took out. */
export function repairArguments(args: ToolArgs, tokens: () => Tokens, removed: string[] = []): string[] {
  for (const [name, value] of Object.entries(args)) {
    if (typeof value === "object" && value) repairArguments(value as ToolArgs, tokens, removed)
    if (typeof value !== "string" || !/[|｜]>|>\s{0,4}$/.test(value)) continue
    args[name] = repaired(name, value, tokens(), removed)
  }
  return removed
}
