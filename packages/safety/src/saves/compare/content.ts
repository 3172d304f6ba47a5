// How much of a file's content a change took.
import { Pacer } from "../disk.ts"

/** `some` is at least a line or a row; `most` guts the file. */
export type Damage = "none" | "some" | "most"

/** Fewer lines than this may be rewritten in an ordinary edit. */
const MANY_LINES = 10
/** Losing this many lines, with nothing in their place, guts even a long file. */
const VERY_MANY_LINES = 100

/** The items of `all` that `others` lack, with repeats counted. */
export async function without(all: Iterable<string>, others: Iterable<string>): Promise<string[]> {
  const pacer = new Pacer()
  const counts = new Map<string, number>()
  const missing: string[] = []
  await pacer.each(others, (item) => counts.set(item, (counts.get(item) ?? 0) + 1))
  await pacer.each(all, (item) =>
    counts.get(item) ? counts.set(item, (counts.get(item) ?? 0) - 1) : missing.push(item),
  )
  return missing
}

function* matchesIn(text: string, pattern: RegExp): Generator<string> {
  for (const [match] of text.matchAll(pattern)) yield match
}

const CONFLICT_MARK = /^(?:[<|>]{7} |={7}\r?$)/

/** Indentation, blank lines and git's marks are left out, so that reformatting or resolving a conflict loses nothing. */
export function* linesIn(text: string): Generator<string> {
  for (const line of matchesIn(text, /\S[^\n]*/g)) if (!CONFLICT_MARK.test(line)) yield line.trimEnd()
}

/** Without what formatters change. */
const squeezed = (text: string) => text.replace(/[\s;,'"()]+/g, "")
const LARGEST_SQUEEZED = 1_000_000

const wordsIn = (text: string) => matchesIn(text, /[\w\x80-\xff]+/g)
const shareMissing = async (text: string, from: string) =>
  (await without(wordsIn(text), wordsIn(from))).length / Math.max(1, (await without(wordsIn(text), [])).length)

export const isText = (content: Buffer) => !content.subarray(0, 8000).includes(0)
export const damageBySize = (before: number, after: number): Damage => (after < before / 2 ? "most" : "some")

export interface TextChange {
  before: Buffer
  after: Buffer
  /** What git has of it. */
  committed(): Promise<Buffer | undefined>
  /** An earlier version with all the lines that are the user's, if the agent has added others since. */
  users?: Buffer
  /** It is back at what git has. */
  isReverted: boolean
  /** The call said that it would edit this file. */
  isEdit: boolean
}

export async function damageToContent(change: TextChange): Promise<Damage> {
  if (change.after.subarray(0, change.before.length).equals(change.before) && !isText(change.before)) return "none"
  if (!isText(change.before))
    return change.isReverted ? "most" : damageBySize(change.before.length, change.after.length)
  const [before, after] = [change.before.toString("latin1"), change.after.toString("latin1")]
  if (after.startsWith(before) || !(await without(linesIn(before), linesIn(after))).length) return "none"

  if (before.length < LARGEST_SQUEEZED && squeezed(before) === squeezed(after)) return "none"

  const committed = (await change.committed())?.toString("latin1") ?? ""
  const agents = change.users ? await without(linesIn(before), linesIn(change.users.toString("latin1"))) : []
  const atStake = await without(await without(linesIn(before), linesIn(committed)), agents)
  const added = await without(linesIn(after), linesIn(committed))
  const lost = await without(atStake, added)
  if (!lost.length) return "none"
  if (change.isReverted || atStake.length - added.length >= VERY_MANY_LINES) return "most"
  if ((await shareMissing(atStake.join("\n"), added.join("\n"))) <= 0.5) return "some"
  if (lost.length >= MANY_LINES || !after.trim()) return "most"
  return !change.isEdit && (await shareMissing(before, after)) > 0.5 ? "most" : "some"
}
