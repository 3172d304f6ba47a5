// The host's own permission prompt comes after the checkpoint, and the user may go on working while it is open.
// No hook comes between the answer and the call, so the checkpoint is taken again and again until then.
import { setTimeout } from "node:timers/promises"
import type { Call } from "./calls.ts"
import type { Tracker } from "./tracker.ts"

/** Less than it takes to go from an editor to the prompt. */
const SHORTEST_REST_MS = 250
/** A prompt may stay open all night, so the looks take no more than a twentieth of the time. */
const REST_FACTOR = 20

export class HostPrompts {
  readonly #calls = new Map<string, Call>()

  constructor(readonly tracker: Tracker) {}

  /** Resolves when the prompt has closed, or the call has ended. */
  async open(promptID: string, callID: string): Promise<void> {
    const call = this.tracker.running.get(callID)
    if (!call) return
    this.#calls.set(promptID, call)
    call.isWaiting = true
    for (let tookMs = 0; this.#calls.has(promptID) && this.tracker.running.has(callID); ) {
      await setTimeout(Math.max(SHORTEST_REST_MS, REST_FACTOR * tookMs), undefined, { ref: false })
      const startedAt = Date.now()
      await this.tracker.renew(call)
      tookMs = Date.now() - startedAt
    }
    this.close(promptID)
  }

  close(promptID: string): void {
    const call = this.#calls.get(promptID)
    if (call) Object.assign(call, { isWaiting: false, startedAt: Date.now() })
    this.#calls.delete(promptID)
  }
}
