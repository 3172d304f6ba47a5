// Outside the project, a call is followed only where it says that it will act, or where a symlink leads.
import type { Stats } from "node:fs"
import { type FileEffect, followLinks, isInside, nameOf, realDisk } from "../../policy/index.ts"
import { pathsOf } from "../at-risk/matches.ts"
import { exists, isLarge, type Pacer, statsOf, walk } from "../disk.ts"
import { ancestry } from "../paths.ts"
import type { Journal } from "../store/journal.ts"
import { isCompiled, isToolName } from "../worth.ts"

/** What nobody is asked about is copied for the one call, so it must be quick to copy. */
const SMALL = { entries: 1000, bytes: 50_000_000 }

export async function areSmall(paths: readonly string[]): Promise<boolean> {
  let { entries, bytes } = SMALL
  const fits = (path: string, { size }: Stats) => {
    bytes -= size
    return --entries >= 0 && bytes >= 0 && !isToolName(nameOf(path))
  }
  for (const path of paths) await walk(path, fits).catch(() => {})
  return entries >= 0 && bytes >= 0
}

/** A file that is not there yet counts, so that it is known later as the agent's. */
export async function temporaryPathsOf(effect: FileEffect, journal: Journal, pacer: Pacer): Promise<string[]> {
  const paths = (await pathsOf(effect, pacer)).filter((path) => {
    const stats = statsOf(path)
    if (!stats) return !effect.recursive
    return !stats.isDirectory() || (effect.operation !== "create" && !journal.agentsFolderOf(path))
  })
  return (await areSmall(paths)) ? paths : []
}

/** The outermost of the path and the folders above it that is not there yet. */
function missingPartOf(path: string): string | undefined {
  let missing: string | undefined
  for (const part of ancestry(path)) {
    if (statsOf(part)) break
    missing = part
  }
  return missing
}

/** The folders around `paths` that the agent made, or may be about to. What the call puts there is then known as its own. */
export async function agentsFoldersAround(paths: readonly string[], journal: Journal): Promise<string[]> {
  const folders: string[] = []
  for (const folder of new Set(paths.flatMap((path) => journal.agentsFolderOf(path) ?? missingPartOf(path) ?? [])))
    if (await areSmall([folder])) folders.push(folder)
  return folders
}

const MOST_SYMLINKS = 200

/** The files elsewhere that the project's symlinks lead to, such as a `.env` that worktrees share. */
export function filesLinkedFrom(symlinks: ReadonlySet<string>, root: string): string[] {
  return [...symlinks.values().take(MOST_SYMLINKS)].flatMap((path) => {
    const real = followLinks(path, realDisk)
    const stats = isInside(root, path) && !isInside(root, real) && exists(real) ? statsOf(real) : undefined
    return stats?.isFile() && !isLarge(real, stats.size) && !isCompiled(real) ? real : []
  })
}
