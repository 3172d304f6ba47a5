import { isInside } from "../../policy/index.ts"
import { Pacer } from "../disk.ts"
import type { Comparison, Evidence } from "./comparison.ts"
import { judgeFiles } from "./judge-files.ts"
import { judgeRefs, judgeStaged } from "./judge-history.ts"

export async function compare(facts: Omit<Evidence, "held">): Promise<Comparison> {
  const pacer = new Pacer()
  const held = new Set<string>()
  for (const { made, after, merged = [] } of facts.histories) {
    for (const blobs of [merged, ...made.map(({ blobs }) => blobs)]) await pacer.each(blobs, (blob) => held.add(blob))
    await pacer.each(after?.staged ?? [], ({ blob }) => held.add(blob))
  }
  await pacer.each(
    facts.changes.values(),
    ({ path, after }) => after?.worth === "work" && isInside(facts.checkpoint.root, path) && held.add(after.id),
  )
  const evidence = { ...facts, held }
  return {
    ...evidence,
    files: await judgeFiles(evidence),
    refs: judgeRefs(evidence),
    staged: await judgeStaged(evidence),
  }
}
