// A file that is gone has not been destroyed if the agent put its content somewhere else.
import { once } from "../../platform/once.ts"
import { isInside, nameOf } from "../../policy/index.ts"
import { bytesAt, isLargeId, Pacer, statsOf, versionAt } from "../disk.ts"
import { ancestry } from "../paths.ts"
import type { Evidence, FileChange, JudgedFile } from "./comparison.ts"
import { isText, linesIn, without } from "./content.ts"

const COMPRESSED = [".gz", ".bz2", ".xz", ".zst"]
const MOST_BYTES_READ = 2_000_000
const LAST_FILES = 10
const SHARE_THAT_COUNTS = 0.9

/** To where checkpoints do not look, and it is still there. */
function isMovedAway({ path, before }: JudgedFile, { call, changes }: Evidence): boolean {
  const source = call.moved.size ? ancestry(path).find((folder) => call.moved.has(folder)) : undefined
  if (source === undefined) return false
  const rest = path.slice(source.length)
  const isAt = (place: string) =>
    statsOf(place)?.size === before.size && !changes.get(place)?.before && versionAt(place) === before.id
  return call.destinations.slice(0, 100).some((to) => isAt(to + rest) || isAt(`${to}/${nameOf(source)}${rest}`))
}

const linesAt = (path: string | undefined) => {
  const content = path && statsOf(path)?.isFile() ? bytesAt(path) : undefined
  return content && isText(content) ? linesIn(content.toString("latin1")) : []
}

/** The lines that the call added to the project's files, and those of the last files that the agent made before it. */
async function addedLines({ changes, checkpoint, journal, state }: Evidence): Promise<Set<string>> {
  const lines = new Set<string>()
  let bytes = 0
  const pacer = new Pacer()
  const made = journal
    .lastCreated(LAST_FILES)
    .flatMap((path): FileChange[] => (changes.has(path) ? [] : [{ path, after: state.files.get(path) }]))
  await pacer.each([...changes.values(), ...made], ({ path, before, after }) => {
    if (
      after?.worth !== "work" ||
      after.linkTarget ||
      !isInside(checkpoint.root, path) ||
      bytes + after.size > MOST_BYTES_READ
    )
      return undefined
    bytes += after.size
    const old = before && !isLargeId(before.id) ? checkpoint.copies.pathOf(before.id) : undefined
    return without(linesAt(path), linesAt(old)).then((added) => pacer.each(added, (line) => lines.add(line)))
  })
  return lines
}

const addedLinesOf = new WeakMap<Evidence, Promise<Set<string>>>()

export async function hasMoved(file: JudgedFile, evidence: Evidence): Promise<boolean> {
  const { path, before } = file
  const { changes, checkpoint } = evidence
  if (isMovedAway(file, evidence) || (!file.after && COMPRESSED.some((end) => changes.get(path + end)?.after)))
    return true
  const added = await once(addedLinesOf, evidence, () => addedLines(evidence))
  if (!added.size || Math.max(before.size, file.after?.size ?? 0) > MOST_BYTES_READ) return false
  const lost = await without(linesAt(checkpoint.copies.pathOf(before.id)), file.after ? linesAt(path) : [])
  return lost.length > 0 && lost.filter((line) => added.has(line)).length >= SHARE_THAT_COUNTS * lost.length
}
