// The agent may empty or drop a table that it has added to one of the project's SQLite files.
import { readFile, stat } from "node:fs/promises"
import { SessionMap } from "../../platform/session-map.ts"
import type { Check } from "../../plugin/check.ts"
import type { Invocation } from "../../policy/index.ts"
import { textOf } from "./moved-data.ts"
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
async function contentOf(path: string): Promise<string | undefined> {
  const size = (await stat(path).catch(() => undefined))?.size
  if (size === undefined) return ""
  return size > LARGEST_FILE ? undefined : (await readFile(path, "latin1")).toLowerCase()
}

/** SQLite stores a table's record as the word `table` and then its name twice, so no SQL library is needed to look. */
async function whichAre(tables: Table[], present: boolean): Promise<Table[]> {
  const found: Table[] = []
  for (const [file, own] of Map.groupBy(tables, ({ file }) => file)) {
    const texts = [await contentOf(file), await contentOf(`${file}-wal`)]
    if (texts.includes(undefined)) continue
    found.push(...own.filter(({ name }) => texts.some((text) => text?.includes(`table${name}${name}`)) === present))
  }
  return found
}

/** After a rename, the name may be that of the user's table. */
const mayTakeName = (name: string, text: string) => text.includes("rename") && text.includes(name)

export function ownTables(): Exemption {
  const made = new SessionMap<Table[]>()

  const note: Check = (call) => {
    const { analysis, sessionID } = call
    if (!analysis.invocations.some(({ program, isRequest }) => isRequest || program.startsWith("sqlite")))
      return undefined
    const tables = analysis.invocations.flatMap((invocation) => tablesOf(invocation, CREATES))
    if (!tables.length && !made.get(sessionID)) return undefined
    let absent: Table[] = []
    return {
      async beforeRun() {
        absent = await whichAre(tables, false)
        return undefined
      },
      async afterRun() {
        const added = await whichAre(absent, true)
        const text = textOf(call)
        const own = [...made.ensure(sessionID, () => []), ...added]
        made.set(
          sessionID,
          own.filter(({ name }) => !mayTakeName(name, text)),
        )
        return undefined
      },
    }
  }

  return {
    note,
    spares({ invocation }, call) {
      const tables = tablesOf(invocation, DESTROYS)
      const isOwn = ({ file, name }: Table) =>
        made.get(call.sessionID)?.some((own) => own.file === file && own.name === name) &&
        !mayTakeName(name, textOf(call))
      return tables.length > 0 && tables.every(isOwn)
    },
  }
}
