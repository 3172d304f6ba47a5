// Other agents may be at work in the repository's checkouts outside the project, so a call is followed only into those
// that it may be after.
import {
  type AnalysedCall,
  checkoutsOf,
  followLinks,
  gitFolderOf,
  isInside,
  nameOf,
  realDisk,
  whyProgramMayChange,
} from "../../policy/index.ts"

const checkoutsBeside = (root: string) =>
  checkoutsOf(gitFolderOf(root))
    .map((folder) => followLinks(folder, realDisk))
    .filter((folder) => !isInside(root, folder) && !isInside(folder, root))

const mentions = (text: string, path: string) =>
  text
    .split(path)
    .slice(1)
    .some((rest) => !/^[\w.-]/.test(rest))

/** `named` are the paths outside the project that its programs are given. */
export function worktreesInReach({ invocations, scripts }: AnalysedCall, named: readonly string[], root: string) {
  const checkouts = checkoutsBeside(root)
  if (!checkouts.length) return checkouts
  const changing = invocations.filter((one) => one.place === "local" && whyProgramMayChange(one))
  const paths = [...named, ...changing.flatMap(({ cwd }) => cwd ?? [])]
  const text = [...(scripts?.values() ?? [])].join("\n")
  return checkouts.filter(
    (folder) =>
      paths.some((path) => isInside(folder, path)) ||
      [folder, `../${nameOf(folder)}`, "worktree list"].some((clue) => mentions(text, clue)),
  )
}
