import type { Excerpt } from "./excerpt.ts"
import type { Sighting } from "./repetition.ts"

const KEPT_FAILURES = 10

/** Failures in a row. */
export class FailureRun {
  length = 0
  /** How many of the latest failures brought nothing new: each repeats a call or an error of this run. */
  recurring = 0
  /** The last of those, oldest first. */
  chain: Excerpt[] = []
  #seen: Sighting[] = []

  add(failure: Sighting, excerpt: Excerpt): void {
    const recurs = this.#seen.some(
      ({ call, result }) => call === failure.call || (result === failure.result && !failure.blank),
    )
    if (!recurs) this.restartChain()
    this.length++
    this.recurring++
    this.chain = [...this.chain, excerpt].slice(-KEPT_FAILURES)
    this.#seen = [...this.#seen, failure].slice(-KEPT_FAILURES)
  }

  restartChain(): void {
    this.recurring = 0
    this.chain = []
  }

  end(): void {
    this.restartChain()
    this.length = 0
    this.#seen = []
  }
}
