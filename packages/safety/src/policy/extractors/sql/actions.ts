import { touchesEveryRow } from "./filters.ts"
import { hasKey, keyAt, namesAt, type Statement } from "./statements.ts"
import type { Token } from "./tokenize.ts"

/** One thing a statement does, in the words that the `sql` rules match, such as `drop table users`. */
export interface Action {
  words: string[]
  targets: string[]
  cascades?: boolean
}

const VERBS = new Set(["alter", "drop", "truncate", "delete", "update"])
/** After these, a verb names an event or a privilege: `ON DELETE`, `FOR UPDATE`, `WHEN MATCHED THEN DELETE`. */
const BEFORE_A_MENTION = new Set(["on", "for", "do", "key", "as", "."])
const KIND_PREFIXES = new Set(["materialized", "foreign", "external", "all"])
/** What `ALTER TABLE ... DROP` can remove without losing data. */
const NOT_DATA = new Set(
  "constraint index key primary foreign check default not identity expression trigger policy projection".split(" "),
)
const DROPPING_FUNCTIONS = new Set(["drop_chunks", "pg_drop_replication_slot", "pg_terminate_backend"])
const SERVER_VERBS = new Set(["reset", "purge", "shutdown", "restore"])

export function actionsOf(statement: Statement): Action[] {
  const verb = keyAt(statement, 0)
  if (SERVER_VERBS.has(verb)) return [{ words: [verb, keyAt(statement, 1)], targets: namesAt(statement, 2) }]
  if (verb === "create" && keyAt(statement, 2) === "replace" && replacesData(statement))
    return [{ words: ["drop", keyAt(statement, 3)], targets: namesAt(statement, 4) }]
  if (verb === "grant") return grantActions(statement)
  if (verb === "match") return graphActions(statement)
  if (verb === "select" && !statement.some(startsClause)) return functionActions(statement)
  if (["deny", "merge", "show"].includes(verb) || hasKey(statement, "grant") || hasKey(statement, "revoke")) return []

  let altered: string | undefined
  return clausesOf(statement).flatMap((clause) => {
    if (keyAt(clause, 0) !== "alter") return clauseActions(clause, altered)
    if (altered === undefined) altered = keyAt(clause, 1) === "table" ? (namesAt(clause, 1)[0] ?? "") : ""
    return []
  })
}

/** `CREATE OR REPLACE` drops what is there. With `AS SELECT`, it is how a warehouse rebuilds a derived table. */
const replacesData = (statement: Statement) =>
  /^(?:table|database|schema)$/.test(keyAt(statement, 3)) && !hasKey(statement, "as")

/** Verbs are looked for anywhere, because `WITH`, `IF` and T-SQL's optional semicolons all put them mid-statement. */
function clausesOf(statement: Statement): Token[][] {
  const starts = statement.flatMap((token, at) => (startsClause(token, at, statement) ? [at] : []))
  return starts.map((start, index) => statement.slice(start, starts[index + 1]))
}

function startsClause({ key }: Token, at: number, statement: Statement): boolean {
  if (!VERBS.has(key) || BEFORE_A_MENTION.has(keyAt(statement, at - 1))) return false
  const next = statement[at + 1]
  return next !== undefined && next.kind !== "symbol"
}

/** `altered` is the table of the `ALTER` that the clause belongs to, or empty if that alters something else. */
function clauseActions(clause: Token[], altered: string | undefined): Action[] {
  const verb = keyAt(clause, 0)
  if (verb === "drop")
    return altered === undefined || (altered && keyAt(clause, 1) === "table") ? drop(clause) : dropPart(clause, altered)
  const targets = altered ? [altered] : namesAt(clause, 1)
  if (verb === "truncate") return [{ words: [verb], targets }]
  if (verb === "update" && !hasKey(clause, "set")) return []
  return touchesEveryRow(clause) ? [{ words: [verb, "all"], targets }] : []
}

function drop(clause: Token[]): Action[] {
  const at = KIND_PREFIXES.has(keyAt(clause, 1)) ? 2 : 1
  return [{ words: ["drop", keyAt(clause, at)], targets: namesAt(clause, at + 1), cascades: hasKey(clause, "cascade") }]
}

function dropPart(clause: Token[], table: string): Action[] {
  const part = keyAt(clause, 1)
  if (!table || NOT_DATA.has(part)) return []
  if (part === "partition") return [{ words: ["drop", part], targets: [table] }]
  const [column] = namesAt(clause, part === "column" ? 2 : 1)
  return [{ words: ["drop", "column"], targets: [`${table}.${column}`] }]
}

function grantActions(statement: Statement): Action[] {
  const on = statement.findIndex((token) => token.key === "on")
  if (keyAt(statement, 1) !== "all" || keyAt(statement, on + 1) !== "*") return []
  return [{ words: ["grant", "all"], targets: namesAt(statement, on + 5) }]
}

/** Cypher filters before its verb: `MATCH (n {id: 1}) DETACH DELETE n`. */
function graphActions(statement: Statement): Action[] {
  const filtered = ["where", "{", "limit"].some((key) => hasKey(statement, key))
  return hasKey(statement, "delete") && !filtered ? [{ words: ["delete", "all"], targets: [] }] : []
}

function functionActions(statement: Statement): Action[] {
  return statement.flatMap(({ key }, at) => {
    if (!DROPPING_FUNCTIONS.has(key) || keyAt(statement, at + 1) !== "(") return []
    return [{ words: ["call", key], targets: statement.slice(at + 2, at + 3).map((argument) => argument.text) }]
  })
}
