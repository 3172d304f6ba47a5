// What a restore replaces is saved first.
import { bytesOf, describeWork } from "../describe.ts"
import { copy, linkTargetOf, Pacer, statsOf, versionAt, walk } from "../disk.ts"
import { gitFoldersOf, writePack } from "../git/repository.ts"
import { hasContent, readStatus } from "../git/status.ts"
import {
  ANY_VERSION,
  type Save,
  type SavedFile,
  type SavedRepository,
  type StoredSave,
  writeSave,
} from "../store/saves.ts"
import { isFolder, obstacleAt, type Plan } from "./plan.ts"
import { isThere } from "./refs.ts"

async function replacedIn(saved: SavedRepository): Promise<[SavedRepository, kept: string[]]> {
  const { root, home } = saved
  const status = await readStatus(root, gitFoldersOf(root).gitFolder)
  const blobs = new Map(saved.staged.map(({ path, blob }) => [path, blob]))
  const staged = status.staged.filter(({ path, blob }) => blobs.has(path) && blobs.get(path) !== blob)
  const refs = saved.refs.flatMap(({ name, commit, movedTo }) =>
    movedTo && status.refs.some((ref) => ref.name === name && ref.commit === movedTo)
      ? { name, commit: movedTo, movedTo: commit }
      : [],
  )
  return [{ root, home, refs, staged }, saved.refs.map(({ commit }) => commit)]
}

export async function saveWhatIsReplaced(
  save: StoredSave,
  plan: Plan,
  repositories: readonly SavedRepository[],
): Promise<Save | undefined> {
  const pacer = new Pacer()
  const obstacles = new Set(plan.staleLogs)
  await pacer.each(plan.files, (file) => {
    const obstacle = isFolder(file) && statsOf(file.path)?.isDirectory() ? undefined : obstacleAt(file.path)
    if (obstacle) obstacles.add(obstacle)
  })
  const restored = new Map(plan.files.map(({ path, blob, committed }) => [path, blob ?? committed]))
  const files: (SavedFile & { size: number })[] = []
  for (const obstacle of obstacles) {
    await walk(
      obstacle,
      (path, stats) => {
        const version = restored.get(path)
        const after = version && /^[0-9a-f]+$/.test(version) ? version : ANY_VERSION
        const linkTarget = stats.isSymbolicLink() ? linkTargetOf(path) : undefined
        const blob = stats.isFile() ? versionAt(path, stats) : undefined
        if (blob || linkTarget !== undefined || stats.isDirectory())
          files.push({ path, mode: stats.mode, size: blob ? stats.size : 0, blob, linkTarget, after })
      },
      pacer,
    )
  }
  const read = await Promise.all(repositories.filter(isThere).map((saved) => replacedIn(saved).catch(() => undefined)))
  const replaced = read
    .filter((entry) => entry !== undefined)
    .filter(([{ refs, staged }]) => refs.length || staged.length)
  if (!files.length && !replaced.length) return undefined

  return writeSave(save.project, async (folder) => {
    for (const { path, blob } of files) if (blob) await copy(path, `${folder}/${blob}`)
    for (const [index, [repository, kept]] of replaced.entries()) {
      repository.pack = `${index}.pack`
      const contents = {
        tips: repository.refs.map(({ commit }) => commit),
        kept,
        blobs: repository.staged.filter(hasContent).map(({ blob }) => blob),
      }
      await writePack(repository.root, contents, `${folder}/${repository.pack}`)
    }
    const named = files.filter((file) => !isFolder(file))
    const summary =
      (await describeWork({ files: named, commits: 0, stashes: 0 }, save.project)) || "refs and staged changes"
    const about = {
      project: save.project,
      command: `restore ${save.id}`,
      summary,
      bytes: bytesOf(named),
      kind: "undo",
    } as const
    return [about, { files, repositories: replaced.map(([repository]) => repository) }]
  })
}
