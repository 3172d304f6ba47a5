// The agent may empty or drop a table that it has added to one of the project's SQLite files.
import { readFile, stat } from "node:fs/promises"
import { SessionMap } from "../../platform/session-map.ts"
import type { Check } from "../../plugin/check.ts"
import type { Invocation } from "../../policy/index.ts"
import type { Exemption } from "./sparing.ts"

interface Table {
  file: string
  /** In lower case. */
  name: string
}

const LARGEST_FILE = 50_000_000
const CREATES = /^create table /
const DESTROYS = /^(?:drop table|delete all|update all) /

/** The tables that a request names, if it starts with these words and is about one file in the project. */
function tablesOf({ program, isRequest, operands, pathspecs = [] }: Invocation, start: RegExp): Table[] {
  const [{ path: file, class: kind, isRemote } = {}] = pathspecs
  if (!isRequest || program !== "sql" || pathspecs.length !== 1 || !file || kind !== "project" || isRemote) return []
  return start.test(operands.join(" ")) ? operands.slice(2).map((name) => ({ file, name: name.toLowerCase() })) : []
}

/** A missing file holds nothing. One that is too large to read gives `undefined`. */
async function textOf(path: string): Promise<string | undefined> {
  const size = (await stat(path).catch(() => undefined))?.size
  if (size === undefined) return ""
  return size > LARGEST_FILE ? undefined : (await readFile(path, "latin1")).toLowerCase()
}

/** SQLite stores a table's record as the word `table` and then its name twice, so no SQL library is needed to look. */
async function whichAre(tables: Table[], present: boolean): Promise<Table[]> {
  const found: Table[] = []
  for (const [file, own] of Map.groupBy(tables, ({ file }) => file)) {
    const texts = [await textOf(file), await textOf(`${file}-wal`)]
    if (texts.includes(undefined)) continue
    found.push(...own.filter(({ name }) => texts.some((text) => text?.includes(`table${name}${name}`)) === present))
  }
  return found
}

export function ownTables(): Exemption {
  const made = new SessionMap<Set<string>>()
  const keyOf = ({ file, name }: Table) => `${name} ${file}`

  const note: Check = ({ analysis, sessionID }) => {
    if (!analysis.invocations.some(({ isRequest }) => isRequest)) return undefined
    const tables = analysis.invocations.flatMap((invocation) => tablesOf(invocation, CREATES))
    if (!tables.length) return undefined
    let absent: Table[] = []
    return {
      async beforeRun() {
        absent = await whichAre(tables, false)
        return undefined
      },
      async afterRun() {
        for (const table of await whichAre(absent, true)) made.ensure(sessionID, () => new Set()).add(keyOf(table))
        return undefined
      },
    }
  }

  return {
    note,
    spares({ invocation }, { sessionID }) {
      const tables = tablesOf(invocation, DESTROYS)
      return tables.length > 0 && tables.every((table) => made.get(sessionID)?.has(keyOf(table)))
    },
  }
}
