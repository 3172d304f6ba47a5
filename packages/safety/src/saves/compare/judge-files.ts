// What each changed file lost that nothing else holds.
import { isSecret, parentOf } from "../../policy/index.ts"
import { type FileState, isInGit } from "../checkpoint/state.ts"
import { lossStampOf } from "../describe.ts"
import { bytesAt, exists, gitIdsOf, haveSameBytes, headOf, isLargeId, largeIdOf, Pacer, statsOf } from "../disk.ts"
import { blobOf, bothSidesOf, gitFoldersOf } from "../git/repository.ts"
import { git } from "../git/run.ts"
import { mergingIn } from "../git/status.ts"
import { isUnder, relativeTo } from "../paths.ts"
import { isDatabase, isLockFile } from "../worth.ts"
import { type Evidence, type FileChange, type JudgedFile, ROUTINE, type Verdict } from "./comparison.ts"
import { type Damage, damageBySize, damageToContent } from "./content.ts"
import { hasMoved } from "./moves.ts"
import { damageToRows } from "./rows.ts"
import { databaseOf, digestOfRows, isSqliteHead, rowsOf, usedSizeOf } from "./sqlite.ts"

/** The files of a repository that a person writes. Git rewrites the settings among them all day. */
const GIT_HOOK = /\/hooks\/(?!.*\.sample$)/
const GIT_SETTINGS = /\/(?:config|info\/(?:exclude|attributes))$/

const newCommitIn = ({ histories }: Evidence) => histories.find(({ made }) => made.length)?.made[0]?.id

async function isHeld({ id, size }: FileState, evidence: Evidence): Promise<boolean> {
  if (!size || evidence.held.has(id)) return true
  const commit = newCommitIn(evidence)
  const copy = commit && evidence.checkpoint.copies.pathOf(id)
  if (!copy) return false
  const ids = isLargeId(id) ? [await git("/", ["hash-object", "--no-filters", copy])] : gitIdsOf(bytesAt(copy), commit)
  return ids.some((form) => evidence.held.has(form))
}

/** Where the file can be read as it was before the call, whether or not that changed it. */
function copyOf(path: string, { changes, state, checkpoint }: Evidence): string | undefined {
  const before = changes.has(path) ? changes.get(path)?.before : state.files.get(path)
  return before && (isInGit(before) && !changes.has(path) ? path : checkpoint.copies.pathOf(before.id))
}

/** A database's write-ahead log, if it has or had one. */
const logOf = (path: string, { changes, state }: Evidence) =>
  changes.get(`${path}-wal`)?.before ?? state.files.get(`${path}-wal`)

/** All that is left of a linked file that was written into is its start. If that is unchanged, the size decides. */
function damageByHead(before: Buffer, size: number, path: string): Damage {
  const [after, sizeNow] = [headOf(path), statsOf(path)?.size ?? 0]
  const isStillItself = isSqliteHead(before) ? isSqliteHead(after) : before.equals(after)
  return isStillItself ? damageBySize(usedSizeOf(before, size), usedSizeOf(after, sizeNow)) : "most"
}

/** What git has of the file. During a merge, that is both sides. */
async function gitsTextOf({ path, before }: JudgedFile, { histories }: Evidence): Promise<Buffer | undefined> {
  const { repository: root, committed } = before
  if (root === undefined) return undefined
  const earlier = histories.find((history) => history.before.root === root)?.before
  const sides = earlier ?? { head: "HEAD", merging: mergingIn(gitFoldersOf(root).gitFolder) }
  return sides.merging ? bothSidesOf(relativeTo(root, path), sides, root) : blobOf(root, committed)
}

/** A database that was moved without its log has lost the rows there. */
async function isElsewhere({ path, before, after }: JudgedFile, evidence: Evidence): Promise<boolean> {
  const log = logOf(path, evidence)
  return before.id !== after?.id && (await isHeld(before, evidence)) && (!log || (await isHeld(log, evidence)))
}

async function damageTo(file: JudgedFile, isAgents: boolean, evidence: Evidence): Promise<Damage> {
  const { path, before, after } = file
  const { call, journal, earlierVersions, checkpoint } = evidence
  if (!after) return "most"
  if (before.linkTarget !== undefined) return "some"
  if (after.linkTarget !== undefined) return "most"

  const copy = copyOf(path, evidence)
  const oldRows = copy && (await rowsOf(copy, copyOf(`${path}-wal`, evidence)))
  if (oldRows) {
    const newRows = await rowsOf(path, `${path}-wal`)
    if (newRows) file.rowsAfter = await digestOfRows(newRows)
    return newRows ? damageToRows(oldRows, newRows) : after.size > before.size ? "some" : "most"
  }
  const looksTheSame = before.id !== after.id && isLargeId(after.id) && largeIdOf(before) === largeIdOf(after)
  if (copy && looksTheSame && (await haveSameBytes(copy, path))) return "none"
  const head = copy ? undefined : checkpoint.copies.headOf(before.id)
  if (head) return damageByHead(head, before.size, path)
  if (!copy || isLargeId(before.id) || isLargeId(after.id) || before.id === after.id) {
    const isAnotherFile = before.ino !== after.ino && after.mtimeMs < call.startedAt
    return isAnotherFile
      ? "most"
      : damageBySize(copy ? usedSizeOf(headOf(copy), before.size) : before.size, usedSizeOf(headOf(path), after.size))
  }
  const usersVersion = journal.usersVersionOf(path, before.id)
  const users = usersVersion && usersVersion !== before.id ? earlierVersions.get(usersVersion) : undefined
  return damageToContent({
    before: bytesAt(copy),
    after: exists(path) ? bytesAt(path) : Buffer.alloc(0),
    committed: () => gitsTextOf(file, evidence),
    users: users && exists(users) ? bytesAt(users) : undefined,
    isReverted: isInGit(after) && (after.committed === before.committed || !newCommitIn(evidence)),
    isEdit: isAgents || call.edited.has(path),
  })
}

