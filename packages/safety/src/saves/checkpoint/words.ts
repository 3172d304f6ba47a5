// A program that we know nothing about may still write to the paths that it is given.
import { homeFolder } from "../../platform/locations.ts"
import type { ToolArgs } from "../../plugin/hooks.ts"
import {
  followLinks,
  type Invocation,
  isInside,
  isSecret,
  placeOf,
  realDisk,
  resolveWord,
  surroundingsOf,
  whyProgramMayChange,
  within,
} from "../../policy/index.ts"
import { isKnown } from "../../shell/unknown.ts"
import { isLarge, statsOf } from "../disk.ts"
import { spelled } from "../paths.ts"

export const FILE_TOOLS = new Set(["write", "edit", "multiedit", "apply_patch"])
export const MOST_WORDS = 200

const mayWrite = (invocation: Invocation) =>
  invocation.place === "local" &&
  !/^(?:mv|rm)$/.test(invocation.program) &&
  !invocation.isRequest &&
  !FILE_TOOLS.has(invocation.tool) &&
  whyProgramMayChange(invocation)

function asPaths({ tool, argv, cwd }: Invocation, args: ToolArgs): string[] {
  const words = tool === "bash" ? argv.slice(1, MOST_WORDS) : Object.values(args).flat()
  return words.flatMap((word) =>
    cwd && typeof word === "string" && word.length < 1000 && isKnown(word)
      ? resolveWord(word.replace(/^[\w-]+=/, ""), cwd)
      : [],
  )
}

/** `elsewhere` are outside the project, and are folders or not there yet. */
export function pathsAmongWords(invocations: readonly Invocation[], args: ToolArgs, root: string) {
  const [files, temporary, elsewhere]: [string[], string[], string[]] = [[], [], []]
  const paths = invocations
    .values()
    .filter(mayWrite)
    .flatMap((invocation) => asPaths(invocation, args))
  for (const path of paths.take(MOST_WORDS)) {
    if (isInside(root, path) && !realDisk.kindOf(path)) continue
    const real = followLinks(path, realDisk)
    const place = placeOf(real, surroundingsOf(root, root, realDisk).landmarks)
    const isOutside =
      (place === "outside" || place === "dotfile") && !isSecret(real, within(spelled(homeFolder()), real))
    const stats = statsOf(real)
    if (stats?.isFile() && (isOutside || place === "project")) files.push(real)
    else if (stats?.isFile() && place === "temp" && !isLarge(real, stats.size)) temporary.push(real)
    else if (isOutside) elsewhere.push(real)
  }
  return { files, temporary, elsewhere }
}
