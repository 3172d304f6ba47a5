// What checkpoints cover. What they cannot is said once, and kept for the health report.
import { writeFileSync } from "node:fs"
import { homeFolder } from "../../platform/locations.ts"
import { count } from "../../platform/text.ts"
import { followLinks, globTest, isInside, parentOf, realDisk, within } from "../../policy/index.ts"
import { readJsonLines } from "../disk.ts"
import { relativeTo, spelled } from "../paths.ts"
import type { Checkpoint } from "./checkpoint.ts"
import { MOST_MINOR_FILES } from "./place.ts"
import type { Scanner } from "./scanner.ts"

export interface Gap {
  /** Of files or folders, and how many more there are. */
  names: string[]
  more?: number
  why: string
  /** It is covered for the most part, and not worth a notice. */
  isPartial?: boolean
}

const [MOST_GAPS, MOST_NAMES, SHOWN_NAMES] = [20, 100, 3]

/** The home folder, or one above it: far too much to look at before each call. */
export const isWholeDisk = (root: string) =>
  /^(?:[A-Z]:)?\/?$/.test(root) || isInside(root, followLinks(spelled(homeFolder()), realDisk))

/** As in .gitignore, a pattern with no slash in it matches a name at any depth. */
export function exclusionTest(patterns: readonly string[], root: string): ((path: string) => boolean) | undefined {
  const globs = patterns.map((typed) => {
    const pattern = relativeTo(root, typed.replaceAll("\\", "/")).replace(/(?:\/\*{0,2})+$/, "")
    return pattern.includes("/") ? pattern.replace(/^\.?\//, "") : `**/${pattern}`
  })
  const tests = globs.map((glob) => globTest(`${glob}/**`))
  return tests.length ? (path) => tests.some((fits) => fits(within(root, path) || "/")) : undefined
}

/** Files of one folder with the same reason are named together. */
export function gapsOf(reasons: Iterable<[path: string, why: string]>, root: string, isPartial?: boolean): Gap[] {
  const groups = new Map<string, { paths: string[]; why: string }>()
  for (const [path, why] of reasons) {
    const key =
      groups.size < MOST_GAPS
        ? `${parentOf(path)} ${why}`
        : ([...groups.keys()].find((known) => known.endsWith(why)) ?? why)
    if (!groups.get(key)?.paths.push(path)) groups.set(key, { paths: [path], why })
  }
  return [...groups.values()].map(({ paths, why }) => {
    const names = paths.slice(0, MOST_NAMES).map((path) => relativeTo(root, path).toWellFormed())
    return { names: names.sort(), more: paths.length - names.length, why, isPartial }
  })
}

export const uncoveredIn = ({ state }: Scanner, { copies, objects }: Checkpoint) => [
  ...state.unreadable,
  ...copies.uncovered,
  ...objects.uncovered,
]

const WHOLE_DISK =
  "it is too much to look at, so only files that a call names are saved; start OpenCode in a project's folder"
const ONLY_LINKED = "safe from being deleted or replaced, but not from a script that writes into it"

export function gapsIn(scanner: Scanner, checkpoint: Checkpoint, isTooLarge: boolean): Gap[] {
  const { root, repositories, state } = scanner
  const { copies } = checkpoint
  if (isTooLarge) return [{ names: [root], why: WHOLE_DISK }]
  const reasons = uncoveredIn(scanner, checkpoint)
  for (const repository of repositories.values())
    if (repository.problem && state.folders.get(repository.root)?.names.has(".git"))
      reasons.push([`${repository.root}/.git`, repository.problem])
  const linked = [...copies.borrowed].filter(
    (path) => copies.isOnlyLinked(path) && state.files.get(path)?.worth === "work",
  )
  const crowded = [...state.crowded].map(([folder, purpose]) => ({
    names: [relativeTo(root, folder)],
    why: `it looks like a tool's folder, so only ${count(MOST_MINOR_FILES[purpose], "file")} there are saved, besides databases and secrets`,
    isPartial: purpose === "build",
  }))
  return [
    ...gapsOf(reasons, root),
    ...crowded,
    ...gapsOf(
      linked.map((path) => [path, ONLY_LINKED]),
      root,
      true,
    ),
  ]
}

export function describeGap({ names, more = 0, why }: Gap): string {
  const rest = names.length + more - SHOWN_NAMES
  return `${names.slice(0, SHOWN_NAMES).join(", ")}${rest > 0 ? ` and ${count(rest, "more file")}` : ""}: ${why}`
}

export const readGaps = async (projectFolder: string) =>
  (await readJsonLines<Gap[]>(`${projectFolder}/uncovered.json`))[0] ?? []
export const writeGaps = (projectFolder: string, gaps: readonly Gap[]) =>
  writeFileSync(`${projectFolder}/uncovered.json`, JSON.stringify(gaps))
