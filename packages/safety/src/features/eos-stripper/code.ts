// Tells Markdown code and quotations from prose, a line at a time.

const OPENING = /^([\s>]*(?:(?:[-*+]|\d{1,3}[.)]) +)?)(`{3,}|~{3,})(.*)$/s
const CLOSING = /^([\s>]*)(`{3,}|~{3,})(.*)$/s
/** A fence that stands further in than this from its opener is part of the code. */
const DEEPEST_CLOSER = 3
const FILLER = "\0"

export interface Fence {
  marks: string
  column: number
}

/** The fence that the line opens, if it does. */
export function openedFence(line: string): Fence | undefined {
  const [, before = "", marks, rest = ""] = OPENING.exec(line) ?? []
  return !marks || (marks.startsWith("`") && rest.includes("`")) ? undefined : { marks, column: before.length }
}

/** What follows the fence, if the line starts with one that could close `open`. */
export function afterClosingFence(line: string, open: Fence): string | undefined {
  const [, before = "", marks, rest] = CLOSING.exec(line) ?? []
  return marks?.startsWith(open.marks) && before.length <= open.column + DEEPEST_CLOSER ? rest : undefined
}

/** The line with its inline code blanked out, at the same length. A backtick that nothing closes is prose. */
export function withoutInlineCode(line: string): string {
  if (!line.includes("`")) return line
  const runs = [...line.matchAll(/`+/g)]
  const lastOfItsLength = new Map(runs.map((run) => [run[0], run]))
  let prose = ""
  let opener: RegExpExecArray | undefined
  for (const run of runs) {
    if (opener?.[0] === run[0]) {
      prose += line.slice(prose.length, opener.index) + FILLER.repeat(run.index + run[0].length - opener.index)
      opener = undefined
    } else if (!opener && lastOfItsLength.get(run[0]) !== run) opener = run
  }
  return prose + line.slice(prose.length)
}

/** A short quotation. A quote mark inside a word, as in `it's`, opens none. Bold type or a table's cell can quote a token too. */
const QUOTATION =
  /(?<![\p{L}\d])(?:"[^"\n]{1,80}"|'[^'\n]{1,80}'|[“„][^“”„\n]{1,80}[”“]|‘[^‘’\n]{1,80}’)(?![\p{L}\d])|«[^«»\n]{1,80}»|「[^「」\n]{1,80}」|(?<!\S)\*\*<[^\s*]{1,40}>\*\*|(?<=\| )<\S{1,40}>(?= +\|)/gu

/** The text with its quotations blanked out, at the same length. */
export const withoutQuotations = (text: string) => text.replace(QUOTATION, (quoted) => FILLER.repeat(quoted.length))

/** The text with all its code blanked out, at the same length. */
export function withoutCode(text: string): string {
  let fence: Fence | undefined
  const proseOf = (line: string) => {
    const wasOpen = fence
    if (!fence) fence = openedFence(line)
    else if (afterClosingFence(line, fence)?.trim() === "") fence = undefined
    return wasOpen || fence ? FILLER.repeat(line.length) : withoutInlineCode(line)
  }
  return text.split("\n").map(proseOf).join("\n")
}
