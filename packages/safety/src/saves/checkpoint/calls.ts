// What a call says that it will touch. This never narrows what is saved, except for file tools, which say all.
import type { Stats } from "node:fs"
import { homeFolder } from "../../platform/locations.ts"
import type { ToolArgs } from "../../plugin/hooks.ts"
import {
  type AnalysedCall,
  type FileEffect,
  type Finding,
  followLinks,
  type Invocation,
  isInside,
  isSecret,
  type Operation,
  placeOf,
  type RuleMatch,
  realDisk,
  resolveWord,
  surroundingsOf,
  whyProgramMayChange,
  within,
} from "../../policy/index.ts"
import { isKnown } from "../../shell/unknown.ts"
import type { AtRisk } from "../at-risk/at-risk.ts"
import { popsStash } from "../at-risk/effects.ts"
import { pathsOf } from "../at-risk/matches.ts"
import { isWorthSaving } from "../at-risk/quick-look.ts"
import { sqliteFilesOf } from "../compare/sqlite.ts"
import { Pacer, statsOf, walk } from "../disk.ts"
import { ancestry, isUnder, spelled } from "../paths.ts"
import type { Journal } from "../store/journal.ts"
import type { OpenCall } from "./checkpoint.ts"

export class Call implements OpenCall {
  readonly sessionID: string
  readonly rootSessionID: string
  readonly command: string
  invocations: readonly Invocation[] = []
  /** The whole command, and the scripts that it runs. */
  texts: readonly string[] = []
  /** It may change any file, whatever it names. A file tool may not. */
  isUnbounded = true
  /** Files and folders that it names, and may change. */
  named = new Set<string>()
  /** Those of them that it deletes or replaces. */
  readonly replaced = new Set<string>()
  /** Those that it may write into, so that a link to them would not do. */
  written = new Set<string>()
  /** Those that it edits, where losing a little text is the point. */
  readonly edited = new Set<string>()
  /** Those that it moves, and where to. */
  readonly moved = new Set<string>()
  readonly destinations: string[] = []
  /** Those of which no copy may stay. */
  readonly shredded = new Set<string>()
  /** Those in the temp folder, which are saved without a word. */
  readonly temporary = new Set<string>()
  /** What the user has said yes to: paths, and stamps as in `Finding.losses`. */
  approved = new Set<string>()
  /** The roots of repositories in which it discards something. */
  readonly repositories: string[] = []
  popsStash = false
  /** It writes to a path that is only known when it runs. */
  writesAnywhere = false

  startedAt = Date.now()
  endedAt?: number
  /** The host is asking the user about it, so it has yet to start. */
  isWaiting = false
  /** It stands for what a call left running. */
  isBackground = false
  /** It stands for whatever happened while no call ran. */
  isBetweenCalls = false
  /** It stands for a call whose end no process saw. */
  isCutShort = false
  /** What it made may then hold that work. */
  tookUsersWork = false
  /** For the model. */
  readonly notes: string[] = []

  constructor({ sessionID, rootSessionID, command }: OpenCall) {
    this.sessionID = sessionID
    this.rootSessionID = rootSessionID
    this.command = command
  }
}

/** Stands for changes that come after a call has ended. */
export const aftermathOf = (call: OpenCall, more?: Partial<Call>) =>
  Object.assign(new Call(call), { isBackground: true }, more)

const FILE_TOOLS = new Set(["write", "edit", "multiedit", "apply_patch"])
const WRITES_INTO = new Set<Operation>(["append", "edit", "write"])
const SHREDDER = /^(?:shred|srm)$/
const MOST_WORDS = 200
const MATCHING_MS = 5000

/** A program that we know nothing about may still write to the files that it is given. */
function filesAmongWords(invocations: readonly Invocation[], args: ToolArgs, root: string): string[] {
  const mayWrite = (invocation: Invocation) =>
    invocation.place === "local" &&
    !/^(?:mv|rm)$/.test(invocation.program) &&
    !invocation.isRequest &&
    !FILE_TOOLS.has(invocation.tool) &&
    whyProgramMayChange(invocation)
  const wordsOf = ({ tool, argv, cwd }: Invocation) =>
    (tool === "bash"
      ? argv.slice(1, MOST_WORDS)
      : Object.values(args)
          .flat()
          .filter((value) => typeof value === "string")
    ).flatMap((word) =>
      cwd && word.length < 1000 && isKnown(word) ? resolveWord(word.replace(/^[\w-]+=/, ""), cwd) : [],
    )
  const paths = invocations.values().filter(mayWrite).flatMap(wordsOf).take(MOST_WORDS)
  return [...paths].flatMap((path) => {
    const real = realDisk.kindOf(path) && followLinks(path, realDisk)
    if (!real || !statsOf(real)?.isFile()) return []
    const place = placeOf(real, surroundingsOf(root, root, realDisk).landmarks)
    if (place === "project") return real
    return (place === "outside" || place === "dotfile") && !isSecret(real, within(spelled(homeFolder()), real))
      ? real
      : []
  })
}

