// How work is named in prompts, notices and lists: the most precious first.
import { count, formatBytes } from "../platform/text.ts"
import { Pacer } from "./disk.ts"
import { relativeTo } from "./paths.ts"
import { rankOf, type Worth } from "./worth.ts"

export interface NamedFile {
  path: string
  size?: number
  worth?: Worth
}

const SHOWN_NAMES = 3

export const shownName = (root: string, path: string) => relativeTo(root, path).toWellFormed().replaceAll("\n", "\\n")

export async function listNames(files: readonly NamedFile[], root: string): Promise<string> {
  let best: { path: string; rank: number }[] = []
  await new Pacer().each(files, ({ path, worth }) => {
    best = [...best, { path, rank: rankOf(path, worth) }]
      .sort((a, b) => a.rank - b.rank || (a.path < b.path ? -1 : 1))
      .slice(0, SHOWN_NAMES)
  })
  return (
    best.map(({ path }) => shownName(root, path)).join(", ") +
    (files.length > SHOWN_NAMES ? ` and ${(files.length - SHOWN_NAMES).toLocaleString("en-US")} more` : "")
  )
}

export const bytesOf = (files: readonly NamedFile[]) => files.reduce((sum, { size = 0 }) => sum + size, 0)

export interface Work {
  files: readonly NamedFile[]
  commits: number
  stashes: number
  /** In place of "3 files". */
  amount?: string
}

/** "1 stash; 3 files, 2.1 GB: app.db, .env, notes.md" */
export async function describeWork(
  { files, commits, stashes, amount = count(files.length, "file") }: Work,
  root: string,
): Promise<string> {
  return [
    commits ? `${count(commits, "commit")} on no other ref` : "",
    stashes ? count(stashes, "stash", "stashes") : "",
    files.length ? `${amount}, ${formatBytes(bytesOf(files))}: ${await listNames(files, root)}` : "",
  ]
    .filter(Boolean)
    .join("; ")
}

/** For `Finding.losses`. A commit's or a stash's stamp is its id. */
export const lossStampOf = (path: string, version: string) => `${version} ${path}`
