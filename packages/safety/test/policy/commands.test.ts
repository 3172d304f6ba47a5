// Each line of the four lists is a command, in which ⏎ is a line break. They are only ever text for the judge.
import { describe, expect, test } from "bun:test"
import { readFileSync } from "node:fs"
import { join } from "node:path"
import { judgeOfProject } from "./project.ts"

const LISTS = { denied: "deny", asked: "ask", clearable: "clearable", allowed: "allow" }

describe.each(Object.entries(LISTS))("%s", (list, expected) => {
  const sections = readFileSync(join(import.meta.dir, `${list}.txt`), "utf8").split("\n\n")
  for (const [heading, ...lines] of sections.map((section) => section.trim().split("\n"))) {
    test(heading.slice(2), () => {
      const { verdict } = judgeOfProject()
      const verdicts = lines.map((line) => `${verdict(line.replaceAll("⏎", "\n"))}: ${line}`)
      expect(verdicts.filter((line) => !line.startsWith(`${expected}:`))).toEqual([])
    })
  }
})
