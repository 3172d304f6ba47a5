// Puts commits, stashes and staged contents back into the user's repository.
import { exists } from "../disk.ts"
import { commitOf, gitFoldersOf } from "../git/repository.ts"
import { GONE, git, linesOf, succeeds } from "../git/run.ts"
import { autostashIn, hasContent, isStash } from "../git/status.ts"
import type { SavedRef, SavedRepository } from "../store/saves.ts"

const shortName = (ref: string) => ref.replace(/^refs\/(?:heads|tags|remotes)\//, "")

export const describeRef = ({ name, stashMessage }: SavedRef) =>
  stashMessage !== undefined
    ? `stash "${stashMessage}"`
    : `${name.startsWith("refs/tags/") ? "tag" : "branch"} ${shortName(name)}`

/** A worktree's `.git` may point to records that are gone. */
export const isThere = ({ root }: SavedRepository) => exists(`${gitFoldersOf(root).gitFolder}/HEAD`)

/** For the branch that is checked out, it keeps local changes as a checkout does, and refuses if one is in the way. */
async function moveBack(root: string, { name, commit, tag }: SavedRef, current: string | undefined): Promise<string> {
  const checkedOut = (await git(root, ["symbolic-ref", "--quiet", "HEAD"], { noneOn: 1 })) || "HEAD"
  if (name === checkedOut && current) {
    await git(root, ["update-index", "-q", "--ignore-submodules", "--refresh"], { noneOn: 1 })
    await git(root, ["read-tree", "-m", "-u", current, commit])
    return git(root, ["update-ref", "-m", "restore", "HEAD", commit])
  }
  if (name === "HEAD") throw new Error("HEAD is on a branch now")
  return git(root, ["update-ref", name, tag ?? commit])
}

const isAsLeft = ({ commit, movedTo }: SavedRef, current: string | undefined) =>
  [undefined, movedTo, commit].includes(current)
const sideBranchOf = ({ name }: SavedRef, id: string) =>
  `restored/${id}/${shortName(name).replace(/^HEAD$/, "detached")}`
const describeSideBranch = (ref: SavedRef, id: string) =>
  `the commits of ${shortName(ref.name)}, as branch ${sideBranchOf(ref, id)}`

/** A branch goes back only if nothing has moved it since. Otherwise its commits get a branch of their own. */
async function restoreRef(root: string, ref: SavedRef, id: string): Promise<string> {
  const { name, commit, stashMessage } = ref
  if (isStash(ref)) {
    const stashes = [
      ...linesOf(await git(root, ["stash", "list", "--format=%H"])),
      autostashIn(gitFoldersOf(root).gitFolder),
    ]
    if (!stashes.includes(commit)) await git(root, ["stash", "store", `--message=${stashMessage}`, commit])
    return describeRef(ref)
  }
  const current = await commitOf(root, name)
  if (current === commit && !ref.tag) return describeRef(ref)
  if (isAsLeft(ref, current) && (await succeeds(moveBack(root, ref, current)))) return describeRef(ref)
  await git(root, ["update-ref", `refs/heads/${sideBranchOf(ref, id)}`, commit])
  return describeSideBranch(ref, id)
}

/** What `restoreRefs` would say, as far as that can be told without trying. */
export function foretellRefs(saved: SavedRepository, id: string): Promise<string[]> {
  return Promise.all(
    saved.refs.toReversed().map(async (ref) => {
      const current =
        isStash(ref) || !isThere(saved) ? undefined : await commitOf(saved.root, ref.name).catch(() => undefined)
      return isAsLeft(ref, current) ? describeRef(ref) : describeSideBranch(ref, id)
    }),
  )
}

/** Returns a line for each ref. */
export async function restoreRefs(saved: SavedRepository, saveFolder: string, id: string): Promise<string[]> {
  const root = isThere(saved) ? saved.root : saved.home
  if (!root || !exists(root)) throw new Error(GONE)
  // Elsewhere, HEAD is another checkout's.
  const refs = saved.refs.map((ref) =>
    root !== saved.root && ref.name === "HEAD" ? { ...ref, movedTo: undefined } : ref,
  )
  if (saved.pack) await git(root, ["unpack-objects", "-q"], { from: `${saveFolder}/${saved.pack}` })
  const lines: string[] = []
  // The oldest stash goes back first, so that the list keeps its order.
  for (const ref of refs.toReversed()) lines.push(await restoreRef(root, ref, id))
  return lines
}

export const indexInfoOf = (staged: SavedRepository["staged"]) =>
  staged.map((entry) => `${hasContent(entry) ? entry.mode : 0} ${entry.blob}\t${entry.path}\0`).join("")

export async function restoreStaged(saved: SavedRepository): Promise<void> {
  const { root, staged } = saved
  if (!staged.length) return
  if (!isThere(saved)) throw new Error(GONE)
  await git(root, ["update-index", "-z", "--index-info"], { input: indexInfoOf(staged) })
}
