// What is odd about a rules file that is valid.
import { nearest } from "../../core/nearest.ts"
import { oneLine } from "../../core/text.ts"
import { checkExamples } from "../../policy/examples.ts"
import type { Rule } from "../../policy/format.ts"
import { LOCAL_PACKS } from "../../policy/local-packs.ts"
import type { Choices } from "../../policy/matching/catalogue.ts"
import { servicePackNames } from "../../policy/service-packs.ts"
import type { ProjectSettings, RulesSettings } from "./config.ts"
import { idleAllows, type Remark, slipsIn } from "./slips.ts"

const FAILURES = { match: "the rule does not match its", pass: "the rule matches its pass" }

function failedExamples(rules: readonly Rule[], choices: Choices): Remark[] {
  return checkExamples(rules, choices)
    .filter(({ holds, isHidden }) => !holds || isHidden)
    .map(({ rule, kind, index, example, holds }) => ({
      path: ["rules", rule, "examples", kind, index],
      message: `${holds ? "an earlier allow lets through this rule's" : FAILURES[kind]} example "${oneLine(example, 100)}"`,
    }))
}

function unknownPacks({ packs }: RulesSettings): Remark[] {
  const names = [...LOCAL_PACKS.map(({ name }) => name), ...servicePackNames()]
  return Object.keys(packs)
    .filter((name) => !names.includes(name))
    .map((name) => ({
      path: ["packs", name],
      message: `no pack is named "${name}"; the nearest is "${nearest(name, names)}"`,
    }))
}

export const reviewUserFile = (settings: RulesSettings): Remark[] => [
  ...unknownPacks(settings),
  ...slipsIn(settings.rules, settings.denylist),
  ...idleAllows(settings.rules),
  ...failedExamples(settings.rules, settings),
]

export function reviewProjectFile(settings: ProjectSettings & { enabled?: boolean }): Remark[] {
  const ignored = (path: PropertyKey[]) => [{ path, message: "this is ignored: a project's file can only tighten" }]
  return [
    ...(settings.enabled === false ? ignored(["enabled"]) : []),
    ...settings.rules.flatMap(({ action }, index) => (action === "allow" ? ignored(["rules", index, "action"]) : [])),
    ...slipsIn(settings.rules, settings.denylist),
    ...failedExamples(
      settings.rules.map((rule) => (rule.action === "allow" ? { ...rule, action: "ask" } : rule)),
      {},
    ),
  ]
}
