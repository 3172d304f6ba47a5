// The host waits for no event handler, so all that the next hook relies on is noted at once.

import type { ReplyStreamed, RequestFailed, SafetyEvent } from "../../plugin/events.ts"
import type { Safety } from "../../plugin/safety.ts"
import { tooOld } from "../versions.ts"
import type { ErrorEvent, HostEvent, Message, Part, SessionInfo, StatusEvent, ToolPart, UserMessage } from "./api.ts"
import type { Connection } from "./host.ts"
import { modelIdOf } from "./models.ts"
import { causeOf, isHostRejection } from "./results.ts"
import { newStep, type Session, track } from "./sessions.ts"
import { CONFIRM_TITLE, STUB } from "./stub.ts"
import { createTurns } from "./turns.ts"

type ProviderError = Pick<RequestFailed, "message" | "status" | "retryInMs">

/** After a reply that ends for one of these reasons, the host sends another request. */
const GOES_ON = ["tool-calls", "unknown"]

export function createEventHook(connection: Connection, safety: Safety) {
  const { sessions, asker } = connection
  const turns = createTurns(connection, safety)
  const onFailure = (error: unknown) => safety.recordError("event", error)
  const emit = (session: Session, event: SafetyEvent) => track(session, safety.hooks.event?.({ event }), onFailure)

  function emitIfKnown(event: SafetyEvent & { sessionID: string }) {
    const session = sessions.get(event.sessionID)
    if (session) emit(session, event)
  }

  /** A subagent's parent waits too, since it may be told what became of the subagent. */
  function offerRetry(session: Session, event: ReplyStreamed | RequestFailed) {
    if (!session.step || session.step.isRestarted) return
    const work = turns.offerRetry(session, session.step, event)
    track(session, work, onFailure)
    if (session.parentID) track(sessions.of(session.parentID), work, () => {})
  }

  function onSession(type: "session.created" | "session.deleted", { id, title, parentID, version }: SessionInfo) {
    if (parentID && title === CONFIRM_TITLE) return
    const warning = type === "session.created" && !parentID && version && tooOld(version)
    if (warning) connection.host.notify({ level: "error", text: warning })
    emit(Object.assign(sessions.of(id), { parentID, met: true }), { type, sessionID: id })
    if (type === "session.deleted") sessions.delete(id)
  }

  function onMessage(info: Message["info"]) {
    const session = sessions.get(info.sessionID)
    if (!session) return
    if (info.role === "assistant") session.answering = info.agent === STUB ? undefined : modelIdOf(info)
    else if (info.agent !== STUB && info.time.created > (session.user?.time.created ?? 0))
      onHostsUserMessage(session, info)
  }

  /** A user's message that passed no hook: the host wrote it, as after a compaction, or copied it into a fork. */
  function onHostsUserMessage(session: Session, user: UserMessage) {
    const [from] =
      sessions.entries().find(([, other]) => other.reported && other.user?.time.created === user.time.created) ?? []
    session.user = { ...user }
    if (from && !session.reported) emit(session, { type: "session.forked", sessionID: user.sessionID, from })
  }

  function onToolPart(session: Session, sessionID: string, { tool, callID, state }: ToolPart) {
    const { status, input: args, error = "" } = state
    if (session.step && (status === "pending" || status === "running")) session.step.calledTools = true
    if (status !== "error" || session.reported?.has(callID)) return
    session.reported?.add(callID)
    if (session.step && isHostRejection(error)) session.step.how = "rejected"
    emit(session, { type: "tool.failed", tool, sessionID, callID, args, error, cause: causeOf(error) })
  }

  function onPart(part: Part & { sessionID: string }) {
    const { sessionID } = part
    const session = sessions.get(sessionID)
    // A fork announces the whole history again, before any request of its own.
    if (!session?.reported || !session.answering) return
    if (part.type === "tool") onToolPart(session, sessionID, part)
    if (part.type !== "step-finish") return
    const { step } = session
    const isResent = GOES_ON.includes(part.reason)
    if (step && !step.calledTools && !isResent) step.how ??= "finished"
    const unfinishedReply = isResent && !step?.calledTools ? step?.text : undefined
    session.isRequestOpen = false
    emit(session, { type: "step.ended", sessionID, model: session.answering, cost: part.cost, unfinishedReply })
  }

  /** The host announces the end of a request only if its reply came whole. */
  function endFailedRequest(session: Session, sessionID: string) {
    const { isRequestOpen, answering: model } = session
    session.isRequestOpen = false
    if (isRequestOpen && model) emit(session, { type: "step.ended", sessionID, model, cost: 0, failed: true })
  }

  function onDelta(sessionID: string, delta: string) {
    const session = sessions.get(sessionID)
    const text = session?.answering && session.step?.streamed.add(delta)
    if (session && text) offerRetry(session, { type: "reply.streamed", sessionID, text, canRetry: !session.parentID })
  }

  function onProviderError(session: Session, sessionID: string, error: ProviderError) {
    const { answering: model, parentID } = session
    if (model) offerRetry(session, { type: "request.failed", sessionID, model, canRetry: !parentID, ...error })
  }

  function onStatus(event: StatusEvent) {
    const { sessionID, status } = event
    const session = sessions.get(sessionID)
    if (!session) return
    endFailedRequest(session, sessionID)
    session.busy = status.type !== "idle"
    if (status.type === "idle") {
      asker.withdraw("the turn was stopped", sessionID)
      turns.onIdle(session, event)
    } else if (status.type === "retry") {
      onProviderError(session, sessionID, { message: status.message, retryInMs: status.next - Date.now() })
    } else if (session.prompted) Object.assign(session, { prompted: false, step: session.step ?? newStep() })
  }

  function onError(event: ErrorEvent) {
    const { sessionID = "", error } = event
    const session = sessions.get(sessionID)
    if (!session?.step) return
    // The abort is ours and the turn goes on, so clients are not shown it.
    if (session.step.isRestarted) return void delete event.error
    session.step.how = error?.name === "MessageAbortedError" ? "aborted" : "error"
    if (error?.name !== "APIError" && error?.name !== "UnknownError") return
    onProviderError(session, sessionID, { message: error.data?.message ?? "", status: error.data?.statusCode })
  }

  return ({ event: { type, properties } }: { event: HostEvent }) => {
    if (type === "message.part.delta") onDelta(properties.sessionID, properties.delta)
    else if (type === "message.part.updated") onPart(properties.part)
    else if (type === "message.updated") onMessage(properties.info)
    else if (type === "session.status") onStatus(properties)
    else if (type === "session.error") onError(properties)
    else if (type === "permission.asked" && properties.tool) {
      const { sessionID, id: promptID, tool } = properties
      emitIfKnown({ type: "prompt.opened", sessionID, promptID, callID: tool.callID })
    } else if (type === "permission.replied")
      emitIfKnown({ type: "prompt.closed", sessionID: properties.sessionID, promptID: properties.requestID })
    else if (type === "session.created" || type === "session.deleted") onSession(type, properties.info)
  }
}
