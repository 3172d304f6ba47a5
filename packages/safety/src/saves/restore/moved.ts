// Moving work loses nothing, until a restore puts an older file back in its new place. It then returns to where it was.
import { foldersOfProject } from "../store/projects.ts"
import { type Manifest, readManifest, type StoredSave, savesIn } from "../store/saves.ts"

/** The parts of later saves that hold the `displaced` versions, as files or staged, unless `own` has them too. */
export async function movedSince(save: StoredSave, own: Manifest, displaced: ReadonlySet<string>) {
  const parts: [StoredSave, Manifest][] = []
  if (!displaced.size) return parts
  const paths = new Set(own.files.map(({ path }) => path))
  const wanted = displaced.difference(new Set(own.files.map(({ blob }) => blob)))
  for (const later of wanted.size ? await savesIn(await foldersOfProject(save.project), save.project) : []) {
    if (later.time <= save.time || later.kind === "undo") continue
    const manifest = await readManifest(later)
    const files = manifest.files.filter(
      ({ path, blob = "", after }) => !after && !paths.has(path) && wanted.delete(blob),
    )
    const repositories = manifest.repositories.flatMap((repository) => {
      const staged = repository.staged.filter(({ blob }) => wanted.delete(blob))
      return staged.length ? { ...repository, refs: [], staged } : []
    })
    if (files.length || repositories.length) parts.push([later, { files, repositories }])
  }
  return parts
}
