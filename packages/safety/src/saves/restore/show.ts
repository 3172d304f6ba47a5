// A save's files, and how each differs from what is there now.
import { count, formatBytes, messageOf } from "../../platform/text.ts"
import { isSecret } from "../../policy/index.ts"
import { isText } from "../compare/content.ts"
import { shownName } from "../describe.ts"
import { bytesAt, isLargeId, statsOf, versionAt } from "../disk.ts"
import { git, NO_FILE } from "../git/run.ts"
import { isGitData } from "../paths.ts"
import type { Manifest, SavedFile, StoredSave } from "../store/saves.ts"
import { rankOf } from "../worth.ts"
import { historyDiffsOf, PLAIN_DIFF, secretsNote } from "./history-diff.ts"
import { isFolder } from "./plan.ts"
import { describeRef } from "./refs.ts"

const [SHOWN_FILES, SHOWN_DIFFS, SHOWN_LINES] = [50, 20, 200]

function stateOf({ path, blob, committed }: SavedFile): string {
  const version = versionAt(path)
  return version === undefined ? "gone" : version === (blob ?? committed) ? "same" : "differs"
}

const shortened = (lines: string[]) =>
  lines.length > SHOWN_LINES
    ? [...lines.slice(0, SHOWN_LINES), `… and ${count(lines.length - SHOWN_LINES, "more line")}`]
    : lines

/** What restoring would do to the file. */
async function diffOf({ path, blob = "" }: SavedFile, name: string, { folder }: StoredSave): Promise<string[]> {
  const saved = `${folder}/${blob}`
  if (isLargeId(blob) || !isText(bytesAt(saved))) return []
  const args = ["diff", "--no-index", ...PLAIN_DIFF, "--", statsOf(path)?.isFile() ? path : NO_FILE, saved]
  const lines = (await git(folder, args, { noneOn: 1 }).catch(() => "")).split("\n")
  const start = lines.findIndex((line) => line.startsWith("@@"))
  if (start < 0) return []
  return [`--- ${name} (now)`, `+++ ${name} (saved)`, ...shortened(lines.slice(start))]
}

export async function showSave(save: StoredSave, { files: all, repositories }: Manifest) {
  const own = all.filter((file) => !isFolder(file) && !/\/\.git\/(?:.*\/)?(?:objects|lfs)\//i.test(file.path))
  const rankIn = (file: SavedFile) =>
    file.committed ? 10 : rankOf(file.path, isGitData(file.path) ? "git" : undefined)
  const ranked = own
    .map((file) => ({ file, rank: rankIn(file) }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ file }) => file)
  const nameOf = ({ path }: SavedFile) => shownName(save.project, path)
  const shown = ranked.slice(0, SHOWN_FILES).map((file) => ({ file, state: stateOf(file) }))
  const sizeOf = ({ blob, committed }: SavedFile) =>
    committed ? "in git" : blob ? formatBytes(statsOf(`${save.folder}/${blob}`)?.size ?? 0) : "link"
  const refs = repositories.flatMap(({ refs, staged }) => [
    ...refs.map(describeRef),
    ...staged.map(({ path }) => `staged: ${path}`),
  ])

  const diffs: string[] = []
  for (const { file } of shown.filter(({ file, state }) => file.blob && state !== "same").slice(0, SHOWN_DIFFS)) {
    // The reply may reach the model, and the values of a file that is gone are no longer known to the mask.
    const isSecretFile = isSecret(file.path, undefined)
    diffs.push(...(isSecretFile ? [secretsNote(nameOf(file))] : await diffOf(file, nameOf(file), save)))
  }
  for (const saved of repositories) {
    const sections = await historyDiffsOf(saved, save).catch((error) => [`No diff of its commits: ${messageOf(error)}`])
    for (const section of sections.slice(0, SHOWN_FILES)) diffs.push(...shortened(section.split("\n")))
  }
  const lines = [
    ...shown.map(({ file, state }) => `  ${state.padEnd(7)}  ${nameOf(file)} (${sizeOf(file)})`),
    ...(own.length > SHOWN_FILES ? [`  … and ${count(own.length - SHOWN_FILES, "more file")}`] : []),
    ...refs.map((ref) => `  ${ref}`),
    ...(diffs.length ? ["", ...diffs] : []),
  ]
  return { lines, data: { files: ranked.map(nameOf), refs, diff: diffs.join("\n") } }
}
