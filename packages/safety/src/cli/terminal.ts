import { styleText } from "node:util"

const isColoured = () => process.stdout.isTTY && !process.env.NO_COLOR && process.env.TERM !== "dumb"

export function paint(style: "red" | "green" | "yellow" | "bold" | "dim", text: string): string {
  return isColoured() ? styleText(style, text) : text
}

/** A line on a terminal's stderr that the next one replaces. An empty text clears it. */
export function progress(text: string): void {
  if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${text}`)
}
