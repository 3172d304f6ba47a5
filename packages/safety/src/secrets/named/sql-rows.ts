// The rows of a dump: `INSERT INTO … VALUES` and `COPY … FROM stdin`.
import { HOLDS_LOGINS } from "../names.ts"
import { matchAt, type Span } from "../span.ts"
import { cellsOf, secretInCell } from "./columns.ts"
import { isUnmistakable } from "./nearby.ts"

export const SQL_HINTS = ["insert into", "create table", "copy "]

const TABLE = String.raw`[\w."\x60\\[\]]{0,100}?(\w{1,64})["\x60\\\]]{0,3}\s?`
const CREATE = new RegExp(String.raw`create table (?:if not exists )?${TABLE}(?=\()`, "iy")
const FILL = new RegExp(
  String.raw`(?:insert into|copy) ${TABLE}(?:\(([^()]{1,2000})\))?\s{1,40}(?:(values)|from stdin;)`,
  "iy",
)
/** From one bracket to its match. */
const ROW = /(?:\s|\\[nr]|[^\s(;]){0,100}\(((?:[^'()]|'(?:[^'\\]|\\.){0,4000}'|\([^()]{0,200}\)){1,4000})(?=\))/y
const CELL = /(?:'(?:[^'\\]|\\.)*'|\([^()]*\)|[^,'(])+/g
const COPIED_ROW = /\r?\n(?: +\d+\t)?([^\r\n\t]*\t[^\r\n]*)/y

/** Each is the first word of its definition, after any prefix of the line. */
const titlesIn = (list: string) =>
  (list.match(CELL) ?? []).map((column) => /(?:\\n|\S*\d[:-]|\W|\d)*(\w*)/.exec(column)?.[1] ?? "")

/** `hints` holds every place where one of `SQL_HINTS` starts. */
export function findInSqlRows(text: string, hints: number[]): Span[] {
  const spans: Span[] = []
  const created = new Map<string, string[]>()
  let end = 0
  for (const at of hints) {
    if (at < end) continue
    const [, newTable] = matchAt(CREATE, text, at) ?? []
    if (newTable) created.set(newTable, titlesIn(matchAt(ROW, text, CREATE.lastIndex)?.[1] ?? ""))
    const [, table, columns, isInsert] = matchAt(FILL, text, at) ?? []
    if (!table) continue
    const titles = columns ? titlesIn(columns) : created.get(table)
    const [row, cellPattern] = isInsert ? [ROW, CELL] : [COPIED_ROW, /[^\t]+/g]
    end = FILL.lastIndex
    for (let match = matchAt(row, text, end); match; match = matchAt(row, text, end)) {
      const { 1: cells = "" } = match
      end = row.lastIndex
      for (const [column, cell] of cellsOf(cells, end - cells.length, cellPattern).entries()) {
        if (isInsert && !/['"]/.test(text.charAt(cell.start - 1))) continue
        if (titles) spans.push(...secretInCell(cell, titles[column] ?? ""))
        else if (HOLDS_LOGINS.test(table) && isUnmistakable(cell.text))
          spans.push({ start: cell.start, end: cell.start + cell.text.length, name: table })
      }
    }
  }
  return spans
}
