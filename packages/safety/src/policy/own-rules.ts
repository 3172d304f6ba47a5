// The rules of the user's and the project's files.
import { findingOf } from "./findings.ts"
import { listOf, type Match, type Rule } from "./format.ts"
import type { Catalogue } from "./matching/catalogue.ts"
import { wordTest } from "./matching/patterns.ts"
import { type CompiledRule, compileMatch } from "./matching/rule.ts"
import { nameOf } from "./paths/spelling.ts"
import type { Finding, Invocation } from "./types.ts"

export interface RuleFile {
  rules?: readonly Rule[]
  /** Names of tools. */
  denylist?: readonly string[]
}

function compileOwnMatch(match: Match, catalogue: Catalogue): CompiledRule["match"] {
  const names = listOf(match.program)
  if (!names.length) return compileMatch(match, catalogue.setting)
  const fits = wordTest(names.map(nameOf).join("|"))
  const rest = compileMatch(match, catalogue.setting, catalogue.entryOf(names[0]?.toLowerCase() ?? "").grammar)
  return (invocation) => {
    const isNamed = fits(invocation.program) || fits(nameOf(invocation.argv[0] ?? ""))
    return isNamed && !invocation.harmless ? rest(invocation) : undefined
  }
}

export function compileOwnRules(file: RuleFile, origin: "user" | "project", catalogue: Catalogue): CompiledRule[] {
  const denials = listOf(file.denylist?.length ? { tool: [...file.denylist] } : undefined).map(
    (match): Rule => ({ id: "denylist", action: "deny", reason: `The ${origin}'s denylist names this tool.`, match }),
  )
  return [...denials, ...(file.rules ?? [])].flatMap((rule, index) => {
    if (origin === "project" && rule.action === "allow") return []
    const id = rule.id ?? `${origin}.${index - denials.length + 1}`
    const matches = listOf(rule.match).map((match) => compileOwnMatch(match, catalogue))
    const match = (invocation: Invocation) => matches.map((one) => one(invocation)).find(Boolean)
    return [{ rule, id, origin, match }]
  })
}

/**
 * In the user's file the first rule that matches counts; in the project's, all do.
 * A regular expression that fits no single invocation is tried on the `whole` line, so that it can span a pipe.
 */
export function ownFindings(
  rules: readonly CompiledRule[],
  invocations: readonly Invocation[],
  whole: Invocation,
): Finding[] {
  const findings: Finding[] = []
  const decided = new Set<Invocation>()
  for (const compiled of rules) {
    const { rule, origin } = compiled
    let matched = false
    for (const invocation of invocations) {
      const hit = compiled.match(invocation)
      matched ||= hit !== undefined
      if (!hit || (origin === "user" && decided.has(invocation))) continue
      if (origin === "user") decided.add(invocation)
      findings.push(findingOf(compiled, hit, invocation))
    }
    const spans = !matched && rule.action !== "allow" && listOf(rule.match).some((match) => match.command_match)
    const hit = spans ? compiled.match(whole) : undefined
    if (hit) findings.push(findingOf(compiled, hit, whole))
  }
  return findings
}

/** A user's `allow` lifts the built-in rules that its id names, for the invocation that it matched. */
export function lift(builtIn: Finding[], own: readonly Finding[]): void {
  const allows = Map.groupBy(
    own.filter(({ action }) => action === "allow"),
    ({ invocation }) => invocation,
  )
  for (const finding of builtIn) {
    if (!allows.get(finding.invocation)?.some(({ rule }) => wordTest(rule)(finding.rule))) continue
    finding.action = "allow"
    finding.clearable = false
  }
}
