// What git's own destructive commands would take.
import { repositoryRootOf } from "../../platform/repository-root.ts"
import {
  childOf,
  followLinks,
  type Invocation,
  placeOf,
  realDisk,
  resolveWord,
  surroundingsOf,
  whyProgramMayChange,
} from "../../policy/index.ts"
import { isKnown } from "../../shell/unknown.ts"
import { isWholeDisk } from "../checkpoint/coverage.ts"
import { commitsIn, runnerIn } from "../compare/history.ts"
import { statsOf } from "../disk.ts"
import { commitOf } from "../git/repository.ts"
import { git, linesOf } from "../git/run.ts"
import { isStash } from "../git/status.ts"
import { decodeName } from "../paths.ts"
import type { AtRisk } from "./at-risk.ts"
import { branchesNamedBy, type Discard, dropRefs, follows, mayUnignore, revertFiles, stashedFirst } from "./discard.ts"

const has = ({ flags }: Invocation, ...names: string[]) => names.some((name) => flags.has(name))

async function resetHard(discard: Discard): Promise<void> {
  const [target = "HEAD"] = discard.words
  await revertFiles(discard, [], { source: target })
  const checkedOut = branchesNamedBy(discard, "checkout", "switch")
  if (target !== "HEAD") await dropRefs(discard, checkedOut.length ? checkedOut : [discard.status.branch], target)
}

async function checkoutPaths(discard: Discard): Promise<void> {
  const { words, invocation, cwd } = discard
  const [first = "", ...rest] = words
  const namesSource =
    invocation.dashesAt === undefined ? Boolean(await commitOf(cwd, first).catch(() => {})) : invocation.dashesAt > 1
  // With one word that is both a branch and a file, git switches branch.
  if (namesSource && !rest.length && !has(invocation, "--force")) return
  await revertFiles(discard, namesSource ? rest : words, { source: namesSource ? first : undefined })
}

function restore(discard: Discard): Promise<void> {
  const { flags } = discard.invocation
  const source = flags.get("--source")?.at(-1) ?? (flags.has("--staged") ? "HEAD" : undefined)
  return revertFiles(discard, discard.words, { source, resetsIndex: flags.has("--staged") })
}

async function removeFiles(discard: Discard): Promise<void> {
  const { words, cwd, root, atRisk } = discard
  await revertFiles(discard, words, { source: "HEAD" })
  const folders = words.map((word) => resolveWord(word, cwd))
  await atRisk.addPaths(folders.filter((folder) => folder !== root && statsOf(`${folder}/.git`)))
}

const C_ESCAPES: Record<string, string> = { a: "\x07", b: "\b", t: "\t", n: "\n", v: "\v", f: "\f", r: "\r" }

/** Where git has no -z, it writes odd names as C strings. */
function unquote(text: string): string {
  const charOf = (_: string, code: string) =>
    code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (C_ESCAPES[code] ?? code)
  return text.startsWith('"')
    ? decodeName(Buffer.from(text.slice(1, -1).replace(/\\([0-7]{3}|.)/g, charOf), "latin1"))
    : text
}

async function clean(discard: Discard): Promise<void> {
  const { invocation, words, cwd, atRisk } = discard
  const { flags, argv } = invocation
  const scope = flags.has("-x") || (await mayUnignore(discard)) ? ["-x"] : flags.has("-X") ? ["-X"] : []
  const excludes = (flags.get("--exclude") ?? []).map((pattern) => `--exclude=${pattern}`)
  // Given twice, --force also takes nested repositories.
  const forces = argv.flatMap((word) => (/^--f/.test(word) ? "f" : /^-\w+$/.test(word) ? (word.match(/f/g) ?? []) : []))
  const switches = [...(forces.length > 1 ? ["-ff"] : []), ...(flags.has("-d") ? ["-d"] : []), ...scope, ...excludes]
  const options = { config: { "core.quotePath": "true" }, signal: atRisk.inspection.signal }
  const lines = linesOf(await git(cwd, ["clean", "--dry-run", ...switches, "--", ...words], options))
  const names = lines.flatMap((line) => /^Would remove (.*)$/s.exec(line)?.[1] ?? [])
  const isStashed = !scope.length && stashedFirst(discard).some((stash) => has(stash, "-u", "--include-untracked"))
  await atRisk.addPaths(
    names
      .map((name) => childOf(cwd, unquote(name).replace(/^\.\/|\/$/g, "")))
      .map((path) => (/\/(?:\.\.|$)/.test(path) ? resolveWord(path, cwd) : path)),
    isStashed,
  )
  if (follows(discard, "reset", "restore", "rm")) await revertFiles(discard, words, { source: "HEAD", onlyNew: true })
}

/** Whether all that the stash holds is in the files, as after `git stash apply`. */
async function isApplied({ root, earlier, atRisk }: Discard, stash: string): Promise<boolean> {
  if (earlier.some(whyProgramMayChange)) return false
  const parts = await commitsIn(runnerIn(root), [stash], [`${stash}^`])
  const missing = new Set(parts.flatMap(({ blobs }) => blobs))
  if (!missing.size) return false
  const { scanner, isExcluded } = atRisk.inspection
  await atRisk.scan({ paths: [root], isExcluded })
  await atRisk.pacer.each(scanner.state.filesAt(root), ([, { id }]) => missing.delete(id))
  return !missing.size
}

