import { ownCommand, typedAs } from "../../platform/own-command.ts"
import { table } from "../../platform/table.ts"
import { count, formatTime, oneLine } from "../../platform/text.ts"
import type { CommandResult } from "../../plugin/feature.ts"
import { followParent, isInside, realDisk, resolveWord } from "../../policy/index.ts"
import { spelled } from "../paths.ts"
import { foldersOfProject, projectFolders, rootOf } from "../store/projects.ts"
import { type Manifest, removeFolder, type Save, type StoredSave, savesIn } from "../store/saves.ts"
import { partOf, type RestoreOptions, restoreSave } from "./restore.ts"
import { showSave } from "./show.ts"

const SHOWN_SAVES = 20
const NEARBY_SAVES = 5
const FLAGS = ["--all", "--dry-run", "--force"]
const USAGE =
  "Use: restore [--all] | restore last|ID [PATH] [--dry-run] [--force] | restore show ID [PATH] | restore forget ID…|--all"
const NOTHING = "No lost work is saved for this project."

const failure = (reply: string): CommandResult => ({ reply, failed: true })
const dataOf = ({ folder, ...save }: StoredSave): Save => save
const isListed = ({ kind }: Save) => kind !== "version" && kind !== "undo"

/** A project's root moves when `.git` goes or comes, so the saves of the folders around it may be the ones wanted. */
async function nothingSaved(root: string): Promise<string> {
  const isNear = (other?: string) => other && other !== root && (isInside(other, root) || isInside(root, other))
  const folders = (await projectFolders()).filter((folder) => isNear(rootOf(folder)))
  const near = (await savesIn(folders)).filter((save) => isListed(save) && !save.restored).slice(-NEARBY_SAVES)
  const rows = near.map(({ id, time, project, summary }) => [
    id,
    formatTime(time),
    oneLine(project, 60),
    oneLine(summary, 100),
  ])
  return near.length
    ? `${NOTHING} These are from folders above or below it, and restore by their id:\n${table(rows)}`
    : NOTHING
}

/** `typed` is this command, as the user would type it. */
async function list(all: StoredSave[], showsAll: boolean, typed: string, root: string): Promise<CommandResult> {
  const saves = showsAll ? all : all.filter(isListed)
  const others =
    all.length > saves.length
      ? [`${typed} --all adds ${count(all.length - saves.length, "other save")}, of versions that lost nothing.`]
      : []
  if (!saves.length) return { reply: [await nothingSaved(root), ...others].join("\n"), data: [] }
  const rows = saves
    .slice(-SHOWN_SAVES)
    .map(({ id, time, command, summary, restored }) => [
      id,
      formatTime(time),
      oneLine(command, 40),
      oneLine(restored ? `(restored) ${summary}` : summary, 100),
    ])
  const cut =
    saves.length > SHOWN_SAVES
      ? [`The last ${SHOWN_SAVES} of ${saves.length}; ${ownCommand()} restore --json lists all.`]
      : []
  const hint = `Look at one: ${typed} show ID\nPut one back: ${typed} last, or ID [PATH]`
  return {
    reply: [table([["ID", "TIME", "BEFORE", "SAVED"], ...rows]), ...cut, hint, ...others].join("\n"),
    data: saves.map(dataOf),
  }
}

/** `last` is one of the project's `saves`. An id may be of any project. */
async function saveNamed(id: string, saves: StoredSave[]): Promise<StoredSave | undefined> {
  const hasID = (save: Save) => save.id === id
  if (id !== "last") return saves.find(hasID) ?? (await savesIn(await projectFolders())).find(hasID)
  const open = saves.filter((save) => isListed(save) && !save.restored && !save.isPassedOver)
  const latest = open.findLast(({ kind }) => kind !== "minor") ?? open.at(-1)
  const canWait = latest?.kind === "agent" || latest?.fate === "moved"
  return (canWait && open.findLast(({ fate }) => fate === "destroyed")) || latest
}

