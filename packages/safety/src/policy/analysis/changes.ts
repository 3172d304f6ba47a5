import { once } from "../../platform/once.ts"
import type { Budget } from "../../shell/limits.ts"
import { isKnown } from "../../shell/unknown.ts"
import { type Disk, isFolder } from "../paths/disk.ts"
import { childOf, parentOf, resolveWord, within } from "../paths/spelling.ts"

/** Longer shell scripts are made by tools, as `configure` is. */
const LONGEST_SCRIPT = 250_000

function asScript(text: string | undefined): string | undefined {
  if (text === undefined || text.length > LONGEST_SCRIPT || text.includes("\0")) return undefined
  return text.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n")
}

/** What earlier parts of a command line will have done to the disk by the time that a later part runs. */
export class Changes {
  /** The text that they put in files. */
  readonly contents = new Map<string, string>()
  /** Those among `contents` that keep what is in them now. */
  readonly #appendedTo = new Set<string>()
  /** Files that a test has just shown not to exist. */
  readonly absent: string[] = []
  /** Folders that they make (true), and paths that they remove (false). */
  readonly #made = new Map<string, boolean>()
  readonly #aliases: { path: string; original: string; isLink: boolean }[] = []

  constructor(
    readonly disk: Disk,
    readonly budget: Budget,
    /** By path. Each is read once in a call. */
    readonly scripts = new Map<string, string | undefined>(),
  ) {}

  /** For a script, whose own changes are not certain enough to count for the rest of the line. */
  copy(budget: Budget): Changes {
    const copy = new Changes(this.disk, budget, this.scripts)
    budget.spend(1, this.contents.size + this.#made.size + this.#aliases.length)
    for (const [path, text] of this.contents) copy.contents.set(path, text)
    for (const path of this.#appendedTo) copy.#appendedTo.add(path)
    for (const [path, isMade] of this.#made) copy.#made.set(path, isMade)
    for (const alias of this.#aliases) copy.#aliases.push(alias)
    return copy
  }

  kindOf(path: string): "folder" | "file" | undefined {
    if (this.contents.has(path)) return "file"
    if (!isKnown(path) || this.#made.get(path) === false) return undefined
    return this.isFolder(path) ? "folder" : this.disk.kindOf(path) && "file"
  }

  /** The text that a script file will have. Nothing is returned for a file that is missing, binary or very long. */
  scriptAt(path: string): string | undefined {
    if (!isKnown(path)) return undefined
    const written = this.contents.get(path)
    if (written === undefined) return this.#scriptOnDisk(path)
    this.budget.spend(0, written.length)
    return asScript((this.#appendedTo.has(path) ? (this.#scriptOnDisk(path) ?? "") : "") + written)
  }

  /** The first of these files in the folder, or else in those above it. */
  nearestScript(start: string, names: readonly string[]): { path: string; text: string } | undefined {
    for (let folder = start; isKnown(folder); folder = parentOf(folder)) {
      this.budget.spend(0, folder.length)
      const path = names.map((name) => resolveWord(name, folder)).find((one) => this.kindOf(one) === "file")
      const text = path && this.scriptAt(path)
      if (path || folder === "/") return text ? { path, text } : undefined
    }
    return undefined
  }

  #scriptOnDisk(path: string): string | undefined {
    return once(this.scripts, path, () => asScript(this.disk.kindOf(path) && this.disk.read(path)))
  }

  /** Notes the text that a command sends to a file. */
  noteText(path: string, text: string, appends: boolean): void {
    if (!appends) this.#appendedTo.delete(path)
    else if (!this.contents.has(path)) this.#appendedTo.add(path)
    this.contents.set(path, (appends ? (this.contents.get(path) ?? "") : "") + text)
  }

  isFolder(path: string): boolean {
    return this.#made.get(path) ?? isFolder(path, this.disk)
  }

  noteFolder(path: string): void {
    for (let folder = path; !this.#made.get(folder); folder = parentOf(folder)) {
      this.budget.spend(1, folder.length)
      this.#made.set(folder, true)
    }
  }

  isRemoved(path: string): boolean {
    return this.#made.get(path) === false
  }

  noteRemoved(path: string): void {
    this.#made.set(path, false)
  }

  /** `original` has been moved to `path`, or `path` is a new link to it. */
  noteAlias(path: string, original: string, isLink: boolean): void {
    this.#aliases.push({ path, original, isLink })
  }

  /** What is on the disk now, and would go if `deleted` did. */
  originalsOf(deleted: string, entersLink: boolean): string[] {
    this.budget.spend(0, this.#aliases.length)
    return this.#aliases.flatMap(({ path, original, isLink }) => {
      const rest = within(path, deleted)
      if (rest) return [childOf(original, rest)]
      const takesIt = isLink ? rest === "" && entersLink : within(deleted.replace(/\/\*$/, ""), path) !== undefined
      return takesIt ? [original] : []
    })
  }
}
