// What the model, the user and the audit log are told.
import { ownCommand } from "../platform/own-command.ts"
import { count, formatBytes, oneLine } from "../platform/text.ts"
import type { Context } from "../plugin/context.ts"
import type { Loss } from "./checkpoint/comparer.ts"
import { describeGap, type Gap, readGaps, writeGaps } from "./checkpoint/coverage.ts"
import { gitProblem } from "./git/run.ts"
import type { SaveSettings } from "./settings.ts"
import { foldersOfProject, projectFolders } from "./store/projects.ts"
import { diskUsage } from "./store/quota.ts"
import { type Save, savesIn } from "./store/saves.ts"

export function announceLoss(context: Context, { call, summary, unannounced, save, problem }: Loss): void {
  const { sessionID, command, isBackground, isCutShort } = call
  context.audit.write({
    feature: "rules",
    event: "destroyed",
    sessionID,
    subject: command,
    reason: summary,
    id: save?.id,
  })
  const what = unannounced || (problem && summary)
  if (!what) return
  const name = `\`${oneLine(command, 80)}\``
  const when = isCutShort ? `Since ${name}, which was cut short` : `While ${name} ran in the background`
  const happened = (who: string, whose: string) =>
    isBackground
      ? `${when}, it or someone else removed ${whose} work: ${what}.`
      : `${who} destroyed ${whose} work: ${what}.`
  const join = (...sentences: unknown[]) => sentences.filter(Boolean).join(" ")
  const text = join(happened(name, "your"), problem, save && `To bring it back: /restore ${save.id}`)
  // With a headline it stays in the transcript, and does not vanish with the toast.
  context.notify({ level: "warning", sessionID, text, headline: text })
  const wayBack =
    save && `It is saved: \`/restore ${save.id}\` or \`${ownCommand()} restore ${save.id}\` brings it back.`
  const note = join(
    "[safety]",
    happened("This call", "the user's"),
    problem,
    wayBack,
    "Unless the user asked for this, tell them, and do not rewrite it from memory.",
  )
  if (isBackground) context.tellModel(sessionID, note)
  else call.notes.push(note)
  // A subagent may keep it to itself.
  if (call.rootSessionID !== sessionID)
    context.tellModel(
      call.rootSessionID,
      note.replace("This call", () => `A subagent's ${name}`),
    )
}

export function announceEviction(context: Context, removed: readonly Save[]): void {
  const onlyCopies = removed.filter(({ kind, restored }) => kind === "loss" && !restored)
  for (const { id, command, summary, project } of onlyCopies)
    context.audit.write({ feature: "rules", event: "evict", subject: command, reason: `${summary} (${project})`, id })
  if (!onlyCopies.length) return
  const names = onlyCopies
    .slice(0, 3)
    .map(({ summary, project }) => (project === context.projectRoot ? summary : `${summary} in ${project}`))
  const text = `To stay within max_saves_mb and max_saves_days, removed ${count(onlyCopies.length, "save")} with the only copy of: ${names.join("; ")}`
  context.notify({ level: "warning", text })
}

/** Says what is new, once for the project, and keeps the list for the health report. */
export function gapAnnouncer(context: Context) {
  let known: Gap[] | undefined
  const said = new Set<string>()
  return async (gaps: Gap[], projectFolder: string) => {
    known ??= await readGaps(projectFolder)
    if (JSON.stringify(known) === JSON.stringify(gaps)) return
    for (const name of known.flatMap(({ names, isPartial }) => (isPartial ? [] : names))) said.add(name)
    const news = gaps
      .map((gap) => ({ ...gap, names: gap.names.filter((name) => !said.has(name)) }))
      .filter(({ names, isPartial }) => names.length && !isPartial)
    known = gaps
    if (news.length)
      context.notify({ level: "warning", text: `Checkpoints do not cover ${news.map(describeGap).join("; ")}.` })
    try {
      writeGaps(projectFolder, gaps)
    } catch (error) {
      context.recordError("saves", error)
    }
  }
}

export async function healthOf(root: string, { checkpoints }: SaveSettings): Promise<string[]> {
  const gaps = checkpoints ? (await Promise.all((await foldersOfProject(root)).map(readGaps))).flat() : []
  const problem = await gitProblem()
  return [
    `${count((await savesIn(await projectFolders())).length, "save")} for /restore, ${formatBytes(await diskUsage())}`,
    checkpoints ? "checkpoints: on" : "checkpoints: off, so only visible deletes are saved",
    ...(problem ? [`${problem}: commits and stashes are not covered, and git's discards ask`] : []),
    ...gaps.map((gap) => `${gap.isPartial ? "partly" : "not"} covered: ${describeGap(gap)}`),
  ]
}
