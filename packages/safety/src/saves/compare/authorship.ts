// Which of a call's changes are the agent's own work.
import type { Share } from "../checkpoint/attribution.ts"
import { isInGit, tickOf } from "../checkpoint/state.ts"
import { Pacer } from "../disk.ts"
import { isRemote } from "../git/status.ts"
import { isUnder, relativeTo } from "../paths.ts"
import type { JournalEntry, LoggedChange } from "../store/journal.ts"
import type { Worth } from "../worth.ts"
import type { Comparison } from "./comparison.ts"

/** The user's versions that left their place: deleted, moved, gutted, committed or stashed. */
async function takenFromUser({ changes, files, journal }: Comparison, { committed }: Share): Promise<string[]> {
  const taken = files.flatMap(({ before, after, kind, isDestroyed, isDisplaced }) =>
    isDestroyed || isDisplaced || (kind === "loss" && after && after.size < before.size / 2) ? before.id : [],
  )
  for (const group of [changes.values(), committed]) {
    await new Pacer().each(group, ({ path, before, after }) => {
      if (!before || isInGit(before) || (after && !isInGit(after)) || journal.isAgentsFile(path, before.id)) return
      if (before.worth === "work" || journal.isDisplaced(before.id)) taken.push(before.id)
    })
  }
  return taken
}

export async function journalEntryOf(comparison: Comparison, share: Share, root: string) {
  const { newFolders } = share
  const { call, changes, histories, refs, journal } = comparison
  const displaced = await takenFromUser(comparison, share)
  const usersCommits = [...refs.keys()]
    .flatMap((ref) => (isRemote(ref) ? [] : ref.commits))
    .filter(({ id }) => !journal.isAgents(id))
  // What a dropped stash held may be in the files by now, and stays the user's there.
  for (const { blobs } of usersCommits) displaced.push(...blobs.slice(0, 1000))
  const takesUsersStaged = histories.some(
    ({ before, made }) => made.length && before.staged.some(({ blob }) => !journal.isAgents(blob)),
  )
  call.tookUsersWork ||= displaced.length > 0 || usersCommits.length > 0 || takesUsersStaged

  const listed = new Map<string, Worth | undefined>()
  await new Pacer().each(comparison.files, ({ path, kind, worth }) => kind === "version" || listed.set(path, worth))
  const files: LoggedChange[] = []
  await new Pacer().each(changes.values(), ({ path, before, after }) => {
    if (before?.id === after?.id || ((before ?? after)?.worth === "git" && !call.written.has(path))) return
    // It was there all along, and has only now come into view.
    if (!before && after && after.ctimeMs + tickOf(after) < call.startedAt && !isUnder(newFolders, path)) return
    const isCalls = !call.isBackground || isUnder(call.replaced, path)
    if (!isCalls && !listed.has(path)) return
    // A minor file is most likely a tool's, and has now been saved in case it was not. So the next build saves nothing.
    const inherited =
      before && !isInGit(before) && listed.get(path) !== "minor" ? journal.usersVersionOf(path, before.id) : undefined
    const mayBeUsers = after && (!isCalls || journal.isDisplaced(after.id) || (call.tookUsersWork && !isInGit(after)))
    files.push({
      path: relativeTo(root, path),
      from: before?.id,
      to: after?.id,
      usersVersion: mayBeUsers ? after.id : inherited,
    })
  })
  const isAgents = !call.tookUsersWork && !call.isBackground
  const commits = histories
    .flatMap(({ made }) => made.toReversed())
    .map(({ id, subject, isStash }) => ({ id, subject: isStash ? undefined : subject, isAgents }))
  const folders = [...newFolders].filter((path) => call.named.has(path)).map((path) => relativeTo(root, path))
  const entry: Omit<JournalEntry, "time"> = {
    sessionID: call.sessionID,
    files,
    folders,
    commits,
    displaced: displaced.slice(0, 5000),
  }
  return files.length || commits.length || folders.length || displaced.length || refs.size || comparison.staged.size
    ? entry
    : undefined
}
