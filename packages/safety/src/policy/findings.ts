import { clip } from "../platform/text.ts"
import { shown } from "../shell/unknown.ts"
import type { RuleSetting } from "./matching/files.ts"
import type { CompiledRule, Hit } from "./matching/rule.ts"
import { deletesToolsFolder, isInert } from "./paths/dotfiles.ts"
import { childOf, parentOf, within } from "./paths/spelling.ts"
import type { Action, FileEffect, Invocation, RuleMatch } from "./types.ts"

const SHOWN_TARGETS = 3
/** Past what is ever shown, since a secret that is cut in two cannot be masked. */
const LONGEST_TARGET = 2000
const PASSWORD_FLAG = /^(?:-[pP]|--?[\w.-]{0,40}(?:pass(?:word|wd|phrase)?|pwd|token))$/i

/** Relative to the project, or else to the home folder. */
function shortPath(path: string, { project, home }: RuleSetting): string {
  const inProject = project === "/" ? undefined : within(project, path)
  const atHome = within(home, path)
  return inProject || (atHome === undefined ? path : atHome ? `~/${atHome}` : "~")
}

function nameOfEffect({ path, glob, word }: FileEffect, setting: RuleSetting): string {
  if (path === undefined) return word
  return shortPath(glob ? childOf(path, glob.replaceAll("?*", "*")) : path, setting)
}

/** What stands for `{target}` in a reason. */
function describeTargets({ effects, targets: words }: Hit, { argv }: Invocation, setting: RuleSetting): string {
  // Without its flag before it, a password could not be recognised and masked.
  const passwords = new Set(argv.filter((_, index) => PASSWORD_FLAG.test(argv[index - 1] ?? "")))
  const targets = words.filter((word) => !passwords.has(word))
  const names = effects.length ? [...new Set(effects.map((effect) => nameOfEffect(effect, setting)))] : targets
  const more = names.length > SHOWN_TARGETS ? ` and ${names.length - SHOWN_TARGETS} more` : ""
  return shown(clip(names.slice(0, SHOWN_TARGETS).join(effects.length ? ", " : " "), LONGEST_TARGET)) + more
}

const DEFAULT_REASONS = {
  "built-in": "A built-in rule covers this.",
  user: "A rule in the user's rules.yaml covers this.",
  project: "A rule in the project's .sffmc/rules.yaml covers this.",
}

/** Whether it would be enough that the agent made the file. One that gets run or grants access asks whoever made it. */
function mayBeAgentsOwn(effect: FileEffect, { project, home }: RuleSetting): boolean {
  const { path, exists, isRemote, class: kind } = effect
  if (path === undefined || !exists || isRemote) return false
  if (deletesToolsFolder(effect, home)) return true
  const isWide = effect.glob?.includes("**") || parentOf(path) === "/" || within(path, home) !== undefined
  if (isWide) return false
  if (kind === "secret") return project !== home && within(project, path) !== undefined
  return kind === "project" || kind === "outside" || isInert(effect, home)
}

/** Whether looking at the disk and at git can show that a built-in ask is needless. */
function isClearable({ rule, origin, setting }: CompiledRule, hit: Hit, { place, cwd }: Invocation): boolean {
  const { effects, clearable = rule.clearable } = hit
  if (origin !== "built-in" || rule.action !== "ask" || place !== "local") return false
  if (clearable === "own") return effects.length > 0 && effects.every((effect) => mayBeAgentsOwn(effect, setting))
  return clearable === true && (effects.length > 0 || cwd !== undefined)
}

export function findingOf(compiled: CompiledRule, hit: Hit, invocation: Invocation): RuleMatch {
  const { rule, id, origin, setting } = compiled
  // A rule about a database is about its file too, where there is one.
  const effects = rule.clearable === "own" && !hit.effects.length ? (invocation.pathspecs ?? []) : hit.effects
  const target = describeTargets(hit, invocation, setting)
  const reason = rule.reason ?? DEFAULT_REASONS[origin]
  return {
    rule: id,
    action: rule.action,
    risk: rule.risk ?? (rule.action === "allow" ? "safe" : "danger"),
    reason: target ? reason.replaceAll("{target}", () => target) : reason.replace(/ ?\(\{target\}\)| ?\{target\}/g, ""),
    instead: rule.instead,
    origin,
    clearable: isClearable(compiled, { ...hit, effects }, invocation),
    invocation,
    effects,
    subject:
      invocation.tool === "bash" || !hit.effects.length ? shown(invocation.text) : `${invocation.tool} ${target}`,
  }
}

function askOfGate(rule: string, reason: string, instead: string, invocation: Invocation): RuleMatch {
  const subject = invocation.text
  return {
    rule,
    action: "ask",
    risk: "danger",
    reason,
    instead,
    origin: "built-in",
    clearable: false,
    invocation,
    effects: [],
    subject,
  }
}

export function incompleteFinding(why: string, whole: Invocation): RuleMatch {
  const reason = `The command could not be read to its end: ${why}.`
  return askOfGate("gate.incomplete", reason, "Correct the command, or split it into simpler ones.", whole)
}

export function unreadableFinding(path: string, whole: Invocation): RuleMatch {
  const reason = `${path} has an error, so what it forbids is unknown. Until it is fixed, calls that change things ask.`
  return askOfGate(
    "gate.unreadable-rules",
    reason,
    "Ask the user to fix the file; /sffmc_health names the line.",
    whole,
  )
}

export function strictest(findings: readonly { action: Action }[]): Action {
  if (findings.some(({ action }) => action === "deny")) return "deny"
  return findings.some(({ action }) => action === "ask") ? "ask" : "allow"
}
