/** Why a feature stops a call, or wants a human to see it first. */
export interface Objection {
  feature: string
  rule: string
  /** The part of the call that is objected to: one invocation, or an operation and its file. */
  subject: string
  reason: string
  /** A safe alternative. */
  instead?: string
}

/** Starts every refusal, so that one can be recognised in a host's record of a failed call. */
export const REFUSAL_PREFIX = "Stopped by the safety plugin"

const NO_DETOUR = "Do not try to reach the same effect another way."

/** Thrown from `tool.execute.before`. The model reads its message. */
export class Refusal extends Error {
  constructor(objections: readonly Objection[], outcome: string) {
    const parts = objections.map(({ rule, subject, reason, instead }) =>
      [`Rule ${rule}: ${subject}`, `Reason: ${reason}`, ...(instead ? [`Instead: ${instead}`] : [])].join("\n"),
    )
    super([`${REFUSAL_PREFIX}. The call did not run.`, ...parts, `${outcome} ${NO_DETOUR}`].join("\n"))
  }
}
