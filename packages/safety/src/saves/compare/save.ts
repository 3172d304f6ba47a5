// Turns a comparison into a save: the earlier version of all that the call changed and git does not have.
import { linkSync, statSync } from "node:fs"
import { count } from "../../platform/text.ts"
import { within } from "../../policy/index.ts"
import { OBJECT_FOLDERS } from "../checkpoint/objects.ts"
import { type FileState, type FolderState, isInGit } from "../checkpoint/state.ts"
import { describeWork, type NamedFile } from "../describe.ts"
import { exists, linkOrCopy, Pacer, walk } from "../disk.ts"
import { writePack } from "../git/repository.ts"
import { hasContent, isStash } from "../git/status.ts"
import { isUnder } from "../paths.ts"
import { KINDS, type Manifest, type Save, type SavedFile, writeSave } from "../store/saves.ts"
import type { Comparison, JudgedFile, Verdict } from "./comparison.ts"

/** A larger file that lost nothing, such as a database that gained a row, would soon fill the store. */
const LARGEST_ROUTINE = 1_000_000

/** Describes the part of what went that `test` picks. */
export async function summaryOf(
  { files, refs, staged }: Comparison,
  root: string,
  test: (verdict: Verdict) => unknown,
): Promise<string> {
  const picked = [...refs].filter(([, verdict]) => test(verdict)).map(([ref]) => ref)
  const commits = new Set(picked.flatMap((ref) => (isStash(ref) ? [] : ref.commits.map(({ id }) => id))))
  const named = new Map<string, NamedFile>()
  for (const group of [staged.values(), files])
    await new Pacer().each<NamedFile & Verdict>(group, (file) => test(file) && named.set(file.path, file))
  const work = { files: [...named.values()], commits: commits.size, stashes: picked.filter(isStash).length }
  return (await describeWork(work, root)) || (picked.length ? count(picked.length, "ref") : "")
}

/** Whether the file's earlier version can be put back. */
export const isKept = ({ before }: JudgedFile, { checkpoint }: Comparison) =>
  before.linkTarget !== undefined || isInGit(before) || checkpoint.copies.pathOf(before.id) !== undefined

class Draft {
  readonly manifest: Manifest = { files: [], repositories: [] }
  readonly #blobs = new Set<string>()
  bytes = 0

  constructor(readonly folder: string) {}

