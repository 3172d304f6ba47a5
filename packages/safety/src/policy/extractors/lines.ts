import type { Extractor } from "../extractor.ts"

const MAX_WORDS = 6
const SAMPLE = 50

/** The first words of each command in a line-based protocol. */
export function linesOf(text: string | undefined): string[][] {
  const commands = (text ?? "").split(/[\n;]/).map((line) => line.trim())
  return [...new Set(commands)].filter(Boolean).map((line) => line.split(/\s+/, MAX_WORDS))
}

/** Reports what is piped to a socket or to `nsupdate` as `line WORDS`. Of bulk data, a sample is enough. */
export const lines: Extractor = ({ stdin }, emit) => {
  const byVerb = Map.groupBy(linesOf(stdin), ([verb]) => verb)
  for (const alike of [...byVerb.values()].slice(0, SAMPLE)) {
    for (const words of alike.slice(0, SAMPLE)) emit.argv(["line", "--", ...words])
  }
}