async function dropStashes(discard: Discard): Promise<void> {
  const {
    words: [verb, which = "0"],
    status,
    root,
    atRisk,
  } = discard
  const stashes = status.refs.filter(isStash)
  const index = /^(?:stash@\{)?(\d+)\}?$/.exec(which)?.[1]
  // An earlier part may stash what is uncommitted now, and renumber the rest.
  const isRenumbered = follows(discard, "stash")
  if (isRenumbered) await revertFiles(discard, [], { source: "HEAD" })
  const isAll = verb === "clear" || index === undefined || isRenumbered
  const dropped = isAll ? stashes : stashes.slice(Number(index), Number(index) + 1)
  atRisk.needsSave ||= dropped.length > 0
  if (dropped.length !== 1 || !(await isApplied(discard, dropped[0]?.commit ?? "")))
    await atRisk.addRefs(root, dropped, [])
}

async function resetBranch(discard: Discard): Promise<void> {
  const { words, invocation, status } = discard
  const created = (invocation.flags.get("-B") ?? invocation.flags.get("--force-create"))?.at(-1)
  const renames = has(invocation, "-M", "-C", "--move", "--copy")
  const [name, start = "HEAD"] = created ? [created, words[0]] : renames ? words.toReversed() : words
  const keepsItsName =
    renames && words.length === 1 && status.branch === `refs/heads/${name}` && !follows(discard, "checkout", "switch")
  if (!keepsItsName) await dropRefs(discard, [`refs/heads/${name}`], start)
}

async function removeWorktree(discard: Discard): Promise<void> {
  const {
    words: [, folder = ""],
    cwd,
    root,
    atRisk,
  } = discard
  const typed = followLinks(resolveWord(folder, cwd), realDisk)
  const lines = linesOf(await git(cwd, ["worktree", "list", "--porcelain"]))
  // The first is the main checkout. Git also takes the last part of a worktree's path.
  const worktrees = lines.flatMap((line) => /^worktree (.*)/.exec(line)?.[1] ?? []).slice(1)
  const named = worktrees.filter((known) => known === typed || known.endsWith(`/${folder}`) || folder === ":/")
  const place = placeOf(typed, surroundingsOf(root, root, realDisk).landmarks)
  // Git refuses to remove what is no worktree. Even so, a path outside the project is not passed unseen.
  if (!named.length && place !== "project" && place !== "temp" && !follows(discard, "worktree"))
    throw new Error(`${folder} is not a worktree`)
  await atRisk.addPaths(named)
}

const deleteRefs = (prefix: string) => (discard: Discard) =>
  dropRefs(
    discard,
    discard.words.flatMap((name) =>
      name === ":/"
        ? discard.status.refs.map((ref) => ref.name).filter((ref) => ref.startsWith(prefix))
        : prefix + name,
    ),
  )

/** By the id of the rule that matched. */
const DISCARDS: Record<string, (discard: Discard) => Promise<void>> = {
  "git.reset-hard": resetHard,
  "git.checkout-paths": checkoutPaths,
  "git.checkout-force": (discard) => revertFiles(discard, [], { source: discard.words[0] ?? "HEAD" }),
  "git.restore": restore,
  "git.rm-force": removeFiles,
  "git.clean": clean,
  "git.stash-drop": dropStashes,
  "git.branch-delete": deleteRefs("refs/heads/"),
  "git.tag-delete": deleteRefs("refs/tags/"),
  "git.rewrite-history": (discard) =>
    dropRefs(discard, [discard.words[0] === "HEAD" ? discard.status.branch : (discard.words[0] ?? "")]),
  "git.branch-reset": resetBranch,
  "git.worktree-remove": removeWorktree,
}

/** They change which files a git command takes, in ways that are not followed here. */
const SCOPE_FLAGS = ["--pathspec-from-file", "--config", "--config-env", "--literal-pathspecs", "--icase-pathspecs"]

/** `doomedRefs` are those that the line has deleted or moved so far. It throws if it cannot tell. */
export async function addDiscard(
  rule: string,
  invocation: Invocation,
  earlier: readonly Invocation[],
  doomedRefs: Set<string>,
  atRisk: AtRisk,
) {
  const { scanner } = atRisk.inspection
  const inspect = DISCARDS[rule]
  if (!inspect || invocation.cwd === undefined) throw new Error("the repository is not known")
  const cwd = followLinks(invocation.cwd, realDisk)
  const place = placeOf(cwd, surroundingsOf(scanner.root, scanner.root, realDisk).landmarks)
  const root = repositoryRootOf(cwd)
  const changesGit = earlier.filter((part) => part.program === "git" && whyProgramMayChange(part))
  if (root === undefined && (place === "temp" || rule === "git.branch-reset")) {
    // A repository that the command line makes for itself, unless it is a worktree, which shares the project's refs.
    if (changesGit.some(({ operands }) => operands[0] === "worktree")) throw new Error("the worktree is not there yet")
    return
  }
  if (!place.startsWith("project") && place !== "temp" && !(root && statsOf(`${root}/.git`)?.isFile())) {
    atRisk.unknownReason = "it is outside the project"
    if (root === undefined || isWholeDisk(root)) return
  }
  if (root === undefined || !statsOf(cwd)) throw new Error("there is no repository there yet")

  await atRisk.scan({ repositories: [root] })
  const { status, problem } = scanner.repositories.get(root) ?? {}
  if (!status) throw new Error(problem)
  atRisk.repositories.add(root)
  const hasUnknownScope = has(invocation, ...SCOPE_FLAGS)
  atRisk.isUpperBound ||= hasUnknownScope || !invocation.argv.every(isKnown)
  // `:/` is the whole repository.
  const words = invocation.operands.slice(1).map((word) => (isKnown(word) ? word : ":/"))
  await inspect({ invocation, words, cwd, root, status, earlier, changesGit, doomedRefs, atRisk, hasUnknownScope })
}
