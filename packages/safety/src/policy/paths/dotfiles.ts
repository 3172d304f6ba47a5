// Which files under the home folder's dot-folders are only data, and which get run or grant access.
import type { FileEffect } from "../types.ts"
import { withinAnyHome } from "./classify.ts"
import { anyOf } from "./secrets.ts"
import { childOf, within } from "./spelling.ts"

/** Relative to the home folder, with `.config/NAME` and its like spelled `.NAME`. */
const RUNS_OR_GRANTS = anyOf(
  // Access, shells, editors and desktops: all that is in their folders is loaded.
  /^\.(?:ssh|gnupg|aws|kube|docker|azure|gcloud|pki|git|direnv|pip|uv|npm|yarn|pnpm|mise|containers)\//,
  /^\.(?:(?:ba|z|k|c|fi|xon)?sh|shell|oh-my-\w+|z(?:prezto|im|init)|z?func(?:tions)?|nushell|powershell|tmux|n?vim|emacs|doom)(?:\.d)?\//,
  /^\.(?:autostart[\w-]*|systemd|cron|plasma-workspace|i3|sway|hypr|hammerspoon|termux|microsoft)\//,
  // Folders whose files a tool runs or loads by itself.
  /(?:^|\/)(?:[^/]+\.d|(?:[^/]*[._-]|\.?git)?hooks?|plugins?|extensions?|tools?|s?bin|shims|auto(?:load|start|run)|startup|completions|site-packages)(?:\/|$)/,
  /\/(?:\w*init|autostart|startup|env|profile|activate|\.?\w*rc|(?:site|user)customize)(?:\.\w+)?$|\.(?:desktop|service|timer|plist|pth)$/,
  // Settings that are programs, and the languages that tools embed to be extended.
  /(?:(?:conf|config|settings)|^\.(?<tool>[\w-]+)\/\k<tool>)\.(?:py|rb|pl|hs|[cm]?[jt]s|(?:ba|z|fi)?sh)$|\.(?:lua|el|vim|scm|sbt|gradle)$/,
  // The settings of agents, editors and build tools can name commands to run, and rights.
  /^\.(?:claude|codex|gemini|cursor|pi|qwen|continue|goose|crush|cline|copilot|kiro|amp|factory)\/(?:[^/]+\/)?(?:config|settings|tasks|crush)\b[^/]*$/,
  /^\.(?:code|vscode[\w-]*|zed|helix|cargo|gradle|m2|bundle|pypoetry|composer|gh|hg|jj|go)\/(?:[^/]+\/)?(?:config|settings|tasks|languages)\b[^/]*$/,
  /\/[^/]*(?:mcp|hooks|permissions)[^/]*\.(?:jsonc?|toml|ya?ml)$|\.rules$/,
)

/** Where people keep what nothing makes again: mail, browser profiles, wallets, chats, histories and settings. */
const USERS_DATA = anyOf(
  /^\.(?:mozilla|thunderbird|google-chrome|chromium|brave\w*|signal|slack|code|bitcoin|electrum|ethereum|steam|wine|ollama|trash)\//,
  // All that a tool keeps, or many of its records. One named file in these may well be the agent's.
  /^\.[^/]+\/\*\*|\/(?:projects|sessions|profiles|saves|volumes|memory)(?:\/[^.]*$|\/.*\*|$)/,
  /\/wallets?(?:\/|$)|history|\.(?:db|sqlite3?)$|\/(?:CLAUDE|AGENTS|GEMINI)\.md$/,
  /^\.(?:backups?|old)$|^\.(?<tool>[\w-]+)\/\k<tool>\.\w+$/,
)

const LONGEST_PATH = 1024
const COPY = /(?:(?:[._-](?:bak|backup)|\.(?:orig|old|save|tmp))[\dT_:.-]*|~|^\.[^/]+\/backups?\/[^/]+)$/i
const DATA = /\.(?:txt|log|md|csv)$/i
/** Every file in these is read, whatever its name. */
const LOADS_ALL = /^\.ssh\/|(?:\.d|\/hooks?|\/s?bin)\//i

/** Under `.git`, all that git itself, LFS and git-annex keep. Other tools keep their state beside it. */
const GITS_OWN =
  /\/\.git(?:$|\/(?![a-z][\w.-]*\/|[a-z]+-[a-z-]+$)|\/(?:objects|refs|logs|modules|worktrees|reftable|lfs|annex|lost-found|git-|packed-|rebase-|rr-|sequencer|svn))/

/** The path from the home folder, if it is hidden there, with `.config/NAME` and its like spelled `.NAME`. */
function hiddenPathOf({ path, glob, class: kind }: FileEffect, home: string): string | undefined {
  if (path === undefined) return undefined
  if (kind !== "dotfile" && kind !== "outside" && !(kind === "secret" && COPY.test(path))) return undefined
  const whole = glob ? childOf(path, glob) : path
  const rest = (within(home, whole) ?? withinAnyHome(whole) ?? "").replace(
    /^(?:\.config|\.local\/(?:share|state)|AppData\/\w+)\//i,
    ".",
  )
  return rest.startsWith(".") && rest.length <= LONGEST_PATH ? rest : undefined
}

/**
 * Whether nothing runs the file, and it grants nothing: a theme or a note in a tool's own folder, or a backup copy.
 * A tool's folder itself and the folders right under it are not inert, and nor is a file such as `~/.toolrc`.
 */
export function isInert(effect: FileEffect, home: string): boolean {
  if (effect.class === "git") return !GITS_OWN.test(effect.path ?? "/.git")
  const rest = hiddenPathOf(effect, home)
  if (!rest) return false
  if (COPY.test(rest)) return !LOADS_ALL.test(rest)
  const depth = rest.split("/").length
  if (depth === 1) return DATA.test(rest)
  const mayBeFolder = effect.recursive && !/[^/]\.\w+$/.test(rest)
  return !(mayBeFolder && depth === 2) && !RUNS_OR_GRANTS.test(rest)
}

export const holdsUsersData = (effect: FileEffect, home: string) => USERS_DATA.test(hiddenPathOf(effect, home) ?? "")

/** Whether it deletes one tool's hidden folder, or in it, where that tool is none that runs files or grants access. */
export function deletesToolsFolder(effect: FileEffect, home: string): boolean {
  const rest =
    effect.operation === "delete" && (effect.recursive || effect.glob) ? hiddenPathOf(effect, home) : undefined
  return (
    rest !== undefined &&
    !/^\.(?:(?:config|local)\b|[^/]*[*?[]|\w*(?:rc|profile|shenv|login)$)/.test(rest) &&
    !RUNS_OR_GRANTS.test(`${rest}/`)
  )
}

const GIT_HOOK = /\/\.git\/hooks(?:\/[^/.]+)?$/i
const OWN_PROGRAM =
  /^(?:\.local\/)?bin(?:\/[^/]+)?$|^(?:\.local\/lib|Library)\/python.{1,30}\/site-packages\/(?:[^/]+\.pth|(?:site|user)customize\.py)$/i

/** An editor's plugins, among the data that tools keep in `~/.local/share`. */
const EDITOR_PLUGIN = /^\.local\/share\/n?vim\/.*\.(?:lua|vim)$/

/** Whether git, Python, the shell or an editor runs a file of this name, outside the agent's session and with no guard. */
export const getsRun = ({ path = "" }: FileEffect, home: string) =>
  GIT_HOOK.test(path) || [OWN_PROGRAM, EDITOR_PLUGIN].some((pattern) => pattern.test(within(home, path) ?? ""))
