// What an earlier part of the command line does to a repository, in the terms that matter to a later discard.
import { basename } from "node:path"
import { whyProgramMayChange } from "../../../../policy/read-only/index.ts"
import type { Invocation } from "../../../../policy/types.ts"
import { arrivesAt } from "./arrivals.ts"

export type Shift =
  | "stages" // untracked files become tracked
  | "unstages" // staged content is left in the working files alone
  | "reverts" // working files are set back, `.gitignore` among them
  | "moves" // files get other names
  | "stashes"
  | "unstashes" // a stash becomes working files, and is dropped
  | "commits"
  | "uncommits" // commits become working files
  | "checks-out" // another commit's files arrive
  | "edits-refs"
  | "prunes" // remote branches go
  | "unignores"

const IGNORE_FILE = /^(?:\.gitignore|exclude)$/
const SHIFTS_NOTHING = new Set(["clean", "tag", "config", "init", "clone", "worktree", "submodule", "apply", "mv"])

function ofStash(verb = "push"): Shift[] {
  if (verb === "pop" || verb === "branch") return ["unstashes"]
  return verb === "apply" ? [] : verb === "drop" || verb === "clear" ? ["stashes"] : ["stashes", "reverts"]
}

function ofReset({ operands: [, target = "HEAD", ...paths], flags, dashesAt }: Invocation): Shift[] {
  const staysPut = target === "HEAD" || target === "." || dashesAt !== undefined || paths.length > 0
  if (flags.has("--hard")) return staysPut ? ["reverts"] : ["checks-out", "commits"]
  return staysPut ? ["unstages"] : ["uncommits"]
}

function ofGit(invocation: Invocation): Shift[] {
  const { flags, operands } = invocation
  const [command = "", second] = operands
  const prunes = flags.has("--prune") || flags.has("-p") || flags.has("--delete") || second === "prune"
  switch (command) {
    case "add":
      return flags.has("--force") ? ["stages", "unignores"] : ["stages"]
    case "stash":
      return ofStash(second)
    case "reset":
      return ofReset(invocation)
    case "restore":
    case "rm":
      return flags.has("--staged") || flags.has("--cached") ? ["unstages", "reverts"] : ["reverts"]
    case "checkout":
    case "switch":
      return flags.has("--paths") ? ["reverts"] : second ? ["checks-out"] : ["commits"]
    case "commit":
      return ["commits"]
    case "branch":
      return flags.has("-D") || flags.has("--delete") ? [] : ["edits-refs"]
    case "fetch":
    case "push":
    case "remote":
      return prunes ? ["prunes"] : []
    case "pull":
      return prunes ? ["checks-out", "prunes"] : ["checks-out"]
    default:
      return SHIFTS_NOTHING.has(command) ? [] : ["checks-out", "commits"]
  }
}

export function shiftsOf(invocation: Invocation, root: string): Shift[] {
  const { program, effects, operands } = invocation
  const changesGit = program === "git" && whyProgramMayChange(invocation) !== undefined
  const shifts = changesGit ? ofGit(invocation) : []
  const changed = effects.filter(({ operation }) => operation !== "read" && operation !== "append")
  const names = [...changed.map(({ path = "" }) => path), ...(shifts.includes("reverts") ? operands : [])]
  if (names.some((name) => IGNORE_FILE.test(basename(name)))) shifts.push("unignores")
  if (arrivesAt(root, invocation)) shifts.push("moves")
  return shifts
}
