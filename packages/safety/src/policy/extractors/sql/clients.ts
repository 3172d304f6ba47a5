import { isKnown } from "../../../shell/unknown.ts"
import type { Emitter } from "../../analysis/emitter.ts"
import type { LocalExtractor } from "../../analysis/look-into.ts"
import { classify } from "../../paths/classify.ts"
import { nameOf } from "../../paths/spelling.ts"
import type { Invocation } from "../../types.ts"
import { destructiveSql } from "./script.ts"
import type { Dialect } from "./tokenize.ts"

const ATTACHED_FLAG = /^--?[\w-]+=|^-[a-zA-Z]|^(?:\.read|\\i|source) /
const SCRIPT_EXTENSION = /\.(?:sql|cql|ddl)$/i
/** For a script that cannot be read. MySQL's dumps drop each table before they fill it. */
const DESTRUCTIVE_NAME: Record<Dialect, RegExp> = {
  standard: /drop|reset|wipe|truncate|teardown/i,
  mysql: /drop|reset|wipe|truncate|teardown|dump|backup/i,
}

/** Every argument is read as SQL, which spares a table of each client's flags: a host or user name destroys nothing. */
const client =
  (dialect: Dialect): LocalExtractor =>
  (invocation, emit) => {
    const words = invocation.argv.slice(1).map((word) => word.replace(ATTACHED_FLAG, ""))
    const texts = new Set([...words, invocation.stdin ?? ""])
    for (const [path, text] of scriptsOf(invocation, words, emit)) {
      if (text !== undefined) texts.add(text)
      else if (DESTRUCTIVE_NAME[dialect].test(nameOf(path))) emit.argv(["sql", "restore", "from", path])
    }
    for (const text of texts) for (const action of destructiveSql(text, dialect)) emit.argv(["sql", ...action])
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

/** The scripts that a client is given by name, or that are redirected into it or its wrapper, with their text. */
function scriptsOf(invocation: Invocation, words: string[], emit: Emitter): Map<string, string | undefined> {
  const scripts = new Map<string, string | undefined>()
  const { changes, surroundings } = emit.analysis
  const add = (path: string, isLocal: boolean) => {
    if (!SCRIPT_EXTENSION.test(path) || scripts.has(path)) return
    const written = changes.contents.get(path)
    scripts.set(path, written ?? (isLocal && isKnown(path) ? surroundings.disk.read(path) : undefined))
  }
  for (const word of words) if (SCRIPT_EXTENSION.test(word)) add(emit.resolve(word), invocation.place === "local")
  for (let outer: Invocation | undefined = invocation; outer; outer = outer.parent) {
    for (const { operation, path } of outer.effects)
      if (operation === "read" && path) add(path, outer.place === "local")
  }
  return scripts
}
