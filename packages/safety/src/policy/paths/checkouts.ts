// Where a repository's folders are, as git's pointer files tell it.
import { realDisk } from "./disk.ts"
import { nameOf, parentOf, resolveWord } from "./spelling.ts"

function pointedTo(file: string): string | undefined {
  const path = realDisk.read(file)?.replace(/^gitdir: /, "")
  return path ? resolveWord(path.trimEnd(), parentOf(file)) : undefined
}

/** The folder that all of a repository's worktrees share. */
export function gitFolderOf(root: string): string {
  const own = pointedTo(`${root}/.git`) ?? `${root}/.git`
  return pointedTo(`${own}/commondir`) ?? own
}

/** The main checkout, if there is one, and the worktrees. `common` is from `gitFolderOf`. */
export function checkoutsOf(common: string): string[] {
  const records = realDisk.list(`${common}/worktrees`)
  const linked = records.flatMap((name) => pointedTo(`${common}/worktrees/${name}/gitdir`) ?? [])
  // A worktree that was deleted by hand stays listed, and its folder may be something else by now.
  const present = linked.filter((file) => realDisk.kindOf(file) === "file")
  return [...(nameOf(common) === ".git" ? [common] : []), ...present].map(parentOf)
}
