import { spawn } from "node:child_process"
import { once } from "node:events"
import { createReadStream, createWriteStream } from "node:fs"
import { buffer } from "node:stream/consumers"
import { pipeline } from "node:stream/promises"
import { codeOf } from "../../platform/text.ts"
import { isOlder } from "../../platform/version.ts"
import { exists } from "../disk.ts"
import { decodeName, onDisk } from "../paths.ts"

/** Older ones ignore the settings that keep a repository's own programs from being started. */
const OLDEST_GIT = "2.31"

export interface GitOptions {
  input?: string
  /** Files in place of standard input and output. */
  from?: string
  into?: string
  /** Outranks every config file. */
  config?: Record<string, string>
  env?: Record<string, string>
  signal?: AbortSignal
  /** An exit code that only means "none". */
  noneOn?: number
}

export const GONE = "the repository is gone"

/** Git for Windows understands this spelling too, and rejects the system's own. */
export const NO_FILE = "/dev/null"

/** A repository's config can name programs for git to start. */
const NO_HELPERS = {
  "core.fsmonitor": "",
  "core.hooksPath": NO_FILE,
  "log.showSignature": "false",
  "protocol.allow": "never",
  "gc.auto": "0",
}

function environment({ config, env }: GitOptions): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("GIT_"))
  const settings = Object.entries({ ...NO_HELPERS, ...config })
  const numbered = settings.flatMap(([key, value], index) => [
    [`GIT_CONFIG_KEY_${index}`, key],
    [`GIT_CONFIG_VALUE_${index}`, value],
  ])
  return {
    ...Object.fromEntries([...inherited, ...numbered]),
    GIT_CONFIG_COUNT: String(settings.length),
    GIT_OPTIONAL_LOCKS: "0",
    GIT_NO_LAZY_FETCH: "1",
    LC_ALL: "C",
    ...env,
  }
}

async function start(cwd: string, args: readonly string[], options: GitOptions): Promise<Buffer> {
  const { input = "", from, into, signal, noneOn } = options
  const child = spawn("git", args, { cwd, env: environment(options), signal, windowsHide: true })
  child.stdin.on("error", () => {}) // git may end before it has read all
  if (from) createReadStream(from).pipe(child.stdin)
  else child.stdin.end(onDisk(input))
  const [output, errors, [code]] = await Promise.all([
    into ? pipeline(child.stdout, createWriteStream(into)) : buffer(child.stdout),
    buffer(child.stderr),
    once(child, "close"),
  ])
  if (code === 0 || code === noneOn) return output ?? Buffer.alloc(0)
  throw new Error(
    String(errors)
      .split("\n")[0]
      ?.replace(/^(fatal|error): /, "") || `git ${args[0]} failed`,
  )
}

let checked: { path?: string; problem: Promise<string | undefined> } | undefined

/** Why git cannot be used, if it cannot. */
export function gitProblem(): Promise<string | undefined> {
  const needed = `git ${OLDEST_GIT} or newer is needed`
  const judge = (output: Buffer) => {
    const version = /\d+\.\d+\.\d+/.exec(String(output))?.[0] ?? "0"
    return isOlder(version, OLDEST_GIT) ? `${needed}, and this is ${version}` : undefined
  }
  const path = process.env.PATH
  if (!checked || checked.path !== path)
    checked = { path, problem: start("/", ["--version"], {}).then(judge, () => `${needed}, and none is on the PATH`) }
  return checked.problem
}

/** Returns standard output, and throws git's own message if it fails. */
export async function gitBytes(cwd: string, args: readonly string[], options: GitOptions = {}): Promise<Buffer> {
  const problem = await gitProblem()
  if (problem) throw new Error(problem)
  return start(cwd, args, options).catch((error) => {
    throw codeOf(error) === "ENOENT" && !exists(cwd) ? new Error(GONE) : error
  })
}

export const git = async (cwd: string, args: readonly string[], options?: GitOptions) =>
  String(await gitBytes(cwd, args, options)).trimEnd()

/** Whether git gave an answer, if only an empty one. */
export const succeeds = async (attempt: Promise<string | undefined>) => (await attempt.catch(() => {})) !== undefined

export const linesOf = (output: string) => output.split("\n").filter(Boolean)

/** The records of output made with `-z`. */
export function* recordsOf(output: Buffer): Generator<string> {
  for (let start = 0, end = output.indexOf(0); end >= 0; start = end + 1, end = output.indexOf(0, start))
    yield decodeName(output.subarray(start, end))
}
