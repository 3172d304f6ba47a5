// One run of a script file. It is analysed apart from the command line, whose state and limits it leaves alone.
import { LimitError } from "../../shell/limits.ts"
import { Scope } from "../../shell/scope.ts"
import type { Location } from "../../shell/source.ts"
import { walkFile } from "../../shell/walk.ts"
import { Emitter } from "../analysis/emitter.ts"
import type { Invocation } from "../types.ts"

class ScriptRun {
  /** For what is not shell text. Its invocation is the one that runs the script. */
  readonly emit: Emitter

  constructor({ analysis, invocation, cwd, frame: { place, container } }: Emitter) {
    this.emit = new Emitter(analysis.forScript(), invocation, { place, container, parent: invocation }, cwd)
  }

  /** A new shell. One that `source` uses also has the variables that are not exported. */
  scope(cwd = this.emit.cwd, parameters?: readonly string[], isSourced = false): Scope {
    const { env, exported } = this.emit.invocation
    return new Scope(cwd, isSourced ? env : new Map([...env].filter(([name]) => exported?.has(name))), parameters)
  }

  shell(text: string, start: Location, scope: Scope): void {
    const { analysis, frame } = this.emit
    walkFile(text, start, scope, analysis.machine(frame))
  }
}

function runsItself({ argv, cwd, parent }: Invocation): boolean {
  for (let outer = parent; outer; outer = outer.parent)
    if (outer.cwd === cwd && outer.argv.length === argv.length && outer.argv.every((word, at) => word === argv[at]))
      return true
  return false
}

/** What has been found by the time that a limit is passed still counts. The rest is left to the checkpoint and the fence. */
export function follow(emit: Emitter, read: (run: ScriptRun) => void): void {
  if (runsItself(emit.invocation)) return
  try {
    const run = new ScriptRun(emit)
    run.emit.analysis.shared.budget.nested(() => read(run))
  } catch (error) {
    if (!(error instanceof LimitError)) throw error
  }
}
