import { type Activity, activityOf, EDITING_TOOLS } from "./activity.ts"
import { isFiltered, toneOf } from "./error-class.ts"
import { type Excerpt, excerptOf } from "./excerpt.ts"
import { FailureRun } from "./failure-run.ts"
import { callPrint, resultPrint } from "./fingerprint.ts"
import { type FinishedCall, isBlank, wasHumansChoice } from "./finished-call.ts"
import { type Loop, Repetition } from "./repetition.ts"

export interface ProgressSettings {
  threshold: number
  rolling_window: number
  error_class_filter: string[]
}

export const DEFAULT_PROGRESS_SETTINGS: ProgressSettings = {
  threshold: 3,
  rolling_window: 10,
  error_class_filter: ["rate_limit", "overloaded"],
}

/** The agent looks stuck. Each call that shows it makes a new alarm. */
export interface Alarm extends Excerpt {
  kind: "failures" | Loop["kind"]
  summary: string
  /** 1 at first, and one more for each step that stays stuck. */
  strikes: number
  /** Whether the call that raised it failed. */
  failed: boolean
}

/** New successes in a row that count as recovery, whatever their kind. */
const FRESH_CALLS = 5

/** One session's account of outcomes. It holds hashes and short excerpts, in bounded space. */
export class Progress {
  /** The latest alarm, until the agent recovers. */
  alarm?: Alarm
  /** The latest call, if it failed. */
  failure?: Excerpt
  /** Successful calls whose result was new. */
  advances = 0

  readonly #redact: (text: string) => string
  readonly #repetition = new Repetition()
  readonly #run = new FailureRun()
  #stuckOn?: Activity
  #freshCalls = 0
  #struckInStep?: number

  constructor(redact = (text: string) => text) {
    this.#redact = redact
  }

  /** Failures in a row. */
  get failures(): number {
    return this.#run.length
  }

  /** Failures in a row that make no progress: the same call or error recurs. */
  get recurring(): number {
    return this.#run.recurring
  }

  get chain(): readonly Excerpt[] {
    return this.#run.chain
  }

  /** Whatever failed or looped last has been overcome. */
  get hasRecovered(): boolean {
    return this.#stuckOn === undefined
  }

  restartChain(): void {
    this.#run.restartChain()
  }

  /** Returns the alarm that this call raises. Calls that share a `step` came in one reply, and earn one strike. */
  record(call: FinishedCall, settings = DEFAULT_PROGRESS_SETTINGS, step?: number): Alarm | undefined {
    this.failure = undefined
    if (wasHumansChoice(call)) return undefined
    const failed = Boolean(call.cause || call.cutShort || call.exit)
    const print = callPrint(call)
    const sighting = {
      call: print,
      check: print,
      result: resultPrint(call),
      blank: isBlank(call.output),
      waits: false,
      edits: EDITING_TOOLS.has(call.tool),
    }
    const { isNew, loop } = this.#repetition.see(sighting, settings.rolling_window)
    if (!failed) this.#succeed(call, isNew)
    else if (!isFiltered(call, settings.error_class_filter)) {
      this.failure = excerptOf(call, this.#redact)
      this.#run.add(sighting, this.failure)
      this.#getStuckOn(call)
      if (this.failures >= settings.threshold)
        return this.#raise(
          call,
          { kind: "failures", summary: `${this.failures} calls in a row failed`, earlier: 0, inDoubt: false },
          step,
        )
    }
    if (!loop || (loop.inDoubt && !failed && toneOf(call.output) === "pass")) return undefined
    return this.#raise(call, loop, step)
  }

  #raise(call: FinishedCall, sign: Omit<Loop, "kind"> & Pick<Alarm, "kind">, step?: number): Alarm {
    const isNewStep = step === undefined || step !== this.#struckInStep
    this.#struckInStep = step
    this.#getStuckOn(call)
    const strikes = (this.alarm?.strikes ?? 0) + Number(isNewStep)
    this.alarm = {
      ...excerptOf(call, this.#redact),
      kind: sign.kind,
      summary: sign.summary,
      strikes,
      failed: !!this.failure,
    }
    return this.alarm
  }

  #getStuckOn(call: FinishedCall): void {
    this.#stuckOn = Math.max(this.#stuckOn ?? 0, activityOf(call)) as Activity
    this.#freshCalls = 0
  }

  #succeed(call: FinishedCall, isNew: boolean): void {
    this.#run.end()
    if (!isNew) return
    this.advances++
    if (this.#stuckOn === undefined) return
    if (++this.#freshCalls < FRESH_CALLS && activityOf(call) < this.#stuckOn) return
    this.#stuckOn = undefined
    this.alarm = undefined
  }
}
