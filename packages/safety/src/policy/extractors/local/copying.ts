// cp, mv, install, ln, rsync and scp: sources, then a destination that may be a folder.
import { isKnown } from "../../../shell/unknown.ts"
import { hasWildcard, mayMatch } from "../../../shell/wildcard.ts"
import type { Emitter } from "../../analysis/emitter.ts"
import type { LocalExtractor } from "../../analysis/look-into.ts"
import { isSecret } from "../../paths/secrets.ts"
import { childOf, isWindowsPath, nameOf, parentOf, resolveWord, within } from "../../paths/spelling.ts"
import type { Invocation } from "../../types.ts"

const MOST_LISTED = 500

/** The path in `host:path`, `$HOST:path` or `[::1]:path`. On Windows, one letter is a drive. */
function remotePathOf(word: string, { program, cwd = "" }: Invocation): string | undefined {
  if ((program !== "scp" && program !== "rsync") || (isWindowsPath(cwd) && /^[a-z]:/i.test(word))) return undefined
  return /^(?:[^/:[]*\[[^/\]]*\]|[^/:]+):+(.*)/s.exec(word)?.[1]
}

/** The names that a source would have inside a folder. */
function namesOf(source: string, { program }: Invocation, emit: Emitter): string[] {
  const isContents = /(?:^|\/)\.$/.test(source) || (program === "rsync" && source.endsWith("/"))
  const path = emit.resolve(isContents ? `${source}/*` : source)
  const name = nameOf(path)
  if (!hasWildcard(name)) return [name]
  const names = hasWildcard(parentOf(path)) ? [] : (emit.disk?.list(parentOf(path)) ?? [])
  const matching = names.filter((entry) => mayMatch(name, entry) && (isContents || name[0] === "." || entry[0] !== "."))
  return matching.length > MOST_LISTED ? [name] : matching
}

/** `cp .env .env.bak` leaves the secret as guarded as it was. */
function staysSecret(source: string, destination: string, emit: Emitter): boolean {
  const [from, to] = [emit.resolve(source), emit.resolve(destination)]
  return parentOf(from) === parentOf(to) && isSecret(to, within(emit.analysis.surroundings.landmarks.home, to))
}

function addSource(source: string, destination: string, invocation: Invocation, emit: Emitter): void {
  const { program, flags } = invocation
  const remote = remotePathOf(source, invocation)
  if (remote !== undefined) emit.remoteFile("read", remote)
  else if (program === "mv" || flags.has("--remove-source-files")) {
    emit.file(destination === "/dev/null" ? "delete" : "move", source, { recursive: true })
  } else if (program !== "ln" && !staysSecret(source, destination, emit)) {
    emit.file("read", source, { recursive: flags.has("--recursive") })
  }
}

function addAliases(from: string, targets: readonly string[], { program }: Invocation, emit: Emitter): void {
  const { changes } = emit.analysis
  const source = emit.resolve(from)
  for (const target of targets.map((word) => emit.resolve(word))) {
    const isMatch = hasWildcard(nameOf(source)) && !hasWildcard(target) && mayMatch(nameOf(source), nameOf(target))
    if (program === "mv") changes.noteAlias(target, isMatch ? childOf(parentOf(source), nameOf(target)) : source, false)
    if (program === "ln") changes.noteAlias(target, resolveWord(from, parentOf(target)), true)
  }
}

function addDestination(sources: readonly string[], destination: string, invocation: Invocation, emit: Emitter): void {
  const { program, flags } = invocation
  const keepsExisting = flags.has("--no-clobber") || (program === "ln" && !flags.has("--force"))
  const operation = keepsExisting ? "create" : "write"
  const path = emit.resolve(destination)
  const isFolder =
    sources.length > 1 ||
    flags.has("--target-directory") ||
    destination.endsWith("/") ||
    emit.analysis.changes.isFolder(path)
  const goesInside = isFolder && !flags.has("--no-target-directory")
  for (const from of sources) {
    const options = { from, recursive: emit.analysis.changes.isFolder(emit.resolve(from)) }
    const names = goesInside ? namesOf(from, invocation, emit).filter(isKnown) : []
    const targets = goesInside ? names.map((name) => `${destination.replace(/\/$/, "")}/${name}`) : [destination]
    if (!targets.length) emit.file("append", destination)
    for (const target of targets) emit.file(operation, target, options)
    addAliases(from, targets.length ? targets : [destination], invocation, emit)
    if (options.recursive || flags.has("--recursive")) emit.analysis.changes.noteFolder(path)
  }
}

export const copy: LocalExtractor = (invocation, emit) => {
  const { program, flags, operands } = invocation
  const folder = flags.get("--target-directory")?.[0]
  const sources = folder === undefined ? operands.slice(0, -1) : operands
  const destination = folder ?? operands.at(-1)
  if (destination === undefined || !sources.length || flags.has("--directory")) return
  for (const source of sources) addSource(source, destination, invocation, emit)
  const remote = remotePathOf(destination, invocation)
  const mirrors = program === "rsync" && [...flags.keys()].some((flag) => flag.startsWith("--del"))
  if (remote !== undefined) {
    emit.remoteFile(
      "write",
      /^(?:~|\/tmp)?$|\/$/.test(remote) ? `${remote || "."}/${nameOf(sources[0] ?? "")}` : remote,
    )
    if (mirrors) emit.remoteFile("delete", `${remote || "."}/**/?*`, { recursive: true })
    return
  }
  addDestination(sources, destination, invocation, emit)
  if (!mirrors) return
  for (const source of sources) {
    const mirror = /[/.]$/.test(source) ? destination : `${destination}/${nameOf(source)}`
    emit.file("delete", `${mirror}/**/?*`, { recursive: true })
  }
}
