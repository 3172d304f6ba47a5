import type { Emitter } from "../../analysis/emitter.ts"
import type { LocalExtractor } from "../../analysis/look-into.ts"
import { REMOTE_SITE } from "../../analysis/surroundings.ts"
import { effectOf } from "../../paths/effect.ts"
import { nameOf } from "../../paths/spelling.ts"
import { isScratchName } from "../../scratch-name.ts"
import type { FileEffect, Invocation } from "../../types.ts"
import { upstreamOf } from "../upstream.ts"
import { createdBy, reportSql } from "./script.ts"
import { scriptsOf } from "./sources.ts"
import type { Dialect } from "./tokenize.ts"

const ATTACHED_FLAG = /^--?[\w-]+=|^-[a-zA-Z]|^(?:\.read|\\i|source) /
const SHELL_ESCAPE = /^(?:\\!|\.shell|\.system) (.*)/s

/** Every argument is read as SQL, which spares a table of each client's flags: a host or user name destroys nothing. */
function textsOf({ argv, stdin = "" }: Invocation, dialect: Dialect, emit: Emitter): string[] {
  const words = argv.slice(1).map((word) => word.replace(ATTACHED_FLAG, ""))
  return [...new Set([...words, stdin, ...scriptsOf(words, dialect, emit)])]
}

/** Whether it runs the rest of a file or of its input after a statement has failed. psql does unless told not to. */
function ignoresErrors(text: string, { program, argv, flags }: Invocation): boolean {
  if (program !== "psql") return /^(?:mysql|mariadb)$/.test(program) && (flags.has("--force") || argv.includes("-f"))
  if (flags.has("-1") || flags.has("--single-transaction") || !/create/i.test(text)) return false
  const stops = (word: string) => /ON_ERROR_STOP[= ](?:1|on|true)|^\s*begin\b/i.test(word)
  return !stops(text) && !argv.some((word) => stops(word) || word.endsWith(text))
}

function report(texts: readonly string[], dialect: Dialect, emit: Emitter, mayExist = false): void {
  for (const text of texts) {
    const command = SHELL_ESCAPE.exec(text)?.[1]
    if (command) emit.shell(command)
    reportSql(text, emit, dialect, ignoresErrors(text, emit.invocation))
    for (const words of createdBy(text, dialect, mayExist)) emit.request("sql", ["create", ...words])
  }
}

export const sql: LocalExtractor = (invocation, emit) => report(textsOf(invocation, "standard", emit), "standard", emit)
export const mysql: LocalExtractor = (invocation, emit) => report(textsOf(invocation, "mysql", emit), "mysql", emit)

/** With these, a script reaches other files than the one that the client is given. */
const OPENS_ANOTHER = /\battach\b|(?:^|\n)\.open\b/i
const STARTS_AFRESH = /\bcreate (?:or replace )?table\b/i

/** A database in memory or in the temp folder is scratch, and so is one that is plainly not meant to be there yet. */
export const sqlite: LocalExtractor = (invocation, emit) => {
  const { operands } = invocation
  const files = operands.filter((word) => !/\s/.test(word) || /\.(?:db|sqlite3?|duckdb)$/.test(word))
  const { surroundings } = emit.analysis
  const effects = files.flatMap((file) =>
    file === ":memory:" || /^\.[a-z]+$/.test(file)
      ? []
      : (effectOf("write", file, emit.cwd, emit.disk ? surroundings : REMOTE_SITE) ?? []),
  )
  const texts = textsOf(invocation, "standard", emit)
  // With flags, cp may make a link.
  const isCopy = (path: string) =>
    upstreamOf(emit).some(
      ({ program, flags, effects }) =>
        program === "cp" && !flags.size && effects.some((effect) => effect.from && effect.path === path),
    )
  const isNew = ({ exists, word, path = "", class: kind }: FileEffect) =>
    !exists &&
    !/^\w\w+:/.test(word) && // a URL
    !emit.analysis.changes.originalsOf(path, true).length &&
    (isScratchName(nameOf(word)) ||
      (kind === "project" && (isCopy(path) || texts.some((text) => STARTS_AFRESH.test(text)))))
  const isScratch = (effect: FileEffect) => effect.class === "temp" || isNew(effect)
  const opensAnother = texts.some((text) => OPENS_ANOTHER.test(text))
  if (!opensAnother && effects.every(isScratch)) {
    // The user's own rules about paths still hold.
    if (texts.some((text) => STARTS_AFRESH.test(text))) invocation.pathspecs = effects
    return
  }
  const before = emit.analysis.invocations.length
  report(texts, "standard", emit, true)
  if (operands.some((word) => word.startsWith(".restore "))) emit.request("sql", ["restore", "database"])
  const requests = emit.analysis.invocations
    .slice(before)
    .filter((found) => found.isRequest && found.parent === invocation)
  if (requests.length && !opensAnother) for (const one of [invocation, ...requests]) one.pathspecs = effects
}

/** Tells a client further down the pipe, or one that is given the file, that this dump drops what it restores. */
export const dump: LocalExtractor = ({ program, flags }, emit) => {
  const drops = program.startsWith("pg_")
    ? flags.has("--clean") || flags.has("-c")
    : !flags.has("--skip-add-drop-table")
  if (drops) emit.output = "RESTORE FROM dump;\n"
}
