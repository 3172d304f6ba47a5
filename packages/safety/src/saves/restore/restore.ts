import { chmod, rm } from "node:fs/promises"
import { count, messageOf } from "../../platform/text.ts"
import { childOf, isInside, parentOf } from "../../policy/index.ts"
import { databaseOf } from "../compare/sqlite.ts"
import { listNames } from "../describe.ts"
import { exists, groupsOf, Pacer, reasonOf } from "../disk.ts"
import { GONE } from "../git/run.ts"
import { isGitData, onDisk, relativeTo } from "../paths.ts"
import { ownedName } from "../store/projects.ts"
import { type Manifest, readManifest, type Save, type SavedFile, type StoredSave, updateSave } from "../store/saves.ts"
import { checkOut, permissionsOf, putBack } from "./files.ts"
import { movedSince } from "./moved.ts"
import { isFolder, obstacleAt, type Plan, planRestore } from "./plan.ts"
import { foretellRefs, isThere, restoreRefs, restoreStaged } from "./refs.ts"
import { saveWhatIsReplaced } from "./undo.ts"

export interface RestoreOptions {
  /** Set if the manifest is only the part at this path. */
  path?: string
  /** Also over files that have been changed since. */
  force?: boolean
  dryRun?: boolean
}

export interface Restored {
  /** One line for the files, and one for each branch or stash. */
  lines: string[]
  /** The files that were left alone, since they have been changed. */
  changed: string[]
  /** What could not be put back. The rest was. */
  failures: string[]
  /** The save of what was overwritten. */
  undo?: Save
}

/** The save's contents or, with `path`, only its files and staged contents there. */
export async function partOf(save: StoredSave, path: string | undefined): Promise<Manifest> {
  const whole = await readManifest(save)
  const manifest: Manifest = { ...whole, files: [] }
  // Shredding a file takes it out of earlier saves.
  await new Pacer().each(
    whole.files,
    (file) => (!file.blob || exists(`${save.folder}/${file.blob}`)) && manifest.files.push(file),
  )
  if (path === undefined) return manifest
  const files = manifest.files.filter((file) => isInside(path, file.path) || databaseOf(file.path) === path)
  // A staged content can go back alone only from a pack, into a repository that is there.
  const repositories = manifest.repositories.flatMap((saved) => {
    if (!saved.pack || !isThere(saved)) return []
    const staged = saved.staged.filter((entry) => isInside(path, childOf(saved.root, entry.path)))
    return staged.length ? { ...saved, refs: [], staged } : []
  })
  return { files, repositories }
}

/** Returns the files that went back. */
async function carryOut(save: StoredSave, plan: Plan, { repositories }: Manifest, { lines, failures }: Restored) {
  const pacer = new Pacer()
  const done: SavedFile[] = []
  const fail = (what: string) => (error: unknown) =>
    void failures.push(`${relativeTo(save.project, what)}: ${reasonOf(error)}`)
  const put = (files: SavedFile[], contentOf = ({ blob }: SavedFile) => `${save.folder}/${blob}`) =>
    pacer.each(files, (file) => putBack(file, contentOf(file)).then(() => done.push(file), fail(file.path)))

  const stageOf = (file: SavedFile) => {
    if (isFolder(file)) return "folders"
    return isGitData(`${file.path}/`) ? "git" : file.committed && file.linkTarget === undefined ? "committed" : "own"
  }
  const stages = Object.fromEntries(await groupsOf(plan.files, stageOf))
  await put(stages.folders?.sort((a, b) => a.path.length - b.path.length) ?? [])
  // A repository that went too must be back before its refs, which must be back before the working files.
  await put(stages.git ?? [])
  for (const repository of repositories) {
    const restored = await restoreRefs(repository, save.folder, save.id).catch(
      (error) => repository.refs.length && fail(`commits in ${repository.root}`)(error),
    )
    if (restored) lines.push(...restored)
  }
  for (const log of plan.staleLogs) await rm(onDisk(log), { force: true })
  await put(stages.own ?? [])
  for (const [root = "", group] of await groupsOf(stages.committed ?? [], ({ repository }) => repository)) {
    const draft = `${parentOf(save.folder)}/${ownedName("draft")}`
    await checkOut(root, group, draft).then((contentOf) => put(group, contentOf), fail(`committed files in ${root}`))
    await rm(draft, { recursive: true, force: true })
  }
  // Last and innermost first, because a folder may be read-only.
  for (const folder of done.filter(isFolder).reverse()) await chmod(onDisk(folder.path), permissionsOf(folder))
  for (const repository of repositories)
    await restoreStaged(repository).catch(fail(`staged changes in ${repository.root}`))
  return done
}

export async function restoreSave(
  save: StoredSave,
  whole: Manifest,
  { path, force = false, dryRun }: RestoreOptions,
): Promise<Restored> {
  const plan = await planRestore(save, whole.files, force)
  // What the user has staged of a file that is left alone stays too.
  const leftAlone = new Set(plan.changed.map((file) => file.path))
  const repositories = whole.repositories.map((saved) => ({
    ...saved,
    staged: saved.staged.filter((entry) => !leftAlone.has(childOf(saved.root, entry.path))),
  }))
  const manifest = { ...whole, repositories }
  const nameOf = (file: string) => relativeTo(save.project, file)
  const failures = [...plan.inUse].map(
    ([database, processes]) =>
      `${nameOf(database)} is open in process ${processes.join(", ")}. Stop that program, then restore ${save.id} again.`,
  )
  const result: Restored = { lines: [], changed: plan.changed.map((file) => nameOf(file.path)), failures }

  for (const [later, part] of await movedSince(save, manifest, plan.displaced)) {
    const { lines } = await restoreSave(later, part, { path: save.project, dryRun })
    result.lines.push(...lines.map((line) => `${line}, which had been moved into the way`))
  }
  let files = plan.files
  if (dryRun) for (const saved of repositories) result.lines.push(...(await foretellRefs(saved, save.id)))
  else {
    // Even if there is no room to save what it would replace, what replaces nothing can come back.
    result.undo = await saveWhatIsReplaced(save, plan, manifest.repositories).catch((error) => {
      failures.push(`what would be replaced could not be saved first (${messageOf(error)}), so it was left alone.`)
      Object.assign(plan, { files: plan.files.filter((file) => !obstacleAt(file.path)), staleLogs: [] })
      return undefined
    })
    files = await carryOut(save, plan, manifest, result)
    const isWhole = !plan.changed.length && !failures.length
    const outcome = isWhole ? { restored: new Date().toISOString() } : { isPassedOver: true }
    // Other failures, such as a full disk, can be mended, so `last` stays with this save.
    if (path === undefined && failures.every((text) => text.endsWith(GONE)))
      await updateSave({ ...save, ...outcome }).catch(() => {})
  }

  const staged = manifest.repositories.reduce((sum, repository) => sum + repository.staged.length, 0)
  const sortOf = (file: SavedFile) => {
    if (isGitData(file.path) && !/\/(?:hooks\/[^.]+|config|info\/\w+)$/.test(file.path))
      return isFolder(file) ? undefined : "history"
    return isFolder(file) ? undefined : file.committed ? "committed" : "own"
  }
  const { own = [], committed = [], history } = Object.fromEntries(await groupsOf(files, sortOf))
  if (history) result.lines.unshift("the repository, with its history")
  if (committed.length) result.lines.unshift(`${count(committed.length, "committed file")}, from git`)
  if (own.length) result.lines.unshift(`${count(own.length, "file")}: ${await listNames(own, save.project)}`)
  if (staged) result.lines.push(count(staged, "staged change"))
  return result
}
