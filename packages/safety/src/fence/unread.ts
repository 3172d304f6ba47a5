// Which commands get the fence. The policy tells from the words alone; for git, the repository tells more.
import { join } from "node:path"
import { findProjectRoot, homeFolder, xdgFolder } from "../platform/locations.ts"
import { type AnalysedCall, gitFolderOf, type Invocation, isUnread, realDisk, whyUntrusted } from "../policy/index.ts"

/** Hooks are the only code that these run. */
const RUNS_ONLY_HOOKS = new Set(["commit", "push", "pull", "merge", "checkout", "switch", "cherry-pick", "revert"])
const STEERING_FLAG = /^--(?:config|exec|receive-pack|upload-pack|git-dir|work-tree|strategy|recurse)/
const MAY_SET_HOOKS = /hookspath|\[ *(?:include|hook)/i

/** Outside the fence it can store a password, and work in another repository. */
function isGitWithoutHooks(invocation: Invocation): boolean {
  const { program, operands, flags, cwd } = invocation
  if (program !== "git" || !cwd || !RUNS_ONLY_HOOKS.has(operands[0] ?? "") || whyUntrusted(invocation)) return false
  if ([...flags.keys()].some((flag) => STEERING_FLAG.test(flag))) return false
  const folder = gitFolderOf(findProjectRoot(cwd))
  const users = [join(homeFolder(), ".gitconfig"), join(xdgFolder("XDG_CONFIG_HOME", ".config"), "git/config")]
  const configs = [join(folder, "config"), ...users, "/etc/gitconfig"]
  if (configs.some((file) => MAY_SET_HOOKS.test(realDisk.read(file) ?? ""))) return false
  return realDisk.list(join(folder, "hooks")).every((name) => name.endsWith(".sample"))
}

export const isToBeFenced = (invocation: Invocation) => isUnread(invocation) && !isGitWithoutHooks(invocation)

export function needsFence({ complete, invocations }: AnalysedCall): boolean {
  if (!complete) return true
  const unread = invocations.filter(isUnread)
  if (!unread.length) return false
  if (!unread.every(isGitWithoutHooks)) return true
  // The line may put a hook in place first.
  return invocations.some(({ argv, effects }) =>
    [...argv, ...effects.map(({ word }) => word)].some((word) => /hooks/i.test(word)),
  )
}
