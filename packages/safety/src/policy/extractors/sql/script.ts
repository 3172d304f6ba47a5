import type { Emit } from "../../extractor.ts"
import { type Action, actionsOf } from "./actions.ts"
import { hasKey, keyAt, namesAt, type Statement, statementsOf } from "./statements.ts"
import type { Dialect } from "./tokenize.ts"

const ROUTINES = new Set(["function", "procedure", "proc", "trigger", "rule", "policy", "event", "publication"])
const INNER_BLOCKS = new Set(["if", "loop", "while", "case", "repeat"])
const RUNS_ITS_STRINGS = new Set(["do", "exec", "execute", "prepare", "sp_msforeachtable"])
const MOVES_TABLES = ["rename", "attach", "inherit", "exchange"]
/** A `DO` block that `EXECUTE`s a string is two deep. */
const MAX_DEPTH = 3

/** Reports what running `sql` would destroy, each in a few words: `drop table users`. */
export function reportSql(sql: string, emit: Emit, dialect: Dialect = "standard", ignoresErrors = false): void {
  for (const { words, targets, cascades } of destructiveActions(sql, dialect, ignoresErrors))
    emit.request("sql", [...words, ...targets], cascades ? ["cascade"] : [])
}

/** What a script creates, as `table users` or `database crm`. With `mayExist`, also under `IF NOT EXISTS`. */
export function createdBy(sql: string, dialect: Dialect, mayExist: boolean): string[][] {
  if (!/create/i.test(sql)) return []
  return withoutRoutines(statementsOf(sql, dialect)).flatMap((statement) => {
    const [verb, kind = "", next] = statement.map(({ key }) => key)
    const creates = verb === "create" && /^(?:table|database)$/.test(kind) && (mayExist || next !== "if")
    return creates ? namesAt(statement, 2).map((name) => [kind, name]) : []
  })
}

/**
 * Left out: what is only explained or defined, what is rolled back, and tables that the script itself created.
 * A client that `ignoresErrors` goes on when the table was there already.
 */
export function destructiveActions(
  sql: string,
  dialect: Dialect = "standard",
  ignoresErrors = false,
  depth = 0,
): Action[] {
  const statements = withoutRoutines(statementsOf(sql, dialect))
  const created = new Set<string>()
  const actions: Action[] = []
  let transactionStart: number | undefined

  for (const [index, statement] of statements.entries()) {
    const verb = keyAt(statement, 0)
    if (verb === "begin" || verb === "start") transactionStart ??= actions.length
    if (verb === "rollback" && !hasKey(statement, "to")) actions.length = transactionStart ?? actions.length
    if (verb === "commit" || verb === "rollback" || verb === "end") transactionStart = undefined
    if (verb === "explain" && !hasKey(statement, "analyze")) continue
    if (verb === "create") for (const table of newTables(statement, ignoresErrors)) created.add(table)
    // One of the user's tables may take the name, or become a part of the new one.
    if (MOVES_TABLES.some((key) => hasKey(statement, key))) created.clear()

    const inner = depth < MAX_DEPTH ? stringsThatRun(statement, statements[index + 1]) : []
    const found = [
      ...actionsOf(statement),
      ...inner.flatMap((text) => destructiveActions(text, dialect, false, depth + 1)),
    ]
    for (const action of found) if (!onlyTouches(created, action)) actions.push(action)
    // MySQL commits at every statement that is not a plain change of rows.
    if (dialect === "mysql" && found.some(({ words }) => words[1] !== "all")) transactionStart = undefined
  }
  return actions
}

function onlyTouches(tables: Set<string>, { words, targets }: Action): boolean {
  const isAboutTables = words[0] !== "drop" || words[1] === "table"
  return isAboutTables && targets.length > 0 && targets.every((target) => tables.has(target))
}

/** With `IF NOT EXISTS` the table may be an old one. */
function newTables(statement: Statement, mayFail: boolean): string[] {
  const at = statement.slice(0, 4).findIndex((token) => token.key === "table")
  if (at < 0 || keyAt(statement, at + 1) === "if" || keyAt(statement, 2) === "replace") return []
  return mayFail && !keyAt(statement, at - 1).startsWith("temp") ? [] : namesAt(statement, at + 1)
}

function stringsThatRun(statement: Statement, next: Statement | undefined): string[] {
  const runs = next?.[0]?.text === "\\gexec" || statement.some((token) => RUNS_ITS_STRINGS.has(token.key))
  if (!runs) return []
  // A name usually follows by concatenation: `'DROP TABLE ' || name`.
  return statement.filter(({ kind }) => kind === "string").map(({ text }) => (text.endsWith(" ") ? `${text}_` : text))
}

/** Defining a routine does not run it. An unquoted body holds semicolons, so it spans statements up to its `END`. */
function withoutRoutines(statements: Statement[]): Statement[] {
  let inBody = false
  return statements.filter((statement) => {
    const defines = keyAt(statement, 0) === "create" && definesRoutine(statement)
    if (!defines && !inBody) return true
    inBody = (inBody || hasKey(statement, "begin")) && !closesBody(statement)
    return false
  })
}

function definesRoutine(statement: Statement): boolean {
  const kind = statement.slice(1, 5).find(({ key }) => key === "table" || ROUTINES.has(key))
  return kind !== undefined && kind.key !== "table"
}

function closesBody(statement: Statement): boolean {
  return statement.at(-1)?.key === "end" || (keyAt(statement, 0) === "end" && !INNER_BLOCKS.has(keyAt(statement, 1)))
}
