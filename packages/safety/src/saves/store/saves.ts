// A save is a folder, save-ID, with save.json, manifest.jsonl, and one file for each content. It appears by a rename.
import { appendFileSync, renameSync, writeFileSync } from "node:fs"
import { readFile, rename, rm, writeFile } from "node:fs/promises"
import { makePrivateFolder } from "../../platform/locations.ts"
import { parentOf } from "../../policy/index.ts"
import { Pacer, readJsonLines } from "../disk.ts"
import type { Ref, StagedEntry } from "../git/status.ts"
import { absoluteIn, isUnder, relativeTo } from "../paths.ts"
import { foldersIn, foldersOfProject, newId, openProjectFolder, ownedName, rootOf } from "./projects.ts"

/**
 * From the most precious: it holds the only copy of the user's work; of the agent's; of something that most likely
 * nobody misses; what a restore replaced; or versions that lost nothing.
 */
export const KINDS = ["loss", "agent", "minor", "undo", "version"] as const
export type SaveKind = (typeof KINDS)[number]

export interface Save {
  id: string
  time: string
  project: string
  /** The call that it is from before. */
  command: string
  summary: string
  bytes: number
  kind: SaveKind
  /** For a loss: some of the work was destroyed, or all of it was only moved, packed or split up. */
  fate?: "destroyed" | "moved"
  /** When it was last put back whole. */
  restored?: string
  /** A restore has left some of it alone, because that had been changed since or could not be put back. */
  isPassedOver?: boolean
}

export interface StoredSave extends Save {
  folder: string
}

export interface SavedFile {
  path: string
  /** With the bits that tell a file, a folder and a symlink apart. */
  mode: number
  /** The name of its content in the save. */
  blob?: string
  linkTarget?: string
  /** For a file that git has: the root of its repository, and its id there. */
  repository?: string
  committed?: string
  /** The version that the call left at this path, if it left one; `ANY_VERSION` if that is not known. */
  after?: string
  /** For a database, a digest of the rows that the call left. */
  rowsAfter?: string
}

export const ANY_VERSION = "*"

export interface SavedRef extends Ref {
  /** Where the call left it. */
  movedTo?: string
}

export interface SavedRepository {
  root: string
  /** For a worktree or a submodule, the repository that outlasts it. */
  home?: string
  refs: SavedRef[]
  staged: StagedEntry[]
  /** The name of a git pack in the save, with the commits and the staged contents. */
  pack?: string
}

/** Stored with paths relative to the project. */
export interface Manifest {
  files: SavedFile[]
  repositories: SavedRepository[]
}

const fileWith = (map: (path: string) => string) => (file: SavedFile) => ({
  ...file,
  path: map(file.path),
  repository: file.repository && map(file.repository),
})
const repositoryWith = (map: (path: string) => string) => (repository: SavedRepository) => ({
  ...repository,
  root: map(repository.root),
  home: repository.home && map(repository.home),
})

function* linesOf({ files, repositories }: Manifest, root: string): Generator<string> {
  const relative = (path: string) => (path === root ? "." : relativeTo(root, path))
  yield `${JSON.stringify(repositories.map(repositoryWith(relative)))}\n`
  for (let start = 0; start < files.length; start += 1000)
    yield `${JSON.stringify(files.slice(start, start + 1000).map(fileWith(relative)))}\n`
}

export async function readManifest({ folder, project }: StoredSave): Promise<Manifest> {
  const absolute = (path: string) => (path === "." ? project : absoluteIn(project, path))
  const [repositories = [], ...batches] = await readJsonLines<never[]>(`${folder}/manifest.jsonl`)
  const files: SavedFile[] = []
  await new Pacer().each(batches, (batch) => files.push(...batch.map(fileWith(absolute))))
  return { files, repositories: repositories.map(repositoryWith(absolute)) }
}

type About = Omit<Save, "id" | "time"> & Partial<Save>

/** `fill` puts the contents in the folder that it is given. If anything fails, nothing is left. */
export async function writeSave(root: string, fill: (folder: string) => Promise<[About, Manifest]>) {
  const projectFolder = openProjectFolder(root)
  const draft = makePrivateFolder(`${projectFolder}/${ownedName("draft")}`)
  try {
    const [about, manifest] = await fill(draft)
    const save: Save = { id: newId(), time: new Date().toISOString(), ...about }
    await new Pacer().each(linesOf(manifest, root), (line) => appendFileSync(`${draft}/manifest.jsonl`, line))
    writeFileSync(`${draft}/save.json`, JSON.stringify(save))
    renameSync(draft, `${projectFolder}/save-${save.id}`)
    return save
  } catch (error) {
    await rm(draft, { recursive: true, force: true })
    throw error
  }
}

export async function updateSave({ folder, ...save }: StoredSave): Promise<void> {
  await writeFile(`${folder}/save.next`, JSON.stringify(save))
  await rename(`${folder}/save.next`, `${folder}/save.json`)
}

/** Oldest first. */
export async function savesIn(projectFolders: readonly string[], root?: string): Promise<StoredSave[]> {
  const saves: StoredSave[] = []
  for (const projectFolder of projectFolders) {
    const project = root ?? rootOf(projectFolder)
    for (const folder of await foldersIn(projectFolder, "save-")) {
      // Another process may be removing it.
      const save: Save | undefined = await readFile(`${folder}/save.json`, "utf8")
        .then(JSON.parse)
        .catch(() => {})
      if (save) saves.push({ ...save, project: project ?? save.project, folder })
    }
  }
  return saves.sort((a, b) => (a.time < b.time ? -1 : 1))
}

/** Takes what was at these paths out of every save of the project. */
export async function removeContents(root: string, paths: ReadonlySet<string>): Promise<void> {
  for (const save of await savesIn(await foldersOfProject(root), root)) {
    const { files } = await readManifest(save)
    for (const { path, blob } of files)
      if (blob && isUnder(paths, path)) await rm(`${save.folder}/${blob}`, { force: true })
  }
}

/** The rename comes first, so that a kill leaves no half of a save. */
export async function removeFolder(folder: string): Promise<void> {
  const draft = `${parentOf(folder)}/${ownedName("draft")}`
  await rename(folder, draft).catch(() => {}) // another process was first
  await rm(draft, { recursive: true, force: true })
}
