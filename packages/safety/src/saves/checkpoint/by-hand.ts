// Finds what a person may have written inside a tool's folder, such as a patch in node_modules.
// Installers and builds write many files at once, so it is the files that were written apart from those.
import type { Stats } from "node:fs"
import { once } from "../../platform/once.ts"
import { nameOf } from "../../policy/index.ts"
import { statsOf, walk } from "../disk.ts"
import { isUnder } from "../paths.ts"
import { isCompiled, isDatabase, isNeverEdited, type Worth } from "../worth.ts"
import type { Call } from "./calls.ts"

/** More files than this, in one burst of writes, are a tool's. */
const FEW = 20
const MOST_FILES = 100
const MOST_ENTRIES = 300_000

/** A copy that keeps the times of its original was still written when it was made. */
const secondOf = ({ mtimeMs, birthtimeMs }: Stats) => Math.floor(Math.max(mtimeMs, birthtimeMs) / 1000)

/** The files of each run of seconds that has no break in it, newest first. */
function burstsOf(bySecond: Map<number, string[]>): string[][] {
  const bursts: string[][] = []
  for (const [second, paths] of [...bySecond].sort(([a], [b]) => b - a)) {
    if (!bySecond.has(second + 1)) bursts.push([])
    bursts.at(-1)?.push(...paths)
  }
  return bursts
}

async function writtenByHandIn(folder: string, isDuringCall: (time: number) => boolean): Promise<[string, Worth][]> {
  const bySecond = new Map<number, string[]>()
  const rewritten = new Map<string, Stats>()
  let [entries, lastCreatedAt] = [0, 0]
  await walk(folder, (path, stats) => {
    if (++entries > MOST_ENTRIES || isNeverEdited(nameOf(path))) return false
    if (!stats.isFile()) return true
    const paths = once(bySecond, secondOf(stats), () => [])
    if (paths.length <= FEW) paths.push(path)
    lastCreatedAt = Math.max(lastCreatedAt, stats.birthtimeMs)
    if (stats.mtimeMs > lastCreatedAt) rewritten.set(path, stats)
  })
  const bursts = burstsOf(bySecond)
  // However soon it came, a write after the last file was made is no part of filling the folder. That file's own first
  // write is, but a folder of a few files may not have been filled by a tool at all.
  const isAfterwards = ({ mtimeMs, birthtimeMs }: Stats) =>
    mtimeMs > lastCreatedAt && (birthtimeMs < lastCreatedAt || entries <= FEW)
  const afterwards = [...rewritten].flatMap(([path, stats]) => (isAfterwards(stats) ? path : []))
  const apart = [afterwards, ...(bursts.length > 1 ? bursts : [])]
    .filter(({ length }) => length <= FEW)
    .sort((a, b) => a.length - b.length)
    .flat()
  const worths = new Map(apart.map((path): [string, Worth] => [path, isDatabase(path) ? "work" : "minor"]))
  // A few files that were written together may be anybody's.
  for (const path of entries <= FEW ? bursts.flat() : []) if (!worths.has(path)) worths.set(path, "built")
  return [...worths]
    .filter(([path]) => !isDuringCall(statsOf(path)?.ctimeMs ?? 0) && !isCompiled(path))
    .slice(0, MOST_FILES)
}

/** A search reads the times of every file, so it rests for this many times as long as it took. */
const REST_FACTOR = 50
const LONGEST_REST_MS = 10_000

export class HandEdits {
  #isDue = true
  #restsUntil = 0
  readonly #calls: [start: number, end: number][] = []

  readonly #isDuringCall = (time: number) => this.#calls.some(([start, end]) => start <= time && time <= end)

  /** What a call installs or builds may be just a few files. */
  onCallEnd({ startedAt, endedAt = startedAt }: Call): void {
    this.#calls.push([startedAt, endedAt])
  }

  /** People edit between turns. */
  onTurnEnd(): void {
    this.#isDue = true
  }

  /** Searches all of `folders` once in a turn, and otherwise only those that the call visibly deletes. */
  async before(call: Call, folders: Iterable<string>): Promise<Map<string, Worth>> {
    const startedAt = Date.now()
    const searchesAll = this.#isDue && startedAt >= this.#restsUntil
    const found: [string, Worth][] = []
    for (const folder of folders)
      if (searchesAll || isUnder(call.replaced, folder))
        found.push(...(await writtenByHandIn(folder, this.#isDuringCall).catch(() => [])))
    if (searchesAll) {
      this.#isDue = false
      this.#restsUntil = Date.now() + Math.min(LONGEST_REST_MS, REST_FACTOR * (Date.now() - startedAt))
    }
    return new Map(found)
  }
}
