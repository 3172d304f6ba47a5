import { isKnown } from "../../../shell/unknown.ts"
import { hasKey, outermost } from "./statements.ts"
import type { Token } from "./tokenize.ts"

const AFTER_A_CONDITION = new Set(["returning", "order"])
/** T-SQL needs no semicolon before them. */
const NEXT_STATEMENT = new Set(["select", "insert", "commit"])
const ALWAYS_TRUE = /^(?:true|1|not false|id (?:> 0|> = [01]|> - 1|is not null)|\S+ like '%')$/

/** Whether a `DELETE` or `UPDATE` reaches every row of its table. */
export function touchesEveryRow(clause: Token[]): boolean {
  const outer = outermost(clause)
  const end = outer.findIndex((token) => NEXT_STATEMENT.has(token.key))
  const tokens = end < 0 ? outer : outer.slice(0, end)
  if (hasKey(tokens, "limit") || hasKey(tokens, "top") || hasKey(tokens, "join")) return false
  const where = tokens.find((token) => token.key === "where")
  if (!where) return true
  // With nothing outside parentheses, the condition is what they hold.
  const source = where === tokens.at(-1) ? outermost(clause.slice(clause.indexOf(where) + 2)) : tokens
  return alternativesOf(source.slice(source.indexOf(where) + 1)).some(isAlwaysTrue)
}

function alternativesOf(condition: Token[]): string[][] {
  const alternatives: string[][] = [[]]
  for (const { key, text } of condition) {
    if (AFTER_A_CONDITION.has(key)) break
    if (key === "or") alternatives.push([])
    else alternatives.at(-1)?.push(key || `'${text}'`)
  }
  return alternatives
}

function isAlwaysTrue(words: string[]): boolean {
  const [left = "", operator, right] = words
  return (
    (words.length === 3 && operator === "=" && left === right && isKnown(left)) || ALWAYS_TRUE.test(words.join(" "))
  )
}
