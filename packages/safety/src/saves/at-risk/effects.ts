// What deletes and overwrites would take.

import type { Stats } from "node:fs"
import { repositoryRootOf } from "../../platform/repository-root.ts"
import type { FileEffect, Invocation } from "../../policy/index.ts"
import { isInside, nameOf } from "../../policy/index.ts"
import { mayMatch } from "../../shell/wildcard.ts"
import { sqliteFilesOf } from "../compare/sqlite.ts"
import { statsOf, versionAt, walk } from "../disk.ts"
import { isStash } from "../git/status.ts"
import { isToolName } from "../worth.ts"
import type { AtRisk } from "./at-risk.ts"
import { pathsOf } from "./matches.ts"

export const popsStash = ({ program, operands: [command, verb] }: Invocation) =>
  program === "git" && command === "stash" && (verb === "pop" || verb === "branch")

export const movesFiles = ({ effects }: Invocation) => effects.some(({ operation }) => operation === "move")

const overlap = (one: string, other: string) => isInside(one, other) || isInside(other, one)

/** What earlier parts of the line may have moved into the way. */
async function movedInto(effect: FileEffect, earlier: readonly Invocation[], atRisk: AtRisk): Promise<string[]> {
  const { path = "", glob, recursive } = effect
  const paths: string[] = []
  if (!glob && !recursive) return paths
  for (const { effects } of earlier.filter(movesFiles)) {
    const arrivals = effects.filter(({ operation }) => operation !== "move" && operation !== "read")
    const mayArrive = (arrival: FileEffect) =>
      arrival.path === undefined ||
      (overlap(arrival.path, path) && (!glob || Boolean(arrival.glob) || fitsName(arrival, glob)))
    if (!arrivals.some(mayArrive)) continue
    for (const source of effects.filter(({ operation }) => operation === "move"))
      paths.push(
        ...(source.path === undefined ? [atRisk.inspection.scanner.root] : await pathsOf(source, atRisk.pacer)),
      )
  }
  return paths
}

const fitsName = ({ path = "", recursive }: FileEffect, glob: string) =>
  !isToolName(nameOf(glob)) && (recursive || path.split("/").some((name) => mayMatch(nameOf(glob), name)))

/** With `savesNamedFiles`, a single file that is named is saved, and nobody is asked. */
export async function addEffects(
  effects: readonly FileEffect[],
  earlier: readonly Invocation[],
  atRisk: AtRisk,
  savesNamedFiles: boolean,
) {
  const [single, whole]: [string[], string[]] = [[], []]
  for (const effect of effects) {
    const { path, glob, recursive } = effect
    if (path === undefined) atRisk.unknownReason = "the target is not known"
    // A filter such as find's -mtime is not worked out, so all that it might select is counted.
    if (glob?.endsWith("?*")) atRisk.isUpperBound = true
    const list = savesNamedFiles && !glob && !statsOf(path ?? "")?.isDirectory() ? single : whole
    for (const match of await pathsOf(effect, atRisk.pacer)) list.push(match)
    const moved = await movedInto(effect, earlier, atRisk)
    for (const source of moved) whole.push(source)
    atRisk.isUpperBound ||= moved.length > 0
    const root =
      recursive && path && earlier.some(popsStash) && !isToolName(nameOf(glob ?? path)) && repositoryRootOf(path)
    if (!root) continue
    await atRisk.scan({ paths: [path], repositories: [root] })
    const { status } = atRisk.inspection.scanner.repositories.get(root) ?? {}
    if (!status?.trackedFolders.has(path) || glob) continue
    atRisk.isUpperBound = true
    await atRisk.addRefs(root, status.refs.filter(isStash), [])
  }
  await atRisk.addPaths(single, true)
  await atRisk.addPaths(whole)
}

/** Whether the agent made all that is there, and nobody has changed it since. */
export async function areAgentsOwn(effects: readonly FileEffect[], atRisk: AtRisk): Promise<boolean> {
  const {
    inspection: { journal, scanner },
    pacer,
  } = atRisk
  for (const effect of effects) {
    const paths = await pathsOf(effect, pacer)
    if (!paths.length) return false
    for (const top of paths) {
      // In a folder of its own, what tools made there is its own too.
      if (journal.agentsFolderOf(top) && !isInside(scanner.root, top)) await atRisk.addPaths([top])
      else if (!(await holdsOnlyAgentsFiles(top, atRisk))) return false
    }
  }
  return !atRisk.holdsUsersWork
}

async function holdsOnlyAgentsFiles(top: string, { inspection: { journal }, pacer }: AtRisk): Promise<boolean> {
  let [isOwn, holdsOwn] = [true, journal.agentsFolderOf(top) === top]
  const visit = (path: string, stats: Stats) => {
    if (stats.isDirectory()) return isOwn
    isOwn &&= journal.isMadeByAgent(path, () => versionAt(path, stats))
    holdsOwn = true
    return isOwn
  }
  for (const part of new Set([top, ...sqliteFilesOf(top)])) await walk(part, visit, pacer)
  return isOwn && holdsOwn
}