/** The temp folder is disposable, so no more than this is saved of what one command names there. */
const TEMPORARY = { entries: 1000, bytes: 50_000_000 }

/** A file that is not there yet counts, so that it is known later as the agent's. */
async function temporaryPathsOf(effect: FileEffect, journal: Journal, pacer: Pacer): Promise<string[]> {
  const { operation, recursive } = effect
  const paths = (await pathsOf(effect, pacer)).filter((path) => {
    const stats = statsOf(path)
    if (!stats) return !recursive
    return !stats.isDirectory() || (operation === "delete" && !ancestry(path).some(journal.isAgentsFolder))
  })
  let { entries, bytes } = TEMPORARY
  const fits = (_: string, { size }: Stats) => {
    bytes -= size
    return --entries >= 0 && bytes >= 0
  }
  for (const path of paths) await walk(path, fits, pacer)
  return entries >= 0 && bytes >= 0 ? paths : []
}

/** The call's sets that the effect's paths belong in. */
function setsFor({ operation, path = "", from }: FileEffect, program: string, call: Call): Set<string>[] {
  const mergesIntoFolder = from !== undefined && statsOf(path)?.isDirectory() === true
  const sets = [
    call.named,
    (operation === "delete" || (operation === "write" && !mergesIntoFolder)) && call.replaced,
    WRITES_INTO.has(operation) && program !== "mv" && call.written,
    operation === "edit" && call.edited,
    operation === "move" && call.moved,
    SHREDDER.test(program) && call.shredded,
  ]
  return sets.filter((set) => set !== false)
}

export interface CallFacts {
  analysis: AnalysedCall
  args: ToolArgs
  approved: readonly Finding[]
  atRisk: readonly AtRisk[]
  root: string
  journal: Journal
  /** Whether checkpoints cover the project, and not only what calls name. */
  coversProject: boolean
}

export async function callOf(
  about: OpenCall,
  { analysis, args, approved, atRisk, root, journal, coversProject }: CallFacts,
): Promise<Call> {
  const call = new Call(about)
  const { invocations, findings } = analysis
  const [pacer, matching] = [new Pacer(), new Pacer(AbortSignal.timeout(MATCHING_MS))]
  call.invocations = invocations
  call.texts = [args.command, ...(analysis.scripts?.values() ?? [])].filter((text) => typeof text === "string")
  call.isUnbounded = !invocations.every(({ tool }) => FILE_TOOLS.has(tool))
  call.popsStash = invocations.some(popsStash)
  for (const asked of atRisk.filter(({ isAsked }) => isAsked))
    await pacer.each(asked.stamps(), (stamp) => call.approved.add(stamp))
  // A prompt that counted the project's files speaks for those alone. Any other speaks for all at its paths.
  const speaksFor = ({ effects = [], losses }: Partial<RuleMatch>) =>
    effects.filter(
      (effect) =>
        !losses ||
        !effect.class.startsWith("project") ||
        (effect.operation === "write" && !effect.glob && !effect.recursive),
    )
  const approvedEffects = new Set(approved.flatMap(speaksFor))

  const findingsOf = Map.groupBy(findings, ({ invocation }) => invocation)
  for (const invocation of invocations.filter(({ place }) => place === "local")) {
    const { program, effects } = invocation
    for (const effect of new Set([
      ...effects,
      ...(findingsOf.get(invocation) ?? []).flatMap((finding) => finding.effects),
    ])) {
      const { operation, path, from } = effect
      if (from !== undefined && path && program === "mv") call.destinations.push(path)
      if (path === undefined && operation === "write" && program !== "mv") call.writesAnywhere = true
      if (operation === "read" || operation === "chmod") continue
      if (effect.class === "temp" && operation !== "move" && !SHREDDER.test(program))
        for (const match of await temporaryPathsOf(effect, journal, matching).catch(() => []))
          for (const set of [call.named, call.temporary]) set.add(match)
      if (!isWorthSaving(effect)) continue
      const isApproved = approvedEffects.has(effect)
      const sets = setsFor(effect, program, call)
      await pacer.each(await pathsOf(effect, matching).catch(() => []), (match) => {
        // Elsewhere a folder may be of any size, and is looked into only if it is to go.
        const isCovered = coversProject && isInside(root, match)
        if (!isCovered && operation !== "delete" && !isApproved && statsOf(match)?.isDirectory()) return
        for (const set of sets) set.add(match)
        if (isApproved) call.approved.add(match.replace(/(\/\.git)\/.*/i, "$1"))
      })
    }
  }
  for (const { paths, repositories } of atRisk) {
    call.repositories.push(...repositories)
    await pacer.each(paths, (path) => isUnder(call.named, path) || [call.named.add(path), call.replaced.add(path)])
  }
  for (const path of filesAmongWords(invocations, args, root))
    for (const set of [call.named, call.written]) set.add(path)
  for (const set of [call.named, call.written])
    for (const part of [...set.values().take(MOST_WORDS)].flatMap(sqliteFilesOf)) set.add(part)
  return call
}
