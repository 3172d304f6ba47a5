// Whether a call only shows help, or only says what it would do.
import type { Arguments } from "./arguments.ts"

/** `--dry-run=0` and its like, which switch a flag off in one parser or another. */
const SWITCHED_OFF = /^--?[\w-]+=(?:0|f|false|n|no|none|off)$/i
/** Its letters may be an attached value rather than flags, as in `-fhello.yaml`. */
const DOUBTFUL_CLUSTER = /^-[a-z]{2,}[^a-z\d=]/i

/** Whether a flag that the parser found could have been misread, or was switched off. */
function isInDoubt(flag: string, { grammar }: Arguments, argv: readonly string[]): boolean {
  const isIt = (spelling: string) => grammar.canonicalFlag(spelling) === flag
  if (argv.some((word) => SWITCHED_OFF.test(word) && isIt(word.slice(0, word.indexOf("="))))) return true
  if (argv.some(isIt) || grammar.singleDash) return false
  const holdsIt = (word: string) => DOUBTFUL_CLUSTER.test(word) && [...word].some((letter) => isIt(`-${letter}`))
  return flag === "-h" || argv.some(holdsIt)
}

export function isHarmless(parsed: Arguments, argv: readonly string[]): boolean {
  const { grammar, flags, operands } = parsed
  if (argv.length === 2 && argv[1] === "--version") return true
  const takesAnyWord = grammar.files || grammar.wraps || grammar.extractors.length
  if (operands[0] === "help" && grammar.help.includes("help") && !takesAnyWord) return true
  if (!flags.size) return false
  if (flags.has("--help") && grammar.help.includes("--help") && !isInDoubt("--help", parsed, argv)) return true
  if (!grammar.harmless.some((fits) => fits(flags)) || flags.has(grammar.actsWith ?? "")) return false
  const isDryRun = (entry: [string, string[]]) => grammar.harmless.some((fits) => fits(new Map([entry])))
  // The last word counts, in any spelling: `-s --no-simulate` acts.
  const isDrySpelling = (word: string) => isDryRun([grammar.canonicalFlag(word), []])
  const undoes = (word: string) => ["--", "-"].some((dashes) => isDrySpelling(word.replace(/^--no-?/, dashes)))
  if (argv.findLastIndex((word) => undoes(word) && !isDrySpelling(word)) > argv.findLastIndex(isDrySpelling))
    return false
  return [...flags].some((entry) => isDryRun(entry) && !isInDoubt(entry[0], parsed, argv))
}