async function judgeFile(file: JudgedFile, evidence: Evidence): Promise<Verdict> {
  const { path, before, after } = file
  const { call, journal } = evidence
  // The user has restored it, and that has saved what it replaced.
  if (call.isBackground && after && after.id !== before.id && journal.wasReplaced(path, after.id)) return ROUTINE
  if (before.worth === "built") return ROUTINE
  const log = logOf(path, evidence)
  const isAgents = journal.isAgentsFile(path, before.id) && (!log?.size || journal.isAgentsFile(`${path}-wal`, log.id))
  const isMinor =
    before.worth === "git"
      ? !GIT_HOOK.test(path) && after?.size !== 0
      : (before.worth === "minor" || (after !== undefined && isLockFile(path)) || isUnder(call.temporary, path)) &&
        !journal.isDisplaced(before.id)
  if (isAgents && isMinor) return ROUTINE
  const measure = () => damageTo(file, isAgents, evidence).catch((): Damage => "some") // it cannot be read now
  if (await isElsewhere(file, evidence).catch(() => false)) {
    // A backup is the only copy of the user's work once the file itself is gutted.
    file.isDisplaced = !isAgents && !isMinor && after && !isInGit(after) && (await measure()) === "most"
    file.lostNothing = true
    return ROUTINE
  }
  const damage = await measure()
  file.lostNothing = damage === "none"
  if (damage === "none" || (isAgents && damage === "some")) return ROUTINE
  if (isAgents) return { kind: "agent" }
  if (isMinor) return before.worth !== "git" || damage === "most" || call.named.has(path) ? { kind: "minor" } : ROUTINE
  // Servers and tests change a few rows all the time.
  if (damage === "some" && (file.rowsAfter || isDatabase(path)) && !call.named.has(path)) return { kind: "minor" }
  const wasAsked = call.approved.has(lossStampOf(path, before.id)) || isUnder(call.approved, path)
  // One line of a secret file is enough, since nobody could type it again.
  const isGutted = damage === "most" || (isSecret(path, undefined) && !call.named.has(path))
  const isMoved = isGutted && (await hasMoved(file, evidence))
  return { kind: "loss", isDestroyed: isGutted && !isMoved, isMoved, wasAsked }
}

/** A change to a database's log is a change to the database. */
function databasesBehindLogs({ changes, state }: Evidence): Map<string, FileChange> {
  const databases = new Map<string, FileChange>()
  for (const log of changes.keys()) {
    const path = log.endsWith("-wal") ? databaseOf(log) : undefined
    const file = path && !changes.has(path) ? state.files.get(path) : undefined
    if (path && file) databases.set(path, { path, before: file, after: file })
  }
  return databases
}

/** The git folders that went, of submodules and worktrees that had no checkout. Only their files tell what they held. */
async function goneWithoutCheckout({ changes, histories }: Evidence): Promise<Set<string>> {
  const folders = new Set<string>()
  await new Pacer().each(changes.values(), ({ path, before, after }) => {
    const isHead = !after && before?.worth === "git" && path.endsWith("/HEAD")
    if (isHead && ["config", "commondir"].some((name) => changes.has(`${parentOf(path)}/${name}`)))
      folders.add(parentOf(path))
  })
  return folders.difference(new Set(histories.map(({ before }) => before.gitFolder)))
}

export async function judgeFiles(evidence: Evidence): Promise<JudgedFile[]> {
  const { changes, histories, state } = evidence
  const goneRepositories = new Set(histories.flatMap(({ before, after }) => (after ? [] : [before.gitFolder])))
  const unread = await goneWithoutCheckout(evidence)
  const files: JudgedFile[] = []
  const judge = ({ path, before, after }: FileChange) => {
    if (!before || (isInGit(before) && before !== after)) return undefined
    const isGitsOwn = before.worth === "git" && !GIT_HOOK.test(path) && !GIT_SETTINGS.test(path)
    if (isGitsOwn && !isUnder(goneRepositories, path) && !isUnder(unread, path)) return undefined
    const logSize = logOf(path, evidence)?.size ?? 0
    const file: JudgedFile = { path, before, after, size: before.size + logSize, worth: before.worth, ...ROUTINE }
    files.push(file)
    if (path.endsWith("/HEAD") && unread.has(parentOf(path))) file.kind = "minor"
    const database = databaseOf(path)
    const isLog = database !== path && (changes.has(database) || state.files.has(database))
    // What a log lost counts as its database's.
    file.lostNothing = isLog
    // A `.git` file only points to a worktree's records.
    if (isGitsOwn || isLog || path.endsWith("/.git")) return undefined
    return judgeFile(file, evidence).then((verdict) => Object.assign(file, verdict))
  }
  const pacer = new Pacer()
  await pacer.each(changes.values(), judge)
  await pacer.each(databasesBehindLogs(evidence).values(), judge)
  return files
}
