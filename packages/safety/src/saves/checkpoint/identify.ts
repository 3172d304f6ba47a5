// Works out the version of each file that is new or has changed, and whether git has it.
import type { Stats } from "node:fs"
import { codeOf } from "../../platform/text.ts"
import {
  blobIdOf,
  contentOf,
  gitIdsOf,
  isLarge,
  largeIdOf,
  linkTargetOf,
  type Pacer,
  reasonOf,
  statsOf,
} from "../disk.ts"
import type { Repository } from "../git/repository.ts"
import { committedIdsOf } from "../git/status.ts"
import { relativeTo } from "../paths.ts"
import type { Worth } from "../worth.ts"
import { type FileState, isInGit, isUnchanged, type ProjectState, stampOf, tickOf } from "./state.ts"

export interface SeenFile {
  path: string
  stats: Stats
  worth: Worth
}

/** With more tracked files than this to read, it is quicker to ask git again. */
const MOST_READ = 200

interface Look {
  state: ProjectState
  pacer: Pacer
  startedAt: number
}

/** A write that keeps the size and puts the time back shows in `ctime` alone, and gives the id an ending. */
function largeIdAfter(old: FileState | undefined, stats: Stats): string {
  const id = largeIdOf(stats)
  if (!old?.id.startsWith(id) || largeIdOf(old) !== id) return id
  return old.isCopied && old.ctimeMs !== stats.ctimeMs ? `${id}-${stats.ctimeMs}` : old.id
}

function idOf({ path, stats }: SeenFile, committed: string | undefined, old: FileState | undefined): string {
  if (isLarge(path, stats.size)) return largeIdAfter(old, stats)
  const content = contentOf(path, stats)
  return committed && gitIdsOf(content, committed).includes(committed) ? committed : blobIdOf(content)
}

/** `files` are in `repository`, or in none. It need not have been read, if they are few. */
export async function identify(files: SeenFile[], repository: Repository | undefined, isRead: boolean, look: Look) {
  const { state, pacer, startedAt } = look
  const isKnown = ({ path, stats }: SeenFile) => {
    const old = state.files.get(path)
    return old && isUnchanged(old, stats) ? old : undefined
  }
  if (repository?.status && isRead && repository.status.readAt < startedAt) {
    let unread = 0
    const { committed, dirty } = repository.status
    await pacer.each(files, (file) => committed.has(file.path) && !dirty.has(file.path) && !isKnown(file) && unread++)
    if (unread > MOST_READ) await repository.refresh(true)
    state.setRepository(repository)
  }
  const status = isRead ? repository?.status : undefined
  const names = repository && !isRead ? files.map(({ path }) => relativeTo(repository.root, path)) : []
  const ids =
    repository && names.length ? await committedIdsOf(repository.root, names).catch(() => {}) : status?.committed
  const indexedAt = (status && statsOf(`${repository?.folders.gitFolder}/index`)?.mtimeMs) ?? 0

  await pacer.each(files, (file) => {
    const { path, stats } = file
    const committed = ids?.get(path)
    const known = isKnown(file)
    // Git may keep whole seconds only, and so miss a change that follows its own look and puts the file's time back.
    const mayFoolGit = stats.ctimeMs >= indexedAt && stats.ctimeMs < indexedAt + 1000 && stats.mtimeMs < indexedAt
    const isClean = status && committed && !status.dirty.has(path) && !mayFoolGit
    // Git's word holds for a file that has not changed since well before git looked.
    const isVouchedFor = isClean && status.readAt >= startedAt && stats.ctimeMs + tickOf(stats) < status.readAt
    try {
      const knownId = known && (known.committed === committed || isInGit(known)) ? known.id : undefined
      const old = state.files.get(path)
      const id = isVouchedFor ? committed : (knownId ?? idOf(file, committed, old))
      const now: FileState = {
        ...stampOf(stats, startedAt),
        id,
        isCopied: old?.id === id ? old.isCopied : undefined,
        committed,
        repository: repository?.root,
        worth: committed || status?.dirty.has(path) ? "work" : file.worth,
        linkTarget: stats.isSymbolicLink() ? linkTargetOf(path) : undefined,
        readAt: status?.readAt,
      }
      state.setFile(path, now)
    } catch (error) {
      if (codeOf(error) === "ENOENT") state.remove(path)
      else state.unreadable.set(path, reasonOf(error))
    }
  })
}
