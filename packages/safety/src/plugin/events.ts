import type { Finding } from "../policy/index.ts"
import type { ToolArgs, ToolCall } from "./hooks.ts"

/** Why a call ended without reaching `tool.execute.after`. */
export type FailureCause =
  | "error" // the tool threw, or an MCP server answered with an error
  | "invalid" // unknown tool or broken arguments
  | "refused" // stopped by a plugin or by the user's permission rules
  | "rejected" // a human answered no
  | "aborted"

/** Why our own gate refused a call. */
export interface RefusalDetails {
  findings: readonly Finding[]
  /** For `/allow`. */
  code?: string
}

export interface Failure {
  error: string
  cause: FailureCause
  refusal?: RefusalDetails
}

export type TurnEnd = "finished" | "aborted" | "rejected" | "error"

/** The agent is about to stop by itself. The adapter waits for the handlers, then sends `nextPrompt` if one was set. */
export interface TurnStopping {
  type: "turn.stopping"
  sessionID: string
  /** The text of the agent's last reply. */
  text: string
  /** What it has running in the background. The host wakes the agent when that ends. */
  background?: "subagent" | "command"
  /** One slot, so that one stop is never continued twice. It does not count as a human's message. */
  nextPrompt?: string
}

/** One model request is over. Each try counts, whether or not it was answered; a request for a title does not. */
export interface StepEnded {
  type: "step.ended"
  sessionID: string
  model: string
  /** The host's figure in US dollars: 0 for a model with no price, or a reply with no usage. */
  cost: number
  /** It failed or was cut off, so a `cost` of 0 says nothing about the model's price. */
  failed?: boolean
  /** The text of a reply that made no call and did not end properly. The host sends the request again. */
  unfinishedReply?: string
}

/** A handler may have the request given up and sent anew. The turn goes on, with no event for its end. */
interface Retryable {
  sessionID: string
  /** False where the host cannot go on after that, as in a subagent on OpenCode 1. */
  canRetry: boolean
  retry?: boolean
}

/** The next few hundred characters of a reply's text or reasoning, as it streams. */
export interface ReplyStreamed extends Retryable {
  type: "reply.streamed"
  text: string
}

/** The provider answered with an error. The host sends nothing more until the handlers are done. */
export interface RequestFailed extends Retryable {
  type: "request.failed"
  model: string
  message: string
  /** The HTTP status, if the host tells it. */
  status?: number
  /** When the host will try again by itself. Unset if it gives up. */
  retryInMs?: number
}

/** What adapters report, each once. A session may first appear in any event or hook. */
export type SafetyEvent =
  | { type: "session.created"; sessionID: string }
  | { type: "session.deleted"; sessionID: string }
  /** The new session holds a copy of the history of `from`, and is on the same model. */
  | { type: "session.forked"; sessionID: string; from: string }
  /** A subagent has its brief, and has yet to send a request. */
  | { type: "subagent.started"; sessionID: string }
  /** A human's prompt: never a subagent's brief, a continuation or a slash command that we answer. */
  | { type: "human.message"; sessionID: string }
  | ({ type: "tool.failed"; args: ToolArgs } & Failure & ToolCall)
  /** The host itself asks the user about a call that has passed the gate. It does not wait for the handlers. */
  | { type: "prompt.opened"; sessionID: string; promptID: string; callID: string }
  | { type: "prompt.closed"; sessionID: string; promptID: string }
  | ReplyStreamed
  | RequestFailed
  | StepEnded
  | TurnStopping
  | { type: "turn.ended"; sessionID: string; how: TurnEnd }
  /** The host is unloading the plugin. The adapter waits for the handlers. */
  | { type: "plugin.closing" }
