// Other languages' code, as the steps that the analyser can judge.
import { isKnown } from "../../unknown.ts"
import { quote, type Value, wordsOf } from "../values.ts"
import { CertainReader } from "./certain-reader.ts"
import { type Language, SYNTAX } from "./languages.ts"
import { type Effect, WORTH_READING } from "./library.ts"
import { Reader, type Step } from "./reader.ts"
import { tokenize } from "./tokenize.ts"

export interface TranslatedScript {
  steps: Step[]
  /** False if the source passes a limit. */
  complete: boolean
}

interface Options {
  /** Python and JavaScript then give only the steps that are certain to run. */
  onlyCertain?: boolean
  /** The file that holds the code. */
  path?: string
}

/** Its SQL may go there, whatever file the code opens itself. */
const IMPORTS_CONNECTION = /\bimport [^\n;]{0,200}\b(?:db|engine|session|conn|connections?|cursor|pool)\b/i

const isSql = (effect: Effect) => typeof effect !== "string" && "sql" in effect

export function translateScript(
  source: string,
  language: Language,
  { onlyCertain, path }: Options = {},
): TranslatedScript {
  const tokens = WORTH_READING.test(source) ? tokenize(source, SYNTAX[language]) : []
  const knowsBlocks = language === "python" || language === "javascript"
  const reader = onlyCertain && knowsBlocks ? new CertainReader(source, language, path) : new Reader(SYNTAX[language])
  reader.statements(tokens ?? [])
  // In a file, SQLite is most often a scratch database, and otherwise a file that the checkpoint covers.
  const isScratch = source.includes(":memory:") || (onlyCertain && /sqlite/i.test(source))
  const steps = reader.steps.filter(({ effect }) => !isScratch || !isSql(effect))
  return {
    steps: IMPORTS_CONNECTION.test(source) ? steps : throughSqlite(steps, reader.databases),
    complete: tokens !== undefined,
  }
}

/** SQL for one known SQLite file is judged as it would be in that file's own client. */
function throughSqlite(steps: Step[], databases: readonly Value[]): Step[] {
  const sql = steps.flatMap(({ effect }) => (isSql(effect) ? effect.sql : []))
  const [file = ""] = databases.map(wordsOf)
  if (!sql.length || !file || !isKnown(file) || databases.some((other) => wordsOf(other) !== file)) return steps
  const effect = `sqlite3 ${file} ${quote(`${sql.join("\n;\n")}\n`)}`
  const first = steps.find((step) => isSql(step.effect))
  return steps.flatMap((step) => (step === first ? { ...step, effect } : isSql(step.effect) ? [] : step))
}

export const bashOf = (steps: readonly Step[]) =>
  steps.flatMap(({ effect }) => (typeof effect === "string" ? effect : [])).join("\n")
