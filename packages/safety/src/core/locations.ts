import { existsSync, mkdirSync, realpathSync } from "node:fs"
import { homedir } from "node:os"
import { basename, dirname, join, resolve } from "node:path"

/** Part of the state folder's path, so that two versions never misread each other's files. */
const STATE_FORMAT = "v1"

export const homeFolder = () => process.env.HOME || homedir()
const xdg = (variable: string, fallback: string) => process.env[variable] || join(homeFolder(), fallback)

export const configFolder = () => join(xdg("XDG_CONFIG_HOME", ".config"), "SFFMC")
export const stateFolder = () => join(xdg("XDG_STATE_HOME", ".local/state"), "SFFMC", STATE_FORMAT)
export const hostConfigFolder = () => join(xdg("XDG_CONFIG_HOME", ".config"), "opencode")
export const hostDataFolder = () => join(xdg("XDG_DATA_HOME", ".local/share"), "opencode")
export const hostCacheFolder = () => join(xdg("XDG_CACHE_HOME", ".cache"), "opencode")
export const packageFolder = () => resolve(import.meta.dir, "../../../..")

export function digest(text: string): string {
  return new Bun.CryptoHasher("sha256").update(text).digest("hex")
}

export function projectStateFolder(projectRoot: string): string {
  return join(stateFolder(), "projects", `${basename(projectRoot).slice(0, 40)}-${digest(projectRoot).slice(0, 16)}`)
}

/** State is for the user's eyes only: make every folder with this, and every file with `PRIVATE_FILE`. */
export function makePrivateFolder(path: string): string {
  mkdirSync(path, { recursive: true, mode: 0o700 })
  return path
}

export const PRIVATE_FILE = { mode: 0o600 }

/** The nearest git working tree, or else the folder itself. A home folder kept in git is not every folder's project. */
export function findProjectRoot(directory: string): string {
  const start = existsSync(directory) ? realpathSync(directory) : resolve(directory)
  for (let folder = start; folder !== dirname(folder) && folder !== homeFolder(); folder = dirname(folder)) {
    if (existsSync(join(folder, ".git"))) return folder
  }
  return start
}
