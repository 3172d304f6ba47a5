// A hard link does not hold against a write into the file, so a large file that a call may write into is copied.
import { posix } from "node:path"
import { once } from "../../platform/once.ts"
import { type Invocation, isUnread, nameOf } from "../../policy/index.ts"
import { isKnown } from "../../shell/unknown.ts"
import { isRecording } from "../disk.ts"
import { isUnder, relativeTo } from "../paths.ts"
import type { Call } from "./calls.ts"

/** A word in quotes or beside a slash, and an ending with no name before it. */
const PART_OF_PATH = /(?<=['"`])[\w-]+(?=['"`])|(?<![\w-])[\w-]+(?=\/)|(?<=\/)[\w-]+|(?<=(?<![\w)\]])\.)\w+/g
const RENAMES = /\b(?:mv|move|rename|renameSync)\b/
/** They refuse a file that has another link. */
const COMPRESSOR = /^(?:g(?:un)?zip|b(?:un)?zip2|(?:un)?xz|(?:un)?compress)$/

const compressesUnnamed = ({ program, operands, flags, parent }: Invocation) =>
  COMPRESSOR.test(program) &&
  (!operands.every(isKnown) ||
    flags.has("-r") ||
    flags.has("--recursive") ||
    /^(?:find|xargs)$/.test(parent?.program ?? ""))

const cluesOfCalls = new WeakMap<Call, ReturnType<typeof cluesOf>>()

/** What plain programs write to is known without these. */
function cluesOf({ invocations, texts }: Call) {
  const unread = invocations.filter(isUnread)
  const text = unread.length ? texts.join("\n") : ""
  const words = [...(text.match(PART_OF_PATH) ?? []), ...unread.flatMap(({ operands }) => operands)]
  return {
    text,
    words: new Set(words.map((word) => word.toLowerCase())),
    renames: RENAMES.test(text),
    compresses: invocations.some(compressesUnnamed),
  }
}

/** Code may find a file by its name, its ending or its folder. */
export function mayWriteInto(call: Call, path: string, root: string): boolean {
  const { text, words, renames, compresses } = once(cluesOfCalls, call, () => cluesOf(call))
  if (call.writesAnywhere || compresses || isUnder(call.written, path)) return true
  if (isUnder(call.named, path) || (renames && isRecording(path))) return false
  const { dir, base, ext } = posix.parse(relativeTo(root, path))
  return text.includes(base) || [ext.slice(1), nameOf(dir)].some((clue) => clue && words.has(clue.toLowerCase()))
}
