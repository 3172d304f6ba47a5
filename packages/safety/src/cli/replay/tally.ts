/** In the order they are reported. */
const OUTCOMES = ["denied", "asked", "checked", "withheld", "masked", "stuck"] as const
export type Outcome = (typeof OUTCOMES)[number]

export interface Hit {
  outcome: Outcome
  rule: string
  /** Masked, and one line. */
  subject: string
}

export interface Occurrence {
  time: number
  sessionID: string
  directory: string
}

export interface RuleTotal {
  outcome: Outcome
  rule: string
  times: number
  /** Newest first. */
  examples: (Occurrence & { subject: string })[]
}

/** Counts hits by outcome and rule, in space that does not grow with the history. */
export class Tally {
  private readonly totals = new Map<string, RuleTotal>()

  constructor(private readonly keptExamples: number) {}

  add({ outcome, rule, subject }: Hit, occurrence: Occurrence): void {
    const key = `${outcome} ${rule}`
    const total = this.totals.get(key) ?? { outcome, rule, times: 0, examples: [] }
    this.totals.set(key, total)
    total.times++
    total.examples.unshift({ ...occurrence, subject })
    total.examples.sort((a, b) => b.time - a.time).splice(this.keptExamples)
  }

  rules(): RuleTotal[] {
    const rank = ({ outcome }: RuleTotal) => OUTCOMES.indexOf(outcome)
    return [...this.totals.values()].sort((a, b) => rank(a) - rank(b) || b.times - a.times)
  }
}
