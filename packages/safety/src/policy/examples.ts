import { listOf, type Rule } from "./format.ts"
import { createJudge } from "./judge.ts"
import type { Choices } from "./matching/catalogue.ts"
import type { Disk } from "./paths/disk.ts"

export interface ExampleResult {
  /** The index of the rule in its file. */
  rule: number
  kind: "match" | "pass"
  index: number
  example: string
  holds: boolean
  /** It matches, but an earlier allow of the file lets it through. */
  isHidden: boolean
}

/** Examples must hold in any project, so they are tried in an empty one. */
const PROJECT = "/project"
const EMPTY_DISK: Disk = { kindOf: () => undefined, realPath: () => undefined, list: () => [], read: () => undefined }

/** An example is a command, except in a rule for other tools, where it is a file tool's path or a tool's name. */
function callOf(example: string, rule: Rule): [string, Record<string, unknown>] {
  const tools = listOf(rule.match).flatMap((match) =>
    listOf(match.tool).flatMap((names) => names.toLowerCase().split("|")),
  )
  if (!tools.length || tools.includes("bash") || tools.includes("shell")) return ["bash", { command: example }]
  const fileTool = tools.find((tool) => ["read", "write", "edit"].includes(tool))
  return fileTool ? [fileTool, { filePath: example }] : [example, {}]
}

/** Tries each rule by itself on its own examples. */
export function checkExamples(rules: readonly Rule[], { programs }: Choices): ExampleResult[] {
  if (!rules.some(({ examples }) => examples)) return []
  const judgeBy = (chosen: readonly Rule[]) =>
    createJudge({ directory: PROJECT, projectRoot: PROJECT, disk: EMPTY_DISK, user: { rules: chosen, programs } }).judge
  const judgeByAll = judgeBy(rules)
  return rules.flatMap((rule, ruleIndex) => {
    if (!rule.examples) return []
    const judge = judgeBy([rule])
    return (["match", "pass"] as const).flatMap((kind) =>
      (rule.examples?.[kind] ?? []).map((example, index) => {
        const matches = judge(...callOf(example, rule)).findings.some(({ origin }) => origin === "user")
        const isHidden = matches && rule.action !== "allow" && judgeByAll(...callOf(example, rule)).action === "allow"
        return { rule: ruleIndex, kind, index, example, holds: matches === (kind === "match"), isHidden }
      }),
    )
  })
}
