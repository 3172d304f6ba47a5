// No host says who answered a prompt, so an automatic approval is told by its client's flags and by its speed.
import { availableParallelism, loadavg } from "node:os"

const AUTO_FLAG = /^--(auto|yolo|dangerously-skip-permissions)(=true)?$/
const READING_MS = 300
/** Even on a swamped machine, a person must be able to say yes. */
const MAX_LOAD_FACTOR = 10
const TICK_MS = 25

export const hasAutoFlag = (argv: readonly string[]) => argv.some((argument) => AUTO_FLAG.test(argument))

export interface Reading {
  /** Whether an answer that came now would be faster than a person can read the prompt. */
  tooFast(): boolean
  stop(): void
}

/**
 * Call it when the prompt is raised. A busy machine slows a program's answer too, so the limit grows with the load,
 * and time is counted in timer ticks: a stall of this process, however long, counts as one.
 */
export function startReading(): Reading {
  let elapsedMs = 0
  const timer = setInterval(() => {
    elapsedMs += TICK_MS
    if (elapsedMs >= READING_MS * MAX_LOAD_FACTOR) clearInterval(timer)
  }, TICK_MS).unref()
  return {
    tooFast() {
      const load = (loadavg()[0] ?? 0) / availableParallelism()
      return elapsedMs < READING_MS * Math.min(MAX_LOAD_FACTOR, Math.max(1, load))
    },
    stop: () => clearInterval(timer),
  }
}
