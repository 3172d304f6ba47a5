// How much of a database's rows a change took.
import { groupsOf, Pacer } from "../disk.ts"
import { type Damage, without } from "./content.ts"
import { tableOf, valuesInRow } from "./sqlite.ts"

/** Losing this many rows, with none in their place, guts even a large database. */
const VERY_MANY_ROWS = 100
/** Programs keep their state in tables of fewer rows than this, and rewrite them all day. */
const MANY_ROWS = 5

/** The most values that any one column of the `lost` rows had, and that are not among `kept`. */
async function worstColumnOf(lost: readonly string[], kept: ReadonlySet<string>): Promise<number> {
  const counts: number[] = []
  await new Pacer().each(lost, (row) => {
    for (const [column, value] of valuesInRow(row).entries())
      counts[column] = (counts[column] ?? 0) + Number(value !== "" && !kept.has(value))
  })
  return Math.max(0, ...counts)
}

export async function damageToRows(before: readonly string[], after: readonly string[]): Promise<Damage> {
  const lost = await without(before, after)
  if (!lost.length) return "none"
  if (before.length - after.length >= Math.min(before.length / 2, VERY_MANY_ROWS)) return "most"

  // A migration rewrites every row of a table, but keeps their values.
  const kept = new Set<string>()
  await new Pacer().each(await without(after, before), (row) => valuesInRow(row).map((value) => kept.add(value)))
  const [old, now] = [await groupsOf(before, tableOf), await groupsOf(after, tableOf)]
  for (const [table, rows] of await groupsOf(lost, tableOf)) {
    const gone = table.startsWith("sqlite_") ? 0 : await worstColumnOf(rows, kept)
    if (gone > (old.get(table)?.length ?? 0) / 2 && (gone >= MANY_ROWS || !now.has(table))) return "most"
  }
  return "some"
}