  add(file: SavedFile, content?: string, size = 0): Promise<void> | undefined {
    this.manifest.files.push(file)
    if (!content || !file.blob || this.#blobs.has(file.blob)) return undefined
    this.#blobs.add(file.blob)
    this.bytes += size
    try {
      return void linkSync(content, `${this.folder}/${file.blob}`)
    } catch {
      return linkOrCopy(content, `${this.folder}/${file.blob}`)
    }
  }
}

async function addFiles(draft: Draft, comparison: Comparison, isLoss: boolean): Promise<void> {
  const { files, changes, histories, call, state, checkpoint } = comparison
  const { copies } = checkpoint
  const pacer = new Pacer()
  const added = new Set<string>()
  const add = (path: string, { mode, id, size, linkTarget }: FileState, rest: Partial<SavedFile>) => {
    const content = copies.pathOf(id)
    // A link to a file that is still in use would not stay as it is now.
    if ((rest.after === id || !isLoss) && copies.isOnlyLinked(path)) return undefined
    if (added.has(path) || isUnder(call.shredded, path) || (!content && linkTarget === undefined)) return undefined
    added.add(path)
    return draft.add({ path, mode, blob: content && id, linkTarget, ...rest }, content, size)
  }
  await pacer.each(files, ({ path, before, after, rowsAfter }) => add(path, before, { after: after?.id, rowsAfter }))
  // A database and its log go back together.
  await pacer.each(files, ({ path, rowsAfter }) => {
    const log = !changes.has(`${path}-wal`) ? state.files.get(`${path}-wal`) : undefined
    return log && add(`${path}-wal`, log, { after: log.id, rowsAfter })
  })
  if (!isLoss) return
  // Files that git has come back too, so that a folder is whole, unless they went with a change of branch.
  const moved = new Set(
    histories.flatMap(({ before, after }) => (after && after.head !== before.head ? before.root : [])),
  )
  await pacer.each(changes.values(), ({ path, before, after }) => {
    if (!before || after || !isInGit(before) || moved.has(before.repository ?? "")) return
    const { mode, linkTarget, repository, committed } = before
    draft.add({ path, mode, linkTarget, repository, committed })
  })
}

async function addRepositories(draft: Draft, { histories, staged, checkpoint }: Comparison): Promise<void> {
  const { objects } = checkpoint
  for (const [index, { before, after, dropped, kept }] of histories.entries()) {
    const { root, commonFolder, gitFolder } = before
    const refs = dropped.map(({ commits, isFromReflog, isRewritten, ...ref }) => ref)
    const entries = before.staged.filter((entry) => staged.has(entry))
    const home = gitFolder === commonFolder ? undefined : commonFolder.replace(/\/\.git$/, "")
    const isGone =
      !after && gitFolder === commonFolder && (gitFolder === `${root}/.git` || !exists(`${gitFolder}/HEAD`))
    if (!isGone && !refs.length && !entries.length) continue
    const pack = isGone ? undefined : `${index}.pack`
    draft.manifest.repositories.push({ root, home, refs, staged: entries, pack })
    const links = objects.folderOf(commonFolder)
    if (pack) {
      const tips = refs.map(({ commit, tag }) => tag ?? commit)
      const blobs = entries.filter(hasContent).map(({ blob }) => blob)
      await writePack(links, { tips, kept, blobs }, `${draft.folder}/${pack}`, objects.environmentOf(before))
      draft.bytes += statSync(`${draft.folder}/${pack}`).size
      continue
    }
    const found: [SavedFile, string, number][] = []
    for (const name of OBJECT_FOLDERS) {
      await walk(`${links}/${name}`, (path, stats) => {
        const file = {
          path: `${commonFolder}/${within(links, path)}`,
          mode: stats.mode,
          blob: `${index}-${found.length}`,
        }
        if (stats.isFile()) found.push([file, path, stats.size])
      })
    }
    await new Pacer().each(found, (item) => draft.add(...item))
  }
}

function fateOf(verdicts: readonly Verdict[]): Save["fate"] {
  const losses = verdicts.filter(({ kind }) => kind === "loss")
  if (losses.some(({ isDestroyed }) => isDestroyed)) return "destroyed"
  return losses.length && losses.every(({ isMoved }) => isMoved) ? "moved" : undefined
}

/** `folders` are those that the call removed. Nothing is returned if there is nothing to save. */
export async function saveComparison(
  comparison: Comparison,
  folders: Map<string, FolderState>,
  root: string,
): Promise<Save | undefined> {
  const { files, refs, staged, call, histories, checkpoint } = comparison
  const unkept = new Set<Verdict>()
  const verdicts: Verdict[] = [...refs.values(), ...staged.values()]
  await new Pacer().each(files, (file) => {
    const { path, kind, worth, before, after, lostNothing } = file
    const isCostly = lostNothing && after !== undefined && before.size > LARGEST_ROUTINE
    const isNoise = kind === "version" && (worth === "minor" || isCostly || checkpoint.copies.isOnlyLinked(path))
    if (!isKept(file, comparison)) unkept.add(file)
    else if (!isNoise && !isUnder(call.shredded, path)) verdicts.push(file)
  })
  const kinds = new Set(verdicts.map(({ kind }) => kind))
  if (
    histories.some(
      ({ before, after }) => !after && (before.gitFolder === `${before.root}/.git` || exists(`${before.root}/.git`)),
    )
  )
    kinds.add("minor")
  const kind = KINDS.find((candidate) => kinds.has(candidate))
  if (!kind) return undefined
  return writeSave(root, async (folder) => {
    const draft = new Draft(folder)
    await addFiles(draft, comparison, kind !== "version")
    await addRepositories(draft, comparison)
    if (kind !== "version") await new Pacer().each(folders, ([path, { mode }]) => draft.add({ path, mode }))
    const isShown = (verdict: Verdict) =>
      !unkept.has(verdict) && (kind === "version" || verdict.kind === kind || verdict.kind === "agent")
    const summary = (await summaryOf(comparison, root, isShown)) || "a repository"
    return [
      { project: root, command: call.command, summary, bytes: draft.bytes, kind, fate: fateOf(verdicts) },
      draft.manifest,
    ]
  })
}
