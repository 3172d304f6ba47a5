// Each project has a folder in the store, with its saves, checkpoints and journals.
// Whatever two of them share is a hard link, so removing one never harms another, and processes need no lock.
import { randomBytes } from "node:crypto"
import { readFileSync, renameSync, writeFileSync } from "node:fs"
import { digest, makePrivateFolder, PRIVATE_FILE, stateFolder } from "../../platform/locations.ts"
import { isRunning } from "../../platform/process.ts"
import { nameOf } from "../../policy/index.ts"
import { namesIn, statsOf } from "../disk.ts"
import { spelled } from "../paths.ts"

/** A file in a checkpoint whose large files are clones. */
export const CLONES_MARK = "clones"

export const storeFolder = () => `${spelled(stateFolder())}/saves`
export const newId = () => randomBytes(4).toString("hex")

export async function foldersIn(folder: string, prefix: string): Promise<string[]> {
  return (await namesIn(folder)).filter((name) => name.startsWith(prefix)).map((name) => `${folder}/${name}`)
}

export const projectFolders = () => foldersIn(storeFolder(), "project-")

/** Named by the folder's identity on disk, which a rename leaves alone. */
function folderOf(root: string): string {
  const stats = statsOf(root)
  const hasBirthTime = stats && stats.birthtimeMs > 0
  return `${storeFolder()}/project-${digest(hasBirthTime ? `${stats.ino} ${Math.floor(stats.birthtimeMs)}` : root).slice(0, 16)}`
}

/** Where the project was last seen. */
export function rootOf(projectFolder: string): string | undefined {
  return statsOf(`${projectFolder}/root`) && readFileSync(`${projectFolder}/root`, "utf8")
}

export function openProjectFolder(root: string): string {
  const folder = makePrivateFolder(folderOf(root))
  if (rootOf(folder) === root) return folder
  const draft = `${folder}/${ownedName("draft")}`
  writeFileSync(draft, root, PRIVATE_FILE)
  renameSync(draft, `${folder}/root`)
  return folder
}

/** The project's own, and those of earlier folders at the same path. */
export async function foldersOfProject(root: string): Promise<string[]> {
  const own = folderOf(root)
  if (statsOf(own)) openProjectFolder(root) // it may have been renamed
  return (await projectFolders()).filter((folder) => folder === own || rootOf(folder) === root)
}

/** A name that tells which process is at work on it. Process 0 is none. */
export const ownedName = (kind: "draft" | "checkpoint", pid = process.pid) => `${kind}-${pid}-${newId()}`
export const isAbandoned = (path: string) => !isRunning(Number(nameOf(path).split("-")[1]))
