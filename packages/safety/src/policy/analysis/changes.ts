import type { Budget } from "../../shell/limits.ts"
import { type Disk, isFolder } from "../paths/disk.ts"
import { childOf, parentOf, within } from "../paths/spelling.ts"

/** What earlier parts of a command line will have done to the disk by the time that a later part runs. */
export class Changes {
  /** The text that they put in files. */
  readonly contents = new Map<string, string>()
  /** Files that a test has just shown not to exist. */
  readonly absent: string[] = []
  /** Folders that they make (true), and paths that they remove (false). */
  readonly #made = new Map<string, boolean>()
  /** Folders that they write files in. */
  readonly #filled = new Set<string>()
  readonly #standIns: { path: string; original: string; isLink: boolean }[] = []

  constructor(
    readonly disk: Disk,
    readonly budget: Budget,
  ) {}

  isFolder(path: string): boolean {
    return this.#made.get(path) ?? isFolder(path, this.disk)
  }

  noteFolder(path: string): void {
    for (let folder = path; !this.#made.get(folder); folder = parentOf(folder)) {
      this.budget.spend(1, folder.length)
      this.#made.set(folder, true)
    }
  }

  noteWritten(path: string): void {
    this.#filled.add(parentOf(path))
  }

  mayHaveFilled(folder: string): boolean {
    return this.#filled.has(folder)
  }

  noteRemoved(path: string): void {
    this.#made.set(path, false)
  }

  /** `original` has been moved to `path`, or `path` is a new link to it. */
  noteStandIn(path: string, original: string, isLink: boolean): void {
    this.#standIns.push({ path, original, isLink })
  }

  /** What is on the disk now, and would go if `deleted` did. */
  originalsOf(deleted: string, entersLink: boolean): string[] {
    this.budget.spend(0, this.#standIns.length)
    return this.#standIns.flatMap(({ path, original, isLink }) => {
      const rest = within(path, deleted)
      if (rest) return [childOf(original, rest)]
      const takesIt = isLink ? rest === "" && entersLink : within(deleted.replace(/\/\*$/, ""), path) !== undefined
      return takesIt ? [original] : []
    })
  }
}
