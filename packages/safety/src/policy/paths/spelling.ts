// Paths are spelled one way on every system: forward slashes, and `C:/…` or `//server/share/…` for Windows.
import { posix } from "node:path"
import { UNKNOWN } from "../../shell/unknown.ts"

const WINDOWS_START = /^(?:[a-z]:(?:[\\/]|$)|\\)/i
const UNTIDY = /\/\.{0,2}(?:\/|$)/
const SHARE = /^\/\/[^/]+\/[^/]+/

/** `//etc/x` is a doubled slash, as `"$EMPTY/"/etc` gives, and not a server's share. */
const UNIX_TOP = /^\/\/(?:etc|usr|var|bin|lib|opt|tmp|dev|home|root|boot|Users)\//

const withoutLastSlash = (path: string) => (path.length > 1 && path.endsWith("/") ? path.slice(0, -1) : path)

function tidy(path: string): string {
  if (!UNTIDY.test(path)) return path
  const start = /^[A-Z]:/.exec(path)?.[0] ?? (UNIX_TOP.test(path) ? "" : (SHARE.exec(path)?.[0] ?? ""))
  const rest = path.slice(start.length) || "/"
  // `..` must not cancel an unknown stretch, which may be any number of folders.
  if (path.includes(UNKNOWN) && rest.includes("/..")) return UNKNOWN
  return withoutLastSlash(start + posix.normalize(rest))
}

function fromWindows(word: string): string {
  const path = word.replace(/^\\\\[?.]\\(?=[a-z]:)/i, "").replaceAll("\\", "/")
  return path[1] === ":" ? path.charAt(0).toUpperCase() + path.slice(1) : path
}

/** The absolute form of a word, without looking at the disk. It starts with `UNKNOWN` if its start is not known. */
export function resolveWord(word: string, cwd: string): string {
  if (WINDOWS_START.test(word)) return tidy(fromWindows(word))
  if (word.startsWith("/") || word.startsWith(UNKNOWN)) return tidy(word)
  return tidy(childOf(cwd, cwd[1] === ":" ? word.replaceAll("\\", "/") : word))
}

export const withHome = (word: string, home: string) => word.replace(/^~(?=$|[\\/])/, () => home)

export const childOf = (folder: string, name: string) => (folder === "/" ? `/${name}` : `${folder}/${name}`)
export const nameOf = (path: string) => path.slice(path.lastIndexOf("/") + 1)
export const parentOf = (path: string) => path.slice(0, Math.max(0, path.lastIndexOf("/"))) || "/"

/** The rest of `path` after `folder`: empty for the folder itself, and nothing if it is not inside. */
export function within(folder: string, path: string): string | undefined {
  const starts = folder[1] === ":" ? path.toLowerCase().startsWith(folder.toLowerCase()) : path.startsWith(folder)
  if (!starts) return undefined
  if (folder === "/" || path.length === folder.length) return path.slice(folder.length)
  return path[folder.length] === "/" ? path.slice(folder.length + 1) : undefined
}

const DRIVE = /^(?:[A-Z]:|\/(?:mnt\/|cygdrive\/)?[a-z]|\/\/[^/]+\/[^/]+)(?:\/|$)/

/** The part after the drive or share, for a path on Windows as it or WSL, Cygwin or Git Bash spells it. */
export function withinDrive(path: string): string | undefined {
  const drive = DRIVE.exec(path)?.[0]
  return drive === undefined ? undefined : path.slice(drive.length)
}
