// What is odd about a rules file that is valid.
import { nearest } from "../../core/nearest.ts"
import { oneLine } from "../../core/text.ts"
import { checkExamples } from "../../policy/examples.ts"
import type { Rule } from "../../policy/format.ts"
import { LOCAL_PACKS } from "../../policy/local-packs.ts"
import type { Choices } from "../../policy/matching/catalogue.ts"
import { servicePackNames } from "../../policy/service-packs.ts"
import type { ProjectSettings, RulesSettings } from "./config.ts"

type Remark = { path: PropertyKey[]; message: string }

function failedExamples(rules: readonly Rule[], choices: Choices): Remark[] {
  return checkExamples(rules, choices)
    .filter(({ holds }) => !holds)
    .map(({ rule, kind, index, example }) => ({
      path: ["rules", rule, "examples", kind, index],
      message: `the rule ${kind === "match" ? "does not match its" : "matches its pass"} example "${oneLine(example, 100)}"`,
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
  ...failedExamples(settings.rules, settings),
]

export function reviewProjectFile(settings: ProjectSettings & { enabled?: boolean }): Remark[] {
  const ignored = (path: PropertyKey[]) => [{ path, message: "this is ignored: a project's file can only tighten" }]
  return [
    ...(settings.enabled === false ? ignored(["enabled"]) : []),
    ...settings.rules.flatMap(({ action }, index) => (action === "allow" ? ignored(["rules", index, "action"]) : [])),
    ...failedExamples(settings.rules, {}),
  ]
}
