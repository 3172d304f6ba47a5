// Tells what tools make, and can make again, from work. A name alone decides only where no person would use it.
import { isSecret, nameOf } from "../policy/index.ts"
import { exists, headOf, statsOf } from "./disk.ts"

/**
 * `minor` is most likely a tool's: it is saved, but nobody is asked or told.
 * `built` is a tool's for all that can be told: it is saved, but not even listed. `git` is a repository's own file.
 */
export type Worth = "work" | "minor" | "built" | "git"

/**
 * What a folder is for. In a `tool` folder only tracked files count. A `build` folder may hold work among its output,
 * an `environment` beside it, and a `scratch` folder is as often a person's as a tool's.
 */
export type Purpose = "plain" | "scratch" | "build" | "environment" | "tool" | "git"

const TOOL_CACHE =
  /^(?:__pycache__|CMakeFiles|.*\.egg-info|\.(?:eggs|tox|nox|hypothesis|(?:mypy|pytest|ruff)_cache|(?:parcel|sass|swc)-cache|turbo|nyc_output|dart_tool|stack-work|pnpm-store|zig-cache))$/
const INSTALLED = /^(?:node_modules|bower_components|site-packages|__pypackages__)$/
/** What tools keep for themselves among installed packages and build output. */
const TOOL_RECORD =
  /^(?:\.(?:bin|cache|vite(?:-temp)?|package-lock\.json|modules\.yaml|(?:pnpm|yarn)-.+|rustc_info\.json|cargo-.*lock)|CACHEDIR\.TAG|pyvenv\.cfg|incremental|.*\.(?:dist-info|d))$|[0-9a-f]{16}/
const TOOL_PATH = /\/(?:\.terraform\/(?:providers|modules|plugins)|\.yarn\/(?:cache|unplugged)|vendor\/bundle)$/
const TOOL_FILE =
  /\.(?:py[co]|o|class|tsbuildinfo|gc(?:da|no))$|^(?:\.DS_Store|Thumbs\.db|\.coverage|\.eslintcache|CMakeCache\.txt)$/
const ENVIRONMENT_FOLDER = /^(?:bin|Scripts|[Ll]ib(?:64)?|[Ii]nclude|share|etc|man)$/
const ENVIRONMENT_FILE = /^(?:pyvenv\.cfg|lib64|\.gitignore|\.lock|CACHEDIR\.TAG)$/

const BUILD_FOLDER =
  /^(?:[_.]?build(?:[-_.].+)?|dist(?:[-_].+)?|target|coverage|_site|obj|cmake-build-.+|test-results|htmlcov|DerivedData|Pods|zig-out|elm-stuff|storybook-static|playwright-report|\.(?:cache|\w+[-_]cache|venv|terraform|output|astro|expo|next|nuxt|svelte-kit|angular|docusaurus|vite|gradle))$/i
/** These hold sources, unless git ignores them. */
const COMPILED_FOLDER = /^(?:lib|es|esm|cjs|umd)$/
const SCRATCH_FOLDER = /^(?:out|bin|gen|generated|vendor|deps|cache|logs?|\.?te?mp)$/i
/** Builds put their output beside one of these. */
const MANIFEST =
  /^(?:\.git|package\.json|deno\.jsonc?|Cargo\.toml|pom\.xml|build\.(?:gradle(?:\.kts)?|sbt|zig)|pyproject\.toml|setup\.py|go\.mod|(?:GNU)?[Mm]akefile|CMakeLists\.txt|meson\.build|mix\.exs|Gemfile|Podfile|composer\.json|pubspec\.yaml|Package\.swift|.*\.(?:\w\wproj|tf))$/

const BUILT_FILE =
  /\.(?:[cm]?js|d\.[cm]?ts|css|map|html|wasm|woff2?|[to]tf|a|so|dylib|dll|exe|lib|obj|d|pdb|rlib|rmeta|[jw]ar|whl|beam|pack|rsc|lcov)$|^(?:lcov\.info|coverage-final\.json|clover\.xml)$|[0-9a-f]{16}/
const SCRATCH_FILE =
  /\.(?:log|tmp|temp|pid|orig|rej|sw[op]|prof|(?:[cm]?js|css|ts)\.map)$|^(?:(?:nohup|cover(?:age)?)\.out|(?:coverage|junit[\w-]*|test-results)\.xml|lcov\.info)$/
const DATABASE = /\.(?:sqlite3?|db3?|duckdb|rdb|mdb|tfstate(?:\.backup)?)(?:-wal|-journal)?$/i
const DOCUMENT = /\.(?:md|[ct]sv|jsonl|parquet|ipynb|xlsx?|docx?|pptx?|od[st]|psd|fig|blend)$/i

