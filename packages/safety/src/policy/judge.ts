import { clip } from "../platform/text.ts"
import { LimitError } from "../shell/limits.ts"
import { isSyntaxError } from "../shell/walker.ts"
import { Analysis } from "./analysis/analysis.ts"
import { surroundingsOf } from "./analysis/surroundings.ts"
import { type Args, analyseShell, analyseTool, bareInvocation, dialectOf } from "./analysis/tool-call.ts"
import { findingOf, incompleteFinding, strictest, unreadableFinding } from "./findings.ts"
import type { HostFiles } from "./host-files.ts"
import { Catalogue, type Choices } from "./matching/catalogue.ts"
import type { CompiledRule } from "./matching/rule.ts"
import { addTargets } from "./matching/target.ts"
import { withoutMissingFiles } from "./missing-files.ts"
import { compileOwnRules, lift, ownFindings, type RuleFile } from "./own-rules.ts"
import { type Disk, realDisk } from "./paths/disk.ts"
import { firstChangeIn } from "./read-only/index.ts"
import { withoutUncertain } from "./scripts/certain-findings.ts"
import type { AnalysedCall, Invocation, RuleMatch } from "./types.ts"

/** What the user's and the project's files add to the packs. */
export interface Policy {
  user?: RuleFile & Choices
  project?: RuleFile
  /** The path of one that has never loaded. What it denies is unknown, so calls that change things ask. */
  unreadable?: string
}

export interface JudgeOptions extends Policy {
  /** The folder that tools run in. */
  directory: string
  projectRoot: string
  /** The program that runs the `bash` tool's commands. */
  shell?: string
  hostFiles?: HostFiles
  disk?: Disk
}

export interface Judge {
  judge(tool: string, args: Args): AnalysedCall
}

function builtInFindings({ invocations, rules, catalogue }: Analysis): RuleMatch[] {
  const findings: RuleMatch[] = []
  function tryRules(candidates: readonly CompiledRule[], invocation: Invocation, index: number): void {
    for (const compiled of candidates) {
      const matched = compiled.match(invocation)
      const hit = matched && withoutMissingFiles(matched, index, invocations, compiled.setting)
      if (hit) findings.push(findingOf(compiled, hit, invocation))
    }
  }
  invocations.forEach((invocation, index) => {
    if (!invocation.harmless) tryRules(rules[index]?.bySubcommand(invocation) ?? [], invocation, index)
    tryRules(catalogue.general.byEffects(invocation), invocation, index)
  })
  return findings
}

function changesSomething(invocations: readonly Invocation[]): boolean {
  return firstChangeIn({ action: "allow", invocations, findings: [], complete: true }) !== undefined
}

export function createJudge(options: JudgeOptions): Judge {
  const { user = {}, project = {}, unreadable, shell = "bash", disk = realDisk } = options
  const dialect = dialectOf(shell)
  const surroundings = surroundingsOf(options.directory, options.projectRoot, disk, options.hostFiles)
  const catalogue = new Catalogue(user, { project: surroundings.projectRoot, home: surroundings.landmarks.home, disk })
  const ownRules = [...compileOwnRules(user, "user", catalogue), ...compileOwnRules(project, "project", catalogue)]

  function judge(tool: string, args: Args): AnalysedCall {
    const analysis = new Analysis(catalogue, surroundings)
    const { invocations, shared } = analysis
    try {
      if (tool === "bash") analyseShell(analysis, args, dialect)
      else analyseTool(analysis, tool, args)
    } catch (error) {
      if (!(error instanceof LimitError)) throw error
      shared.problems.unshift(error.message)
    }
    const findings = builtInFindings(analysis)
    const problem = shared.problems[0]
    if (ownRules.length || problem || unreadable) {
      const whole = bareInvocation(tool, typeof args.command === "string" ? args.command : tool, surroundings.directory)
      const own = ownFindings(ownRules, invocations, whole)
      lift(findings, own)
      for (const finding of own) findings.push(finding)
      if (problem) findings.push(incompleteFinding(clip(problem, 200), whole))
      if (unreadable && changesSomething(invocations)) findings.push(unreadableFinding(unreadable, whole))
    }
    const certain = withoutUncertain({ invocations, findings }, surroundings.projectRoot)
    if (!problem && certain.findings.length) addTargets(certain.findings, invocations, args, catalogue.setting)
    return {
      action: strictest(certain.findings),
      invocations: certain.invocations,
      findings: certain.findings,
      complete: !problem,
      onlySyntaxErrors: problem !== undefined && shared.problems.every(isSyntaxError),
      scripts: analysis.changes.scripts,
    }
  }
  return { judge }
}
