import { readdirSync } from "node:fs"
import { nameOf, parentOf } from "../../policy/index.ts"
import { exists } from "../disk.ts"
import type { Repository } from "../git/repository.ts"
import { isGitFolderName } from "../paths.ts"
import { type Purpose, purposeOf } from "../worth.ts"

/** What a folder's entries inherit from it. */
export interface Place {
  purpose: Purpose
  repository?: Repository
  /** Git ignores this build folder. One that it does not may hold a person's scripts, such as `build/release.js`. */
  isIgnored?: boolean
  /** How many more minor files are followed in this build or scratch folder. With more, a tool has made them. */
  room?: { folder: string; files: number }
}

export const MOST_MINOR_FILES = { build: 1000, scratch: 10_000 }

/** `outer` is the place that the folder is in, and `has` tells whether it holds a name. */
export async function placeOfFolder(
  root: string,
  path: string,
  outer: Place,
  has: (name: string) => boolean,
): Promise<Place> {
  if (isGitFolderName(nameOf(path))) return { purpose: "git" }
  if (path === root) return { ...outer, purpose: has("pyvenv.cfg") ? "environment" : "plain" }
  const purpose = await purposeOf({
    path,
    outer: outer.purpose,
    has,
    siblings: () => (exists(parentOf(path)) ? readdirSync(parentOf(path)) : []),
    isTopLevel: parentOf(path) === root,
    holdsTrackedFiles: outer.repository?.status?.trackedFolders.has(path) ?? false,
    isIgnored: () => outer.repository?.ignores(path),
  })
  if (purpose === outer.purpose) return outer
  const { repository } = outer
  if (purpose !== "build" && purpose !== "scratch") return { purpose, repository }
  const isIgnored = purpose === "build" && (await repository?.ignores(path))
  return { purpose, repository, isIgnored, room: { folder: path, files: MOST_MINOR_FILES[purpose] } }
}
