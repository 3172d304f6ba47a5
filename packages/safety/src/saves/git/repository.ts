import { once } from "../../platform/once.ts"
import { messageOf } from "../../platform/text.ts"
import { followLinks, realDisk, resolveWord } from "../../policy/index.ts"
import { bytesAt, exists, namesIn, statsOf, walk } from "../disk.ts"
import { type GitOptions, git, gitBytes } from "./run.ts"
import { AUTOSTASHES, type GitStatus, type History, readStatus } from "./status.ts"

export interface GitFolders {
  root: string
  /** Holds this checkout's `HEAD` and index. */
  gitFolder: string
  /** Holds the refs and objects. Worktrees share it. */
  commonFolder: string
}

function pathIn(file: string, base: string): string {
  const path = String(bytesAt(file)).replace(/^gitdir: /, "")
  return followLinks(resolveWord(path.trim(), base), realDisk)
}

export function gitFoldersOf(root: string): GitFolders {
  const entry = followLinks(`${root}/.git`, realDisk)
  const gitFolder = statsOf(entry)?.isFile() ? pathIn(entry, root) : entry
  const pointer = `${gitFolder}/commondir`
  return { root, gitFolder, commonFolder: exists(pointer) ? pathIn(pointer, gitFolder) : gitFolder }
}

/** A checkout, with the last reading of it. Git is asked again only when its own files have changed. */
export class Repository {
  folders: GitFolders
  /** Missing if git cannot read it, and then `problem` says why. Its files then count as untracked. */
  status: GitStatus | undefined
  problem: string | undefined
  #stamp = ""
  readonly #ignored = new Map<string, Promise<boolean>>()

  constructor(readonly root: string) {
    this.folders = { root, gitFolder: `${root}/.git`, commonFolder: `${root}/.git` }
  }

  async refresh(always = false): Promise<void> {
    try {
      this.folders = gitFoldersOf(this.root)
      const stamp = await this.#stampNow()
      if (stamp === this.#stamp && !always) return
      this.#stamp = stamp
      // Without this, git would go on to a repository further up.
      if (!exists(`${this.folders.gitFolder}/HEAD`)) throw new Error("there is no repository there")
      this.status = await readStatus(this.root, this.folders.gitFolder)
      this.problem = undefined
    } catch (error) {
      this.status = undefined
      this.problem = messageOf(error)
    }
  }

  /** Whether git ignores what is put in the folder. It is asked once. */
  ignores(folder: string): Promise<boolean> {
    const args = ["check-ignore", "--no-index", "--", `${folder}/any-file`]
    return once(this.#ignored, folder, () => git(this.root, args, { noneOn: 1 }).then(Boolean, () => false))
  }

  async #stampNow(): Promise<string> {
    const { gitFolder, commonFolder } = this.folders
    const stamps = [gitFolder]
    const own = ["HEAD", "index", "logs/HEAD", ...AUTOSTASHES].map((name) => `${gitFolder}/${name}`)
    const shared = ["config", "packed-refs", "refs", "reftable", "logs/refs/stash"]
    const objects = `${commonFolder}/objects`
    const folders = (await namesIn(objects)).sort()
    // A write into an object does not show in its folder's time. One that hits them all shows in these.
    const sample = ["pack", ...folders.slice(0, 1)].map((name) => `${objects}/${name}`)
    for (const top of [...own, ...shared.map((name) => `${commonFolder}/${name}`), ...sample]) {
      // Not the time of the last change: linking a file moves that too.
      await walk(top, (path, stats) =>
        stamps.push(stats.isFile() ? `${path} ${stats.ino} ${stats.size} ${stats.mtimeMs}` : path),
      )
    }
    for (const name of folders) stamps.push(`${name} ${statsOf(`${objects}/${name}`)?.mtimeMs}`)
    return stamps.join("\n")
  }
}

/** Nothing if there is no such commit. */
export async function commitOf(cwd: string, revision: string, options?: GitOptions): Promise<string | undefined> {
  const args = ["rev-parse", "--verify", "--quiet", "--end-of-options", `${revision}^{commit}`]
  return (await git(cwd, args, { ...options, noneOn: 1 })) || undefined
}

/** Nothing if git does not have it. */
export async function blobOf(cwd: string | undefined, id: string | undefined, env?: GitOptions["env"]) {
  return cwd && id ? gitBytes(cwd, ["cat-file", "blob", id], { env }).catch(() => undefined) : undefined
}

/** The file as the last commit has it and, if a merge has stopped, as the other side does. */
export async function bothSidesOf(
  name: string,
  { head, merging }: Pick<History, "head" | "merging">,
  cwd: string,
  env?: GitOptions["env"],
) {
  const sides = await Promise.all([head, merging].map((commit) => blobOf(cwd, commit && `${commit}:${name}`, env)))
  return Buffer.concat(sides.flatMap((side) => (side ? [side, Buffer.from("\n")] : [])))
}

/** Standard input for `rev-list --stdin`: what `tips` lead to and `kept` do not. */
export const range = (tips: readonly string[], kept: readonly string[]) =>
  `${[...tips, ...kept.map((commit) => `^${commit}`)].join("\n")}\n`

/** Writes a pack with the commits that only `tips` lead to, and `blobs`. */
export async function writePack(
  cwd: string,
  { tips, kept, blobs }: Record<"tips" | "kept" | "blobs", readonly string[]>,
  into: string,
  env?: GitOptions["env"],
): Promise<void> {
  const list = ["rev-list", "--objects", "--no-object-names", "--ignore-missing", "--missing=allow-any", "--stdin"]
  const objects = tips.length ? await git(cwd, list, { input: range(tips, kept), env }) : ""
  const input = [objects, ...blobs].filter(Boolean).map((line) => `${line}\n`)
  await git(cwd, ["pack-objects", "--quiet", "--stdout"], { input: input.join(""), into, env })
}
