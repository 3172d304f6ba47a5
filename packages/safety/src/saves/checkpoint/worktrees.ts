// Other agents may be at work in the repository's checkouts outside the project, so a call is followed only into those
// that it may be after.
import { type AnalysedCall, isInside, nameOf, parentOf, whyProgramMayChange } from "../../policy/index.ts"
import { exists, namesIn } from "../disk.ts"
import { gitFoldersOf, pathIn } from "../git/repository.ts"

async function checkoutsBeside(root: string): Promise<string[]> {
  if (!exists(`${root}/.git`)) return []
  const { commonFolder } = gitFoldersOf(root)
  const records = (await namesIn(`${commonFolder}/worktrees`)).map((name) => `${commonFolder}/worktrees/${name}`)
  const entries = records.flatMap((record) => (exists(`${record}/gitdir`) ? pathIn(`${record}/gitdir`, record) : []))
  return [commonFolder, ...entries]
    .flatMap((entry) => (nameOf(entry) === ".git" ? parentOf(entry) : []))
    .filter((folder) => !isInside(root, folder) && !isInside(folder, root))
}

const mentions = (text: string, path: string) =>
  text
    .split(path)
    .slice(1)
    .some((rest) => !/^[\w.-]/.test(rest))

/** `named` are the paths outside the project that its programs are given. */
export async function worktreesInReach({ invocations, scripts }: AnalysedCall, named: readonly string[], root: string) {
  const checkouts = await checkoutsBeside(root).catch(() => []) // the scan says why git cannot be read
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
