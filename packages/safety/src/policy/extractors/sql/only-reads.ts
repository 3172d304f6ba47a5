import { keyAt, type Statement, statementsOf } from "./statements.ts"
import type { Dialect, Token } from "./tokenize.ts"

const READING_VERBS = new Set(
  "select with show describe desc explain values table use begin commit rollback (".split(" "),
)
const WRITING_WORDS = new Set("insert update delete merge into drop alter truncate create exec execute".split(" "))
const WRITING_FUNCTION =
  /^(?:nextval|setval|set_config|writefile|edit|load_extension|dblink|lo_|drop_|pg_(?:terminate|cancel|drop|create|reload|rotate|switch|promote|stat_reset|file_))/
const READING_META =
  /^(?:\\(?:d\w*\+?|l\+?|list|x|z|sf|sv|c|connect|conninfo|timing|pset|q|G)|\.(?:tables|schema|fullschema|indexes|indices|databases|dump|headers?|mode|width|show|dbinfo|quit|exit))(?:\s[^\\`|]*)?$/
const READING_PRAGMA = /^(?:table_x?info|index_x?info|\w+_list|\w+_check)$/

/**
 * Whether `sql` only reads. What is not known to read counts as a write; a function of the user's own that writes when
 * it is selected cannot be seen. Without a dialect, the text must only read in both.
 */
export function sqlOnlyReads(sql: string, dialect?: Dialect): boolean {
  if (dialect) return statementsOf(sql, dialect).every(reads)
  return sqlOnlyReads(sql, "standard") && sqlOnlyReads(sql, "mysql")
}

function reads(statement: Statement): boolean {
  const [first] = statement
  if (first?.kind === "meta") return READING_META.test(first.text)
  const verb = keyAt(statement, 0)
  if (verb === "pragma")
    return (
      READING_PRAGMA.test(keyAt(statement, 1)) || /^\w+_(?:version|mode|count|size|keys)$/.test(soleOperand(statement))
    )
  if (verb === "show") return true
  return READING_VERBS.has(verb) && !statement.some(writes)
}

const soleOperand = (statement: Statement): string => (statement.length === 2 ? keyAt(statement, 1) : "")

function writes({ key }: Token, at: number, statement: Statement): boolean {
  const isCall = keyAt(statement, at + 1) === "("
  return isCall && !key.startsWith("exec") ? WRITING_FUNCTION.test(key) : WRITING_WORDS.has(key)
}
