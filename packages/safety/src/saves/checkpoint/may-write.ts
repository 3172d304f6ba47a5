// A hard link does not hold against a write into the file, so a large file that a call may write into is copied.
import { posix } from "node:path"
import { once } from "../../platform/once.ts"
import { isUnread, nameOf } from "../../policy/index.ts"
import { isRecording } from "../disk.ts"
import { isUnder, relativeTo } from "../paths.ts"
import type { Call } from "./calls.ts"

const RENAMES = ["mv", "move", "rename", "renamesync"]

const wordsIn = (text: string) => text.toLowerCase().match(/[\p{L}\p{N}_]+/gu) ?? []
const wordsOfCalls = new WeakMap<Call, Set<string>>()

/** Code may find a file by its name, its ending or its folder. What plain programs write to is known without this. */
function mentions(call: Call, path: string): boolean {
  const words = once(
    wordsOfCalls,
    call,
    () => new Set(call.invocations.some(isUnread) ? call.texts.flatMap(wordsIn) : []),
  )
  if (isRecording(path) && RENAMES.some((word) => words.has(word))) return false
  const { dir, name, ext } = posix.parse(path)
  return [name, ext, nameOf(dir)].map(wordsIn).some((clue) => clue.length && clue.every((word) => words.has(word)))
}

export const mayWriteInto = (call: Call, path: string, root: string) =>
  call.writesAnywhere ||
  isUnder(call.written, path) ||
  (!isUnder(call.named, path) && mentions(call, relativeTo(root, path)))
