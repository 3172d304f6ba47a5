import { isKnown } from "../../../shell/unknown.ts"
import { hasKey, outermost } from "./statements.ts"
import type { Token } from "./tokenize.ts"

const AFTER_A_CONDITION = new Set(["returning", "order", "select", "insert", "commit"])
const ALWAYS_TRUE = /^(?:true|1|not false|id (?:> 0|> = [01]|> - 1|is not null)|\S+ like '%')$/

/** Whether a `DELETE` or `UPDATE` reaches every row of its table. */
export function touchesEveryRow(clause: Token[]): boolean {
  const tokens = outermost(clause)
  if (hasKey(tokens, "limit") || hasKey(tokens, "top") || hasKey(tokens, "join")) return false
  const where = tokens.findIndex((token) => token.key === "where")
  if (where < 0) return true
  return alternativesOf(tokens.slice(where + 1)).some(isAlwaysTrue)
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