async function restore(
  save: StoredSave,
  manifest: Manifest,
  options: RestoreOptions,
  typed: string,
): Promise<CommandResult> {
  const { lines, changed, failures, undo } = await restoreSave(save, manifest, options)
  const from = `${save.id}, from before: ${oneLine(save.command, 100)}`
  const isWhole = !failures.length && !changed.length
  const done = options.dryRun ? "Would restore" : isWhole ? "Restored" : "Put back part of"
  const names = changed.slice(0, 20).join(", ") + (changed.length > 20 ? `, and ${changed.length - 20} more` : "")
  const reply = [
    lines.length
      ? `${done} ${from}`
      : isWhole
        ? `Everything is already as in ${from}`
        : `Nothing was put back of ${from}`,
    ...lines.map((line) => `  ${line}`),
    ...(changed.length
      ? [`Left alone, because it has been changed since: ${names}`, `To replace that too: ${typed} ${save.id} --force`]
      : []),
    ...failures.slice(0, 20).map((text) => `Not restored: ${text}`),
    ...(undo ? [`What that replaced is saved as ${undo.id}.`] : []),
  ]
  const isFailure = failures.length > 0 || (changed.length > 0 && !lines.length)
  return {
    reply: reply.join("\n"),
    ...(isFailure && { failed: true }),
    data: { restored: dataOf(save), undo, leftAlone: changed, failures },
  }
}

async function forget(saves: StoredSave[], dryRun: boolean): Promise<CommandResult> {
  if (!dryRun) for (const { folder } of saves) await removeFolder(folder)
  return { reply: `${dryRun ? "Would remove" : "Removed"} ${count(saves.length, "save")}.`, data: saves.map(dataOf) }
}

/** A path is all that follows the id, so it needs no quotes. Within quotes, nothing is a flag. */
function parse(args: string): { flags: string[]; words: string[] } {
  const tokens = args.match(/"[^"]*"(?= |$)|'[^']*'(?= |$)|[^ ]+/g) ?? []
  const words = tokens.filter((token) => !token.startsWith("--"))
  return {
    flags: tokens.filter((token) => token.startsWith("--")),
    words: words.map((word) => word.replace(/^(["'])(.*)\1$/s, "$2")),
  }
}

/** Paths in `args` are from `directory`. */
export async function runRestore(
  args: string,
  root: string,
  directory: string,
  sessionID?: string,
): Promise<CommandResult> {
  const { flags, words } = parse(args.trim())
  const unknown = flags.find((flag) => !FLAGS.includes(flag))
  if (unknown) return failure(`${unknown} is not an option. ${USAGE}`)
  const [all, dryRun, force] = FLAGS.map((flag) => flags.includes(flag)) as [boolean, boolean, boolean]
  const saves = await savesIn(await foldersOfProject(root), root)
  const verb = /^(?:list|show|forget)$/i.test(words[0] ?? "") ? words.shift()?.toLowerCase() : undefined
  if (verb === "list" || (!verb && !words.length)) return list(saves, all, typedAs("restore", sessionID), root)
  if (verb === "forget" && (all || words[0] === "all") && words.length <= Number(!all)) return forget(saves, dryRun)
  if (!words[0] || all) return failure(USAGE)

  const found: StoredSave[] = []
  for (const word of verb === "forget" ? words : words.slice(0, 1)) {
    const save = await saveNamed(word.toLowerCase(), saves)
    if (save) found.push(save)
    else if (word.toLowerCase() !== "last") return failure(`No save has the id ${word}.`)
    else
      return failure(
        saves.some(isListed) ? "No loss is left to undo. restore lists the earlier ones." : await nothingSaved(root),
      )
  }
  const [save] = found
  if (verb === "forget" || !save) return forget(found, dryRun)
  const named = words.slice(1).join(" ")
  const path = named ? followParent(resolveWord(named, spelled(directory)), realDisk) : undefined
  const manifest = await partOf(save, path)
  if (path && !manifest.files.length && !manifest.repositories.length)
    return failure(`Save ${save.id} holds nothing at ${named}.`)
  if (verb !== "show") return restore(save, manifest, { path, dryRun, force }, typedAs("restore", sessionID))
  const { lines, data } = await showSave(save, manifest)
  return {
    reply: [`${save.id}, ${formatTime(save.time)}, from before: ${oneLine(save.command, 200)}`, ...lines].join("\n"),
    data: { ...dataOf(save), ...data },
  }
}
