import { closeSync, openSync, readSync, statSync } from "node:fs"
import { resolve } from "node:path"
import type { Extractor } from "../../extractor.ts"
import type { Invocation } from "../../types.ts"
import { destructiveSql } from "./script.ts"
import type { Dialect } from "./tokenize.ts"

const ATTACHED_FLAG = /^--?[\w-]+=|^-[a-zA-Z]/
const SCRIPT_NAME = /[^\s=@<'"]{1,1024}$/
const SCRIPT_EXTENSION = /\.(?:sql|cql|ddl)$/i
/** A dump that drops things does so near its start. */
const MAX_SCRIPT_BYTES = 256 * 1024

/** Every argument is read as SQL, which spares a table of each client's flags: a host or user name destroys nothing. */
const client =
  (dialect: Dialect): Extractor =>
  (invocation, emit) => {
    const words = invocation.argv.slice(1).map((word) => word.replace(ATTACHED_FLAG, ""))
    for (const text of [...words, invocation.stdin ?? "", ...scriptFiles(invocation, words).map(startOfFile)]) {
      for (const action of destructiveSql(text, dialect)) emit.argv(["sql", ...action])
    }
  }

export const sql = client("standard")
export const mysql = client("mysql")

/** A database in memory or in the temp folder is scratch. */
export const sqlite: Extractor = (invocation, emit) => {
  const files = invocation.operands.filter((word) => !/\s/.test(word) || /\.(?:db|sqlite3?|duckdb)$/.test(word))
  const isScratch = (file: string) => file === ":memory:" || /^(?:\/private|\/var)?\/tmp\/[^/]+$/.test(file)
  if (files.length === 0 || files.some(isScratch)) return
  sql(invocation, emit)
  if (invocation.operands.some((word) => word.startsWith(".restore "))) emit.argv(["sql", "restore", "database"])
}

/** Scripts on this machine that the client is given by name, or that are redirected into it or into its wrapper. */
function scriptFiles(invocation: Invocation, words: string[]): string[] {
  const { cwd, place } = invocation
  const named = words
    .filter((word) => SCRIPT_EXTENSION.test(word))
    .map((word) => SCRIPT_NAME.exec(word.slice(-1024))?.[0])
  const files = cwd && place === "local" ? named.map((name) => resolve(cwd, name ?? "")) : []
  for (let outer: Invocation | undefined = invocation; outer; outer = outer.parent) {
    for (const { operation, path } of outer.effects) {
      if (operation === "read" && path && SCRIPT_EXTENSION.test(path)) files.push(path)
    }
  }
  return [...new Set(files)]
}

function startOfFile(path: string): string {
  try {
    if (!statSync(path).isFile()) return ""
    const file = openSync(path, "r")
    const bytes = Buffer.allocUnsafe(MAX_SCRIPT_BYTES)
    const length = readSync(file, bytes)
    closeSync(file)
    const text = bytes.toString("utf8", 0, length)
    // A statement cut in two could lose its WHERE.
    return length < MAX_SCRIPT_BYTES ? text : text.slice(0, text.lastIndexOf(";") + 1)
  } catch {
    return "" // The client will not be able to read it either.
  }
}
