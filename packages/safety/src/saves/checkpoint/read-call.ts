// What a call says that it will touch. This never narrows what is saved, except for file tools, which say all.
import type { ToolArgs } from "../../plugin/hooks.ts"
import {
  type AnalysedCall,
  type FileEffect,
  type Finding,
  isInside,
  type Operation,
  type RuleMatch,
} from "../../policy/index.ts"
import type { AtRisk } from "../at-risk/at-risk.ts"
import { popsStash } from "../at-risk/effects.ts"
import { pathsOf } from "../at-risk/matches.ts"
import { isWorthSaving } from "../at-risk/quick-look.ts"
import { sqliteFilesOf } from "../compare/sqlite.ts"
import { Pacer, statsOf } from "../disk.ts"
import { isUnder } from "../paths.ts"
import type { Journal } from "../store/journal.ts"
import { Call } from "./calls.ts"
import type { OpenCall } from "./checkpoint.ts"
import { agentsFoldersAround, areSmall, temporaryPathsOf } from "./outside.ts"
import { FILE_TOOLS, MOST_WORDS, pathsAmongWords } from "./words.ts"
import { worktreesInReach } from "./worktrees.ts"

const WRITES_INTO = new Set<Operation>(["append", "edit", "write"])
const SHREDDER = /^(?:shred|srm)$/
const MATCHING_MS = 5000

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
      const matches = await pathsOf(effect, matching).catch(() => [])
      // As when an archive is unpacked there, it is not known which of the folder's files are replaced.
      const fillsFolder = WRITES_INTO.has(operation) && matches.length === 1 && path && !isInside(root, path)
      const isOpen = isApproved || operation === "delete" || (fillsFolder && (await areSmall(matches)))
      await pacer.each(matches, (match) => {
        // Elsewhere a folder may be of any size, and is looked into only if it is small or is to go.
        const isCovered = coversProject && isInside(root, match)
        const isShut = !isCovered && !isOpen && !journal.agentsFolderOf(match)
        if (isShut && statsOf(match)?.isDirectory()) return
        for (const set of sets) set.add(match)
        if (isApproved) call.approved.add(match.replace(/(\/\.git)\/.*/i, "$1"))
      })
    }
  }
  for (const { paths, repositories } of atRisk) {
    call.repositories.push(...repositories)
    await pacer.each(paths, (path) => isUnder(call.named, path) || [call.named.add(path), call.replaced.add(path)])
  }
  const { files, temporary, elsewhere } = pathsAmongWords(invocations, args, root)
  for (const path of files) for (const set of [call.named, call.written]) set.add(path)
  for (const path of temporary) for (const set of [call.named, call.temporary]) set.add(path)
  const worktrees = coversProject && call.isUnbounded ? worktreesInReach(analysis, elsewhere, root) : []
  const outside = call.named.values().filter((path) => !isInside(root, path) && !call.temporary.has(path))
  for (const folder of await agentsFoldersAround([...outside.take(MOST_WORDS), ...elsewhere], journal))
    call.named.add(folder)
  for (const folder of worktrees) call.named.add(folder)
  for (const set of [call.named, call.written])
    for (const part of [...set.values().take(MOST_WORDS)].flatMap(sqliteFilesOf)) set.add(part)
  return call
}
