import { isKnown, isWhollyUnknown } from "../../../shell/unknown.ts"
import type { Emitter } from "../../analysis/emitter.ts"
import { nameOf } from "../../paths/spelling.ts"
import type { Invocation } from "../../types.ts"
import { upstreamOf } from "../upstream.ts"
import type { Dialect } from "./tokenize.ts"

const SCRIPT = /\.(?:sql|cql|ddl)(\.(?:gz|bz2|xz|zst))?$/i
const DESTRUCTIVE_NAME = /^[\d_-]*(?:drop|reset|wipe|truncate|teardown)/i
/** MySQL's dumps drop each table before they fill it. */
const DUMP_NAME = /dump|backup/i

/** The SQL that reaches a client other than in its own words: from files that it or its wrappers read, a pipe or `$(cat FILE)`. */
export function scriptsOf(words: string[], dialect: Dialect, emit: Emitter): string[] {
  const { invocation } = emit
  const textsOf = (paths: readonly string[], { place }: Invocation) =>
    paths
      .filter((path) => SCRIPT.test(path))
      .map((path) => textOf(emit.resolve(path), place === "local", dialect, emit))

  const texts = [textsOf(words, invocation)]
  for (let outer: Invocation | undefined = invocation; outer; outer = outer.parent) {
    texts.push(textsOf(filesReadBy(outer), outer))
  }
  const [before] = upstreamOf(emit)
  const isSubstituted = before?.program === "cat" && before.position.isCaptured && words.some(isWhollyUnknown)
  const source = isSubstituted || !isKnown(invocation.stdin ?? "") ? before : undefined
  if (source) texts.push(textsOf(source.operands, source), generatedBy(source, invocation))
  return texts.flat()
}

const filesReadBy = ({ effects }: Invocation): string[] =>
  effects.flatMap(({ operation, path }) => (operation === "read" && path ? [path] : []))

/** A script that cannot be read is judged by its name. */
function textOf(path: string, isLocal: boolean, dialect: Dialect, { analysis }: Emitter): string {
  const isReadable = isLocal && isKnown(path) && !SCRIPT.exec(path)?.[1]
  const text = analysis.changes.contents.get(path) ?? (isReadable ? analysis.surroundings.disk.read(path) : undefined)
  if (text !== undefined) return text
  const name = nameOf(path)
  const destroys = DESTRUCTIVE_NAME.test(name) || (dialect === "mysql" && DUMP_NAME.test(name))
  return destroys ? `RESTORE FROM "${name}"` : ""
}

/** `psql -c "SELECT 'DROP TABLE ' || name ..." | psql` runs the strings that it selects. */
function generatedBy(source: Invocation, client: Invocation): string[] {
  if (source.operands.includes("sqlflush")) return ["TRUNCATE every_table"]
  return source.program === client.program ? source.argv.map((word) => `${word}\n\\gexec`) : []
}