const isToolFolderName = (name: string) => INSTALLED.test(name) || TOOL_CACHE.test(name)
export const isToolName = (name: string) => isToolFolderName(name) || TOOL_FILE.test(name)
/** For a name within a tool's folder, where all else may have been patched by hand. */
export const isNeverEdited = (name: string) => TOOL_CACHE.test(name) || TOOL_FILE.test(name) || TOOL_RECORD.test(name)

export interface FolderFacts {
  path: string
  /** The purpose of the folder that it is in. */
  outer: Purpose
  has(name: string): boolean
  siblings(): readonly string[]
  isTopLevel: boolean
  holdsTrackedFiles: boolean
  isIgnored(): Promise<boolean> | undefined
}

/** What can be told without looking into the folder. */
export function isToolFolder(path: string, outer: Purpose): boolean {
  const name = nameOf(path)
  if (outer === "git") return false
  if (outer === "environment" && ENVIRONMENT_FOLDER.test(name)) return true
  return outer === "tool" || isToolFolderName(name) || TOOL_PATH.test(path)
}

export async function purposeOf({
  path,
  outer,
  has,
  siblings,
  isTopLevel,
  holdsTrackedFiles,
  isIgnored,
}: FolderFacts): Promise<Purpose> {
  const name = nameOf(path)
  if (outer === "git") return "git"
  if (isToolFolder(path, outer)) return "tool"
  if (has("pyvenv.cfg")) return "environment"
  if (has("CACHEDIR.TAG")) return "tool"
  if (holdsTrackedFiles || has(".git")) return "plain"
  if (outer === "build" || outer === "scratch") return outer
  const isBuild = BUILD_FOLDER.test(name) || (COMPILED_FOLDER.test(name) && (await isIgnored()))
  const purpose = isBuild ? "build" : SCRATCH_FOLDER.test(name) ? "scratch" : undefined
  return purpose && (isTopLevel || siblings().some((sibling) => MANIFEST.test(sibling))) ? purpose : "plain"
}

const isIrreplaceable = (path: string) => DATABASE.test(path) || isSecret(path, undefined)

/** SQLite rebuilds it from the write-ahead log, and an old one does harm. */
export const isSharedMemory = (path: string) =>
  path.endsWith("-shm") && (DATABASE.test(path.slice(0, -4)) || exists(path.slice(0, -4)))

/** ELF and Mach-O. */
const PROGRAM_START = /^(?:7f454c46|cffaedfe|cafebabe)$/

/** What a compiler leaves beside the sources. */
export function isCompiled(path: string): boolean {
  const [, stem = path, ending = ""] = /^(.*?)((?:\.d)?\.\w+)?$/s.exec(path) ?? []
  if (/^\.(?:so|a|dylib|dll|exe)$/.test(ending)) return true
  if (ending === ".d") return exists(`${stem}.o`)
  if (/^\.(?:[cm]?js|css)$/.test(ending)) return exists(`${path}.map`)
  if (ending === ".d.ts") return exists(`${stem}.js.map`)
  if (ending && ending !== ".out") return false
  try {
    const stats = statsOf(path)
    return stats?.isFile() === true && (stats.mode & 0o100) > 0 && PROGRAM_START.test(headOf(path, 4).toString("hex"))
  } catch {
    return false // it is reported when it is read
  }
}

/** For a file that git does not track, in a folder with this purpose. Nothing is returned if a tool made it. */
export function worthOf(
  path: string,
  { purpose, isIgnored }: { purpose: Purpose; isIgnored?: boolean },
): Worth | undefined {
  const name = nameOf(path)
  if (purpose === "git") return name.endsWith(".lock") ? undefined : "git"
  if (purpose === "tool" || TOOL_FILE.test(name) || isSharedMemory(path)) return undefined
  if (purpose === "environment" && ENVIRONMENT_FILE.test(name)) return undefined
  if (purpose === "build" && isIrreplaceable(path)) return "work"
  if (purpose === "build") return isIgnored && BUILT_FILE.test(name) ? undefined : "minor"
  if (purpose === "scratch") return isIrreplaceable(path) || DOCUMENT.test(name) ? "work" : "minor"
  return SCRATCH_FILE.test(name) || isCompiled(path) ? "minor" : "work"
}

/** Package managers rewrite these from the manifest. */
export const isLockFile = (path: string) => /(?:\.lockb?|-lock\.(?:json|yaml)|\/go\.sum)$/.test(path)

export const isDatabase = (path: string) => DATABASE.test(path)

/** Lower is more precious. */
export function rankOf(path: string, worth?: Worth): number {
  if (worth && worth !== "work") return 5
  if (DATABASE.test(path)) return /-(?:wal|journal)$/.test(path) ? 3 : 0
  if (isSecret(path, undefined)) return 1
  return /scratch|te?mp|debug|\.bak$|\.old$|~$/i.test(nameOf(path)) ? 4 : DOCUMENT.test(path) ? 2 : 3
}
