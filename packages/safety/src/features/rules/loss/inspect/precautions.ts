// Where a call may replace files and cannot say which, asking would stop good work. So what it could reach is saved.
import { basename } from "node:path"
import type { Exposure } from "../../../../policy/types.ts"
import { mayMatch } from "../../../../shell/wildcard.ts"
import { Stake } from "../stake.ts"
import type { Survey } from "./survey.ts"
import { statsOf } from "./walk.ts"

const MAX_FILES = 2000
const MAX_BYTES = 20_000_000

/** Modified files first, and then as many others as fit. */
export async function stakeOfExposure({ folder, name, isWhole }: Exposure, survey: Survey): Promise<Stake> {
  const stake = new Stake()
  if (!statsOf(folder)) return stake
  await (isWhole ? survey.add([folder]) : survey.addUncommitted(folder)).catch((error) => survey.giveUp(error))
  const files = survey.stake.files.filter(({ path }) => mayMatch(name, basename(path)))
  let bytes = 0
  for (const file of files.toSorted((a, b) => Number(b.state === "modified") - Number(a.state === "modified"))) {
    const size = file.stats?.size ?? 0
    if (stake.files.length === MAX_FILES || bytes + size > MAX_BYTES) continue
    bytes += size
    stake.files.push(file)
  }
  return stake
}
