// Not all that changes around a call is the call's doing: the user works too, and so do the user's programs.
import { isUnder } from "../paths.ts"
import { type Comparison, ROUTINE } from "./comparison.ts"

/** With no call running, most changes are the user's own, apart from those that a background command said it would make. */
export function discountUsersChanges({ call, files, refs, staged }: Comparison): void {
  const unnamed = files.filter(({ path }) => !isUnder(call.replaced, path))
  for (const verdict of [...unnamed, ...refs.values(), ...staged.values()]) {
    const { kind, isDestroyed } = verdict
    if (call.isBetweenCalls) Object.assign(verdict, { kind: isDestroyed ? "minor" : "version", isDestroyed: false })
    else if (!isDestroyed) verdict.kind = kind === "loss" ? "minor" : "version"
  }
}

const STATE_FILE = /\.(?:json|state|status|dat)$/i

/** Data files that are rewritten while no call runs are some running program's. */
export class StateFiles {
  readonly #rewrites = new Map<string, number>()

  /** After one such rewrite, the next is listed but not announced. After two, they are routine. */
  discount({ call, files }: Comparison): void {
    for (const file of files) {
      const { path, before, after, kind } = file
      const isRewritten = kind !== "version" && after && after.size >= before.size / 2
      if (!isRewritten || before.committed || !STATE_FILE.test(path) || isUnder(call.named, path)) continue
      const rewrites = this.#rewrites.get(path) ?? 0
      if (rewrites) Object.assign(file, rewrites > 1 ? ROUTINE : { kind: "minor" }, { isDestroyed: false })
      if (call.isBackground) this.#rewrites.set(path, rewrites + 1)
    }
  }
}
