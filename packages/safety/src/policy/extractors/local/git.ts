import { isKnown, UNKNOWN } from "../../../shell/unknown.ts"
import type { Emitter } from "../../analysis/emitter.ts"
import type { LocalExtractor } from "../../analysis/look-into.ts"
import { isInside, nameOf } from "../../paths/spelling.ts"
import type { Invocation } from "../../types.ts"
import { notePathspecs } from "./git-paths.ts"

/** A setting that the command line itself gives, with a flag or in the environment. */
function settingOf(name: string, { flags, env }: Invocation): string | undefined {
  if (!env.size && !flags.has("--config")) return undefined
  const key = name.toLowerCase()
  const valueIn = (pairs: readonly string[] | undefined) =>
    pairs?.findLast((pair) => pair.toLowerCase().startsWith(`${key}=`))?.slice(key.length + 1)
  const quotedPairs = env.get("GIT_CONFIG_PARAMETERS")?.replaceAll("'='", "=").split("'")
  const numbered = env
    .keys()
    .find((variable) => /^GIT_CONFIG_KEY_/.test(variable) && env.get(variable)?.toLowerCase() === key)
  const variable = valueIn(flags.get("--config-env")) ?? numbered?.replace("KEY", "VALUE")
  return valueIn(flags.get("--config")) ?? (variable && env.get(variable)) ?? valueIn(quotedPairs)
}

function runAlias(alias: string, args: readonly string[], emit: Emitter): void {
  if (alias.startsWith("!")) emit.shell(`${alias.slice(1)} "$@"`, { parameters: ["git", ...args] })
  else emit.shell(`git ${alias} "$@"`, { parameters: ["git", ...args] })
}

/** Whether `git checkout` is given files, and not just a branch. */
function checksOutPaths({ operands, dashesAt, flags }: Invocation, emit: Emitter): boolean {
  if (flags.has("--pathspec-from-file") || flags.has("--patch")) return true
  if (dashesAt !== undefined) return dashesAt < operands.length
  const [, first, second] = operands
  if (first === undefined || flags.has("-b") || flags.has("-B") || flags.has("--orphan")) return false
  if (second !== undefined || /^[.:/]|[*?]|\/$/.test(first)) return true
  return emit.disk && isKnown(emit.cwd) ? emit.disk.kindOf(emit.resolve(first)) !== undefined : /\.[a-z]+$/i.test(first)
}

const SHOWS_FILES = new Set(["show", "diff", "blame", "cat-file", "add", "grep"])
const SHOWS_ONLY_NAMES = ["--stat", "--name-only", "--name-status", "--quiet", "--dry-run", "-l"]

function addReads({ operands: [command, ...words], flags }: Invocation, emit: Emitter): void {
  const shows = SHOWS_FILES.has(command ?? "") || (command === "log" && flags.has("-p"))
  if (!shows || SHOWS_ONLY_NAMES.some((flag) => flags.has(flag))) return
  for (const word of words.slice(Number(command === "grep"))) {
    if (!/^:[!^(]/.test(word)) emit.file("read", word.slice(word.indexOf(":") + 1))
  }
}

/** Git's own rules cover what these commands do to other files. */
function addGuardEdits({ operands: [command = "", ...words], flags }: Invocation, emit: Emitter): void {
  if (!["rm", "checkout", "restore"].includes(command) || flags.has("--cached") || flags.has("--staged")) return
  const guarded = [".sffmc", ...(emit.analysis.surroundings.landmarks.host?.configNames ?? [])]
  for (const word of words) if (guarded.some((name) => word.includes(name))) emit.file("edit", word)
}

function newFolderOf([command, first, second]: readonly string[]): string | undefined {
  if (command === "clone") return second ?? nameOf(first ?? "").replace(/\.git$/, "")
  return command === "init" ? first : command === "worktree" && first === "add" ? second : undefined
}

export const git: LocalExtractor = (invocation, emit) => {
  const { argv, operands, flags, env } = invocation
  const [command = ""] = operands
  for (const folder of flags.get("--chdir") ?? []) emit.enter(folder)
  const workTree = flags.get("--work-tree")?.at(-1) ?? env.get("GIT_WORK_TREE")
  if (workTree && !isInside(emit.resolve(workTree), emit.cwd)) emit.enter(workTree)
  if (command === "checkout" && checksOutPaths(invocation, emit)) emit.addFact("names-files")
  if (command === "mv") emit.argv(["mv", flags.has("--force") ? "-f" : "-n", "--", ...operands.slice(1)])
  notePathspecs(invocation, emit)
  // The folder no longer tells which repository is meant.
  if (workTree !== undefined || flags.has("--git-dir") || env.has("GIT_DIR")) emit.enter(UNKNOWN)
  const ssh = env.get("GIT_SSH_COMMAND") ?? settingOf("core.sshCommand", invocation)
  if (ssh) emit.shell(ssh)
  const alias = settingOf(`alias.${command}`, invocation)
  if (alias) runAlias(alias, argv.slice(argv.indexOf(command) + 1), emit)
  if (command === "rev-parse" && flags.has("--show-toplevel")) emit.output = emit.topLevel
  if (command === "submodule" && operands[1] === "foreach") emit.enter(UNKNOWN)
  const folder = newFolderOf(operands)
  if (folder) emit.analysis.changes.noteFolder(emit.resolve(folder))
  addReads(invocation, emit)
  addGuardEdits(invocation, emit)
}
