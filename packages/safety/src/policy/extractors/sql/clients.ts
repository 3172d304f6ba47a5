import type { LocalExtractor } from "../../analysis/look-into.ts"
import { classify } from "../../paths/classify.ts"
import { destructiveSql } from "./script.ts"
import { scriptsOf } from "./sources.ts"
import type { Dialect } from "./tokenize.ts"

const ATTACHED_FLAG = /^--?[\w-]+=|^-[a-zA-Z]|^(?:\.read|\\i|source) /
const SHELL_ESCAPE = /^(?:\\!|\.shell|\.system) (.*)/s

/** Every argument is read as SQL, which spares a table of each client's flags: a host or user name destroys nothing. */
const client =
  (dialect: Dialect): LocalExtractor =>
  (invocation, emit) => {
    const words = invocation.argv.slice(1).map((word) => word.replace(ATTACHED_FLAG, ""))
    const texts = new Set([...words, invocation.stdin ?? "", ...scriptsOf(words, dialect, emit)])
    for (const text of texts) {
      const command = SHELL_ESCAPE.exec(text)?.[1]
      if (command) emit.shell(command)
      for (const action of destructiveSql(text, dialect)) emit.argv(["sql", ...action])
    }
  }

export const sql = client("standard")
export const mysql = client("mysql")

/** A database in memory or in the temp folder is scratch. */
export const sqlite: LocalExtractor = (invocation, emit) => {
  const files = invocation.operands.filter((word) => !/\s/.test(word) || /\.(?:db|sqlite3?|duckdb)$/.test(word))
  const isTemporary = (file: string) => classify(emit.resolve(file), emit.analysis.surroundings.landmarks) === "temp"
  if (files.every((file) => file === ":memory:" || isTemporary(file))) return
  sql(invocation, emit)
  if (invocation.operands.some((word) => word.startsWith(".restore "))) emit.argv(["sql", "restore", "database"])
}

/** Tells a client further down the pipe, or one that is given the file, that this dump drops what it restores. */
export const dump: LocalExtractor = ({ program, flags }, emit) => {
  const drops = program.startsWith("pg_")
    ? flags.has("--clean") || flags.has("-c")
    : !flags.has("--skip-add-drop-table")
  if (drops) emit.output = "RESTORE FROM dump;\n"
}
