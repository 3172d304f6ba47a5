import { isKnown, UNKNOWN } from "../../shell/unknown.ts"
import { resolveWord, within } from "../paths/spelling.ts"
import type { Surroundings } from "./surroundings.ts"

const OWN_PROGRAM = "sffmc-safety"
const OWN_ENTRY = /(?:^|\/)(?:sffmc-safety\.js|@sffmc\/safety(?:@[^/]*)?|safety\/src\/cli\/main(?:\.ts)?)$/

/** The name that rules know a program by, from the word that starts it. */
export function programNameOf(word: string | undefined, cwd: string, { packageFolder }: Surroundings): string {
  if (word === undefined || /^[a-z\d-]*$/.test(word)) return word ?? ""
  const path = resolveWord(word, cwd)
  if (OWN_ENTRY.test(path) || within(packageFolder, path) === "") return OWN_PROGRAM
  const name = word.slice(Math.max(word.lastIndexOf("/"), word.lastIndexOf("\\")) + 1)
  return isKnown(name) ? name.toLowerCase().replace(/\.(?:exe|cmd|bat|com)$|(?<=.)(?:@[^@]*|==[^=]*)$/, "") : UNKNOWN
}
