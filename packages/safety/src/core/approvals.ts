// Features raise objections against a call; this puts them to the human in one prompt, or refuses with a code.
import { fingerprintOf, issueCode, redeemGrant } from "./allow-codes.ts"
import type { Audit } from "./audit.ts"
import type { Hooks, ToolArgs, ToolCall } from "./hooks.ts"
import type { Answer, Host } from "./host.ts"
import { type Objection, Refusal } from "./refusal.ts"
import { messageOf, oneLine } from "./text.ts"

export interface AskSettings {
  trustAutomatic: boolean
  timeoutMs: number
}

/** One call's way past the human. */
export interface Review {
  /** Set it to refuse with a code instead of prompting. */
  unattended: boolean
  /** Adds to the next prompt. */
  raise(objection: Objection): void
  /** Asks about what was raised, and throws unless it is approved. Runs by itself after the last feature. */
  settle(): Promise<void>
  deny(objection: Objection): never
}

export interface Approvals {
  settings: AskSettings
  /** Pass the very `call` object that the hook got: features share a review through it. */
  review(call: ToolCall, args: ToolArgs): Review
  hooks: Hooks
}

interface Dependencies {
  host: Host
  audit: Audit
  redact(text: string): string
}

export const DEFAULT_ASK_SETTINGS: AskSettings = { trustAutomatic: false, timeoutMs: 600_000 }
const SHOWN_OBJECTIONS = 3

/** The first of each rule, so that a run of one kind hides no other kind, and then repeats while there is room. */
function mostTelling(objections: Objection[]): Objection[] {
  const firsts = [...Map.groupBy(objections, ({ rule }) => rule).values()].flatMap((same) => same.slice(0, 1))
  return [...new Set([...firsts, ...objections])].slice(0, Math.max(firsts.length, SHOWN_OBJECTIONS))
}

function labelOf(objections: Objection[]): string {
  const shown = mostTelling(objections)
  const subjects = [...Map.groupBy(shown, ({ subject }) => subject)].map(
    ([subject, same]) => `${subject} — ${same.map(({ reason, rule }) => `${reason} [${rule}]`).join(" ")}`,
  )
  const hidden = objections.length - shown.length
  return subjects.join(" | ") + (hidden ? ` | and ${hidden} more` : "")
}

function createReview(
  { host, audit, redact }: Dependencies,
  settings: () => AskSettings,
  call: ToolCall,
  args: ToolArgs,
) {
  const { sessionID, tool } = call
  const raised: Objection[] = []
  const approved: string[] = []
  const granted: string[] = []

  const tidy = (objection: Objection): Objection => ({
    ...objection,
    subject: oneLine(redact(objection.subject), 200),
    reason: oneLine(redact(objection.reason), 400),
  })

  function record(objections: Objection[], event: string, details?: Record<string, string | undefined>) {
    for (const { feature, rule, subject, reason } of mostTelling(objections)) {
      audit.write({ feature, event, sessionID, tool, rule, subject, reason, ...details })
    }
  }

  async function answerTo(label: string): Promise<Exclude<Answer, { kind: "automatic" }>> {
    if (review.unattended) return { kind: "nobody", why: "the session is unattended" }
    const answer = await host.ask({ sessionID, label, timeoutMs: settings().timeoutMs })
    if (answer.kind !== "automatic") return answer
    return settings().trustAutomatic ? { kind: "yes" } : { kind: "nobody", why: "an automatic approval does not count" }
  }

  function offerCode(fingerprint: string, objections: Objection[], label: string) {
    try {
      const code = issueCode({ fingerprint, label, rules: [...approved, ...objections.map(({ rule }) => rule)] })
      host.notify({ level: "warning", sessionID, text: `Refused: ${label}\nTo let it through once: /allow ${code}` })
      const offer = `The user, and only the user, can let this exact call through once with \`/allow ${code}\` or \`sffmc-safety allow ${code}\`.`
      return { code, offer }
    } catch (error) {
      return { offer: `No approval code could be stored (${messageOf(error)}).` }
    }
  }

  const review: Review = {
    unattended: false,
    raise: (objection) => void raised.push(tidy(objection)),
    async settle() {
      const objections = raised.splice(0)
      if (!objections.length) return
      const fingerprint = fingerprintOf(host.directory, tool, args)
      granted.push(...redeemGrant(fingerprint))
      const byCode = objections.every(({ rule }) => granted.includes(rule))
      const label = labelOf(objections)
      const answer: Answer = byCode ? { kind: "yes" } : await answerTo(label)
      const shown = mostTelling(objections)
      if (answer.kind === "no") {
        record(objections, "ask", { answer: "no" })
        throw new Refusal(shown, answer.feedback ? `The user said no: ${answer.feedback}\n` : "The user said no.")
      }
      if (answer.kind === "nobody") {
        const { code, offer } = offerCode(fingerprint, objections, label)
        record(objections, "ask", { answer: "nobody", why: answer.why, code })
        throw new Refusal(shown, `It needs a human's approval, and none was given: ${answer.why}. ${offer}`)
      }
      approved.push(...objections.map(({ rule }) => rule))
      record(objections, "ask", { answer: byCode ? "code" : "yes" })
    },
    deny(objection) {
      const objections = [tidy(objection)]
      record(objections, "deny")
      throw new Refusal(objections, "This is denied; if it is really needed, say so and leave it to the user.")
    },
  }
  return review
}

export function createApprovals(dependencies: Dependencies): Approvals {
  const reviews = new WeakMap<ToolCall, Review>()
  const approvals: Approvals = {
    settings: DEFAULT_ASK_SETTINGS,
    review(call, args) {
      const review = reviews.get(call) ?? createReview(dependencies, () => approvals.settings, call, args)
      reviews.set(call, review)
      return review
    },
    hooks: { "tool.execute.before": (call) => reviews.get(call)?.settle() },
  }
  return approvals
}
