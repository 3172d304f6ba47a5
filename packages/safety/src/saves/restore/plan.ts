// Which of a save's files go back, and which are left alone.
import { constants } from "node:fs"
import { nameOf } from "../../policy/index.ts"
import { isNamedByContent } from "../checkpoint/objects.ts"
import { databaseOf, digestOfRows, isSqlite, rowsOf } from "../compare/sqlite.ts"
import { bytesAt, gitIdsOf, groupsOf, haveSameBytes, isLargeId, Pacer, statsOf, versionAt, walk } from "../disk.ts"
import { ancestry, isGitData, isUnder, relativeTo } from "../paths.ts"
import { changesSince, type LoggedChange } from "../store/journal.ts"
import { ANY_VERSION, type SavedFile, type StoredSave } from "../store/saves.ts"
import { processesUsing } from "./open-files.ts"

export interface Plan {
  files: SavedFile[]
  /** A database's logs that the save does not have. SQLite would apply them to the restored file. */
  staleLogs: string[]
  /** Someone other than the agent has changed them since. */
  changed: SavedFile[]
  /** Databases that a program has open, with its process ids. */
  inUse: Map<string, string[]>
  /** Versions of the user's work that calls have since put in the files that it replaces. */
  displaced: Set<string>
}

interface Planning {
  save: StoredSave
  force: boolean
  /** By calls, since the save. */
  changesTo(path: string): LoggedChange[] | undefined
}

export const isFolder = ({ mode }: SavedFile) => (mode & constants.S_IFMT) === constants.S_IFDIR

/** What must be removed to put a file at `path`: whatever is there, or a file where a folder is needed. */
export function obstacleAt(path: string): string | undefined {
  const nearest = ancestry(path).find((part) => statsOf(part))
  return nearest === path || (nearest && !statsOf(nearest)?.isDirectory()) ? nearest : undefined
}

/** What the call left, and what later calls made of that. */
function versionsByAgent(after: string | undefined, changes: readonly LoggedChange[] = []): Set<string | undefined> {
  const versions = new Set([after])
  for (const { from, to } of changes) if (versions.has(from)) versions.add(to)
  return versions
}

function isAsSaved(file: SavedFile, version: string | undefined): boolean {
  const stats = statsOf(file.path)
  if (isFolder(file)) return stats?.isDirectory() ?? false
  if (version === undefined) return false
  // The call wrote into a large file, and left its size and time as they were.
  if (file.after?.startsWith(`${version}-`)) return false
  return (version === file.blob || version === file.committed) && stats?.mode === file.mode
}

const isAmong = (changes: readonly LoggedChange[] = [], version?: string) => changes.some(({ to }) => to === version)

/** For a file that stands where a folder was, or the other way round. */
async function isAllAgents(obstacle: string, { save, changesTo }: Planning): Promise<boolean> {
  let isAgents = true
  await walk(obstacle, (path, stats) => {
    isAgents &&=
      stats.isDirectory() || stats.ctimeMs <= Date.parse(save.time) || isAmong(changesTo(path), versionAt(path, stats))
    return isAgents
  })
  return isAgents
}

async function isAsAgentLeftIt(file: SavedFile, version: string | undefined, planning: Planning): Promise<boolean> {
  const { path, after } = file
  const obstacle = obstacleAt(path)
  if (!obstacle || after === ANY_VERSION) return true
  if (version === undefined || isFolder(file)) return isAllAgents(obstacle, planning)
  const versions = versionsByAgent(after, planning.changesTo(path))
  if (versions.has(version) || version === file.blob || after?.startsWith(`${version}-`)) return true
  const isReadable = after && !isLargeId(version) && statsOf(path)?.isFile()
  return Boolean(isReadable && gitIdsOf(bytesAt(path), after).some((id) => versions.has(id)))
}

/** `group` is one file, or a database with its logs. They go back together or not at all. */
async function planGroup(path: string, group: SavedFile[], planning: Planning, plan: Plan): Promise<void> {
  const { save, force, changesTo } = planning
  const main = group.find((file) => file.path === path)
  // An object is named by its content, so one that differs is damaged. Git's other files there only describe objects.
  if (main?.blob && isGitData(path) && /\/objects\//.test(path) && statsOf(path)?.isFile()) {
    const isDamaged = isNamedByContent(nameOf(path)) && !(await haveSameBytes(path, `${save.folder}/${main.blob}`))
    return void (isDamaged && plan.files.push(main))
  }
  const versions = new Map(group.map((file) => [file, versionAt(file.path)]))
  const isDatabase = main?.blob !== undefined && !isGitData(path) && isSqlite(`${save.folder}/${main.blob}`)
  const logs = isDatabase ? ["-wal", "-journal", "-shm"].map((end) => path + end) : []
  const stale = logs.filter((log) => statsOf(log) && !group.some((file) => file.path === log))
  const hasNewLog = stale.some((log) => log.endsWith("-wal") && statsOf(log)?.size)
  if (group.every((file) => isAsSaved(file, versions.get(file))) && !hasNewLog) return

  const users = isDatabase ? await processesUsing([path, ...logs]) : []
  if (users.length) return void plan.inUse.set(path, users)
  // SQLite moves rows between a database and its log at any time, so it is the rows that are compared.
  const rows = main?.rowsAfter && (await rowsOf(path, `${path}-wal`))
  const hasSameRows = rows && (await digestOfRows(rows)) === main.rowsAfter
  if (rows && !hasSameRows && hasNewLog && !changesTo(`${path}-wal`) && !force) return void plan.changed.push(main)
  for (const file of force || hasSameRows ? [] : group)
    if (!(await isAsAgentLeftIt(file, versions.get(file), planning))) return void plan.changed.push(main ?? file)
  plan.files.push(...group)
  plan.staleLogs.push(...stale)
  const obstacle = main && obstacleAt(path)
  if (!obstacle || (isFolder(main) && statsOf(obstacle)?.isDirectory())) return
  await walk(obstacle, (replaced) => {
    for (const { to, usersVersion } of changesTo(replaced) ?? []) if (to && to === usersVersion) plan.displaced.add(to)
  })
}

export async function planRestore(save: StoredSave, files: readonly SavedFile[], force: boolean): Promise<Plan> {
  const plan: Plan = { files: [], staleLogs: [], changed: [], inUse: new Map(), displaced: new Set() }
  const changes = await changesSince(save.project, save.time)
  const planning: Planning = { save, force, changesTo: (path) => changes.get(relativeTo(save.project, path)) }
  const groups = await groupsOf(files, ({ path }) => databaseOf(path))
  const pacer = new Pacer()
  // Where a symlink has taken a folder's place, what it leads to is not the folder's content.
  const symlinks = new Set<string>()
  await pacer.each(files, (file) => isFolder(file) && statsOf(file.path)?.isSymbolicLink() && symlinks.add(file.path))
  for (const path of symlinks) await planGroup(path, groups.get(path) ?? [], planning, plan)
  const replaced = new Set(plan.files.map(({ path }) => path))
  await pacer.each(groups, ([path, group]) => {
    if (!isUnder(symlinks, path)) return planGroup(path, group, planning, plan)
    return symlinks.has(path) || (isUnder(replaced, path) ? plan.files : plan.changed).push(...group)
  })
  return plan
}
