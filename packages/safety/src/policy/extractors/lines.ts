import type { Extractor } from "../extractor.ts"

const MAX_WORDS = 6

/** The first words of each command in a line-based protocol. */
export function linesOf(text: string | undefined): string[][] {
  const commands = (text ?? "").split(/[\n;]/).map((line) => line.trim())
  return [...new Set(commands)].filter(Boolean).map((line) => line.split(/\s+/, MAX_WORDS))
}

/** Reports what is piped to a socket or to `nsupdate` as `line WORDS`. */
export const lines: Extractor = ({ stdin }, emit) => {
  for (const words of linesOf(stdin)) emit.argv(["line", "--", ...words])
}
