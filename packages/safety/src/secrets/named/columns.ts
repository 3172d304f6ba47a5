// Tables whose heading names a secret: from database clients, cloud tools, Markdown and CSV.
import { kindOfName } from "../names.ts"
import { looksSecret } from "../shapes.ts"
import { matchAt, type Span } from "../span.ts"
import { type Name, secretText } from "./value.ts"

const LONGEST_HEADING = 400
/** Also as it is written inside a string. */
const LINE_BREAK = /\r?\n|(?:\\r)?\\n|$/g
const AFTER_TITLE = /["']?(?: *[|│┃\t\r\n]|[,;][\w"']| {2}| [A-Z]|\\[nrt])/y
const HEADING = /^[\w \t|│┃,;"'/:.+→-]+$|^│[\w ()│]+$/
/** The line under a heading, perhaps after a line number. */
const RULE = /^(?:\S{0,200}?\d[:-]|\s*\d+)?[\s|+:=\u2500-\u257f-]{3,}$/
const SPACED = /\S+(?: \S+)*/g
/** One pattern for each way to separate cells, with the character that tells it. */
const CELLS: [tell: RegExp, cell: RegExp][] = [
  [/[|│┃]/, /(?<=^|[|│┃])[^|│┃]*/g],
  [/\S,\S/, /(?<=^|,)(?:"[^"]*"|[^,]*)/g],
  [/[a-z]{3};[A-Za-z][a-z]{2}/, /(?<=^|;)[^;]*/g],
  // Several tabs line columns up.
  [/\t\t/, /[^\t]+/g],
  [/\D\t/, /(?<=^|\t)[^\t]*/g],
]

export type Cell = { text: string; start: number }

/** A column of keys beside a column of values holds names. */
export const kindOfTitle = (title: string) => (/^key$|(?: \S+){3}/i.test(title) ? undefined : kindOfName(title))

function lineAt(text: string, start: number) {
  LINE_BREAK.lastIndex = start
  return { line: text.slice(start, LINE_BREAK.exec(text)?.index), next: LINE_BREAK.lastIndex }
}

export const cellsOf = (line: string, start: number, cell: RegExp): Cell[] =>
  Array.from(line.matchAll(cell), ({ 0: padded, index }) => {
    const text = padded.trim().replace(/^["'`](.*)["'`]$/, "$1")
    return { text, start: start + index + padded.indexOf(text) }
  })

export function secretInCell(cell: Cell | undefined, name: string): Span[] {
  const kind = kindOfTitle(name)
  const span = kind && cell && !cell.text.includes(" ") && secretText(cell.text, cell.start, { name, kind })
  return span ? [span] : []
}

/** The secrets under the heading that `name` is part of, and how far the text has been read. */
export function secretsInColumns(text: string, name: Name): { spans: Span[]; end: number } | undefined {
  if (!matchAt(AFTER_TITLE, text, name.end)) return undefined
  const before = text.slice(Math.max(0, name.start - LONGEST_HEADING), name.start)
  const escapedBreak = before.lastIndexOf("\\n")
  const lineStart = Math.max(before.lastIndexOf("\n") + 1, escapedBreak < 0 ? 0 : escapedBreak + 2)
  let { line: heading, next: end } = lineAt(text, name.start - before.length + lineStart)
  const spans: Span[] = []
  if (heading.length > LONGEST_HEADING || !HEADING.test(heading) || /\w'\w|\| ["']/.test(heading)) return { spans, end }

  const cell = CELLS.find(([tell]) => tell.test(heading))?.[1] ?? SPACED
  const titles = cellsOf(heading, 0, cell).map(({ text, start }) => ({
    start,
    text: text.replace(/^(?:\S*\d+[:-] ?|[+-])/, ""),
  }))
  const secret = [...titles.entries()].filter(([, { text }]) => kindOfTitle(text))
  for (let isRuled = false; secret.length && end < text.length; ) {
    const { line: row, next } = lineAt(text, end)
    const cells = cellsOf(row, end, cell)
    const isRule = RULE.test(row)
    isRuled ||= isRule
    const fits = cells.length === titles.length
    if (!isRule && !(isRuled && cell === SPACED ? row : fits && (isRuled || titles.length > 1))) break
    for (const [column, title] of isRule ? [] : secret) {
      // Between spaces an empty cell leaves no trace, so the column is known by where it starts.
      const under = fits ? cells[column] : cells.find(({ start }) => start - end === title.start)
      // Words that only spaces set apart may be a manual's list of options, and so may names in snake case.
      const mayBeWord = isRuled || (cell !== SPACED && !/^[a-z]+_[a-z_]+$/.test(under?.text ?? ""))
      if (mayBeWord || looksSecret(under?.text ?? "", "password")) spans.push(...secretInCell(under, title.text))
    }
    end = next
  }
  return { spans, end }
}
