import { type Dialect, type Token, tokenize } from "./tokenize.ts"

/** Never empty. A line for the client (`\dt`) is a statement of its own. */
export type Statement = Token[]

export function statementsOf(sql: string, dialect: Dialect): Statement[] {
  const statements: Statement[] = [[]]
  for (const token of tokenize(sql, dialect)) {
    if (token.kind === "meta") statements.push([token], [])
    else if (token.key === ";" || token.key === "go") statements.push([])
    else statements.at(-1)?.push(token)
  }
  return statements.filter((statement) => statement.length > 0)
}

export const keyAt = (tokens: Token[], at: number): string => tokens[at]?.key ?? ""

export const hasKey = (tokens: Token[], key: string): boolean => tokens.some((token) => token.key === key)

/** The tokens that are not inside parentheses, up to the one that closes the group they are in. */
export function outermost(tokens: Token[]): Token[] {
  const kept: Token[] = []
  let depth = 0
  for (const token of tokens) {
    if (token.key === "(") depth++
    else if (token.key === ")") depth--
    else if (depth === 0) kept.push(token)
    if (depth < 0) break
  }
  return kept
}

const BEFORE_A_NAME = new Set(["if", "not", "exists", "only", "from", "table", "by", "concurrently", "ignore"])

/** The names listed from `start` on, such as `public.users, "Orders"`. */
export function namesAt(tokens: Token[], start: number): string[] {
  let at = start
  while (BEFORE_A_NAME.has(keyAt(tokens, at))) at++
  const names: string[] = []
  let name = ""
  for (; at < tokens.length; at += 2) {
    name += tokens[at]?.text
    const separator = keyAt(tokens, at + 1)
    if (separator === "." || separator === "-") name += separator
    else {
      names.push(name)
      name = ""
      if (separator !== ",") break
    }
  }
  return names
}
