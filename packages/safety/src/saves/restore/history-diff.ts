// The changes in a save's commits, stashes and staged contents. They are read beside the repository, which stays as it is.
import { mkdir, rm } from "node:fs/promises"
import { childOf, isSecret, parentOf } from "../../policy/index.ts"
import { gitFoldersOf, range } from "../git/repository.ts"
import { git } from "../git/run.ts"
import { hasContent, isStash } from "../git/status.ts"
import { ownedName } from "../store/projects.ts"
import type { SavedRepository, StoredSave } from "../store/saves.ts"
import { indexInfoOf, isThere } from "./refs.ts"

const SHOWN_COMMITS = 20
export const PLAIN_DIFF = ["--no-color", "--no-ext-diff", "--no-textconv"]
const PATCH = [...PLAIN_DIFF, "--patch", "--no-renames", "--src-prefix=a/", "--dst-prefix=b/"]

export const secretsNote = (name: string) => `${name} holds secrets, and is not shown.`

/** One text for each commit's title, and one for each file. */
function sectionsOf(patch: string, root: string): string[] {
  return patch.split(/\n+(?=diff --git |commit )/).flatMap((section) => {
    const name = /^diff --git .* "?b\/(.*?)"?$/m.exec(section)?.[1]
    return name && isSecret(childOf(root, name), undefined) ? secretsNote(name) : section || []
  })
}

/** There is none if the repository is gone, or the save holds all of it. */
export async function historyDiffsOf(saved: SavedRepository, save: StoredSave): Promise<string[]> {
  const { root, refs, staged, pack } = saved
  if (!pack || !isThere(saved)) return []
  const draft = `${parentOf(save.folder)}/${ownedName("draft")}`
  const env = {
    GIT_OBJECT_DIRECTORY: draft,
    GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(`${gitFoldersOf(root).commonFolder}/objects`),
    GIT_INDEX_FILE: `${draft}/index`,
  }
  const run = (args: string[], input?: string) => git(root, args, { env, input })
  try {
    await mkdir(draft)
    await git(root, ["unpack-objects", "-q"], { env, from: `${save.folder}/${pack}` })
    const log = ["log", ...PATCH, "--diff-merges=first-parent", "--format=commit %h %s", `--max-count=${SHOWN_COMMITS}`]
    const { stashes = [], others = [] } = Object.groupBy(refs, (ref) => (isStash(ref) ? "stashes" : "others"))
    const patches: string[] = []
    if (others.length)
      patches.push(
        await run(
          [...log, "--stdin", "--not", "--all"],
          range(
            others.map(({ commit }) => commit),
            [],
          ),
        ),
      )
    // A stash's third parent holds its untracked files.
    for (const { commit } of stashes)
      patches.push(await run([...log, "--root", "--no-walk=unsorted", "--ignore-missing", commit, `${commit}^3`]))
    if (staged.length) {
      await run(["update-index", "-z", "--index-info"], indexInfoOf(staged))
      const names = staged
        .filter(hasContent)
        .slice(0, SHOWN_COMMITS)
        .map(({ path }) => `:(literal)${path}`)
      if (names.length) patches.push(await run(["diff", ...PATCH, "--cached", "--", ...names]))
    }
    return patches.flatMap((patch) => sectionsOf(patch, root))
  } finally {
    await rm(draft, { recursive: true, force: true })
  }
}
