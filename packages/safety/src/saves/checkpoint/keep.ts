// Chooses how each file is kept, and in what order: the most precious first, since room may run out.
import { sqliteFilesOf } from "../compare/sqlite.ts"
import { isLargeId, isRecording, Pacer, spareSpaceAt, statsOf } from "../disk.ts"
import { isUnder } from "../paths.ts"
import { isDatabase, rankOf } from "../worth.ts"
import type { Call } from "./calls.ts"
import type { Checkpoint } from "./checkpoint.ts"
import type { Method } from "./copies.ts"
import { mayWriteInto } from "./may-write.ts"
import { type FileState, isUnchanged, type ProjectState } from "./state.ts"

/** Large files that no call names are copied up to this much in all, and each database up to the second limit. */
const LARGE_COPIES = 100_000_000
const LARGEST_DATABASE = 256_000_000
/** Sound and video are copied only if together they are no more than this. */
const FEW_RECORDINGS = 20_000_000

/** Large files that are copied just in case leave room for the small ones of later calls. */
const SHARE_FOR_LARGE = 0.8

/** Keeps what `calls` could destroy. It returns the databases that changed meanwhile, whose copies may be torn. */
export async function keepFor(
  calls: readonly Call[],
  state: ProjectState,
  { copies, root }: Checkpoint,
  limit: number,
): Promise<string[]> {
  if (!calls.length) return []
  const pacer = new Pacer()
  const mayTouch = (path: string) => calls.some(({ isUnbounded, named }) => isUnbounded || isUnder(named, path))
  const mayWrite = (path: string) => calls.some((call) => mayWriteInto(call, path, root))

  const isWritten = (path: string) => calls.some(({ written }) => written.has(path))

  const queues: [string, FileState][][] = []
  let recordingBytes = 0
  await pacer.each(copies.wanted, (path) => {
    const file = state.files.get(path)
    if (!file || !mayTouch(path)) return
    if (isRecording(path) && isLargeId(file.id)) recordingBytes += file.size
    if (copies.isHeld(path) && !(copies.isOnlyLinked(path) && mayWrite(path))) return
    const place = isWritten(path) ? 0 : 1 + rankOf(path, file.worth) + (isLargeId(file.id) ? 10 : 0)
    queues[place] ??= []
    queues[place].push([path, file])
  })

  function methodsFor(path: string, { id, size, worth }: FileState): Method[] {
    if (!isLargeId(id)) return ["copy", "link"]
    const hasRoom = copies.largeBytes + size <= LARGE_COPIES && (!isRecording(path) || recordingBytes <= FEW_RECORDINGS)
    const isCopied = mayWrite(path) || (isDatabase(path) ? size <= LARGEST_DATABASE : worth !== "minor" && hasRoom)
    const methods: Method[] = isCopied ? ["copy", "link"] : ["link", "copy"]
    return copies.canClone ? ["clone", ...methods] : methods
  }

  const room = queues.length ? Math.min(limit, copies.bytes + spareSpaceAt(copies.folder)) : limit
  const databases: [string, FileState][] = []
  for (const queue of queues) {
    await pacer.each(queue ?? [], ([path, file]) => {
      if (isDatabase(path)) databases.push([path, file])
      const share = isLargeId(file.id) && !isWritten(path) ? SHARE_FOR_LARGE : 1
      return copies.keep(path, file, methodsFor(path, file), share * room)
    })
  }
  // A log that only grows stays sound, so it is the database itself that must have kept still.
  return databases.flatMap(([path, file]) => {
    const stats = /-(?:wal|journal)$/.test(path) || copies.isOnlyLinked(path) ? undefined : statsOf(path)
    return stats && !isUnchanged({ ...file, isFresh: false }, stats) ? [path, ...sqliteFilesOf(path)] : []
  })
}
