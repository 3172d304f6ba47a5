// jsonc-parser's own edits reformat the lines they touch and drop comments beside them. These change nothing else.
import { createScanner, type Node } from "jsonc-parser"

const endOf = (node: Node) => node.offset + node.length
const splice = (text: string, start: number, end: number, inserted = "") =>
  text.slice(0, start) + inserted + text.slice(end)

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true)
  scanner.setPosition(endOf(node))
  scanner.scan()
  const offset = scanner.getTokenOffset()
  return text[offset] === "," ? offset : undefined
}

/** The line break and indentation before `offset`, if nothing else is on its line. */
function breakBefore(text: string, offset: number): string | undefined {
  const spaces = text.slice(text.slice(0, offset).trimEnd().length, offset)
  return /\r?\n[ \t]*$/.exec(spaces)?.[0]
}

/** Adds a last item to a list, or a last member to an object, laid out like the one before it. */
export function append(text: string, container: Node, item: string): string {
  const closing = endOf(container) - 1
  const end = text.slice(0, closing).trimEnd().length
  const last = container.children?.at(-1)
  const closingBreak = breakBefore(text, closing)
  const gap = (last && breakBefore(text, last.offset)) ?? (closingBreak ? `${closingBreak}  ` : last ? " " : "")
  if (!last) return splice(text, end, end, gap + item)
  if (commaAfter(text, last) !== undefined) return splice(text, end, end, `${gap}${item},`)
  return splice(splice(text, end, end, gap + item), endOf(last), endOf(last), ",")
}

/** Undoes `append`. */
export function remove(text: string, node: Node): string {
  const siblings = node.parent?.children ?? []
  const previous = siblings[siblings.indexOf(node) - 1]
  const ownComma = commaAfter(text, node)
  const rest = ownComma === undefined ? text : splice(text, ownComma, ownComma + 1)
  const restOfLine = rest.slice(endOf(node)).split("\n", 1)[0]?.trim()
  // The break before it may be what ends a comment, so it goes only with a line that is left empty.
  const gap = breakBefore(text, node.offset)
  const start = node.offset - (gap ? (restOfLine ? 0 : gap.length) : Number(text[node.offset - 1] === " "))
  const without = splice(rest, start, endOf(node))
  const comma = ownComma === undefined && previous ? commaAfter(text, previous) : undefined
  return comma === undefined ? without : splice(without, comma, comma + 1)
}

export const replace = (text: string, node: Node, value: string) => splice(text, node.offset, endOf(node), value)
