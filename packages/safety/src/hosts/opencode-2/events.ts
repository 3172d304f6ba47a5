import type { SafetyEvent, TurnEnd } from "../../plugin/events.ts"
import type { Safety } from "../../plugin/safety.ts"
import type { HostEvent, ModelRef } from "./api.ts"
import { MARKER_EVENT } from "./channel.ts"
import { type Connection, modelIdOf } from "./host.ts"
import { fromOpenCode2 } from "./names.ts"
import { failureOf } from "./results.ts"
import { reportStreamed } from "./retries.ts"
import { newStep, type Session } from "./sessions.ts"
import { reportFailure } from "./tools.ts"

/** Each type of event has some of these. */
interface Data {
  sessionID: string
  parentID?: string
  model: ModelRef
  cost?: number
  text: string
  delta: string
  id: string
  name: string
  error: { type: string; message: string }
  marker: string
  /** The call that a prompt is about. Our own prompts have none. */
  source?: { id: string }
  requestID: string
}

type Handler = (data: Data, session: Session) => unknown

function handlersOf({ api, sessions, asker, transcript }: Connection, safety: Safety): Record<string, Handler> {
  const emit = (event: SafetyEvent) => safety.hooks.event?.({ event })

  const onDelta: Handler = ({ sessionID, delta }, { step }) => step && reportStreamed(safety, sessionID, step, delta)

  function endStep({ sessionID, cost, error }: Data, { step }: Session) {
    if (!step?.model || step.hasEnded) return
    step.hasEnded = true
    // With a cost, the reply reached its end, for a reason that the host does not know.
    const isUnfinished =
      error?.type === "provider.invalid-output" && cost !== undefined && !step.calls.size && !step.isCut
    const outcome = { failed: error && true, unfinishedReply: isUnfinished ? step.text : undefined }
    return emit({ type: "step.ended", sessionID, model: modelIdOf(step.model), cost: cost ?? 0, ...outcome })
  }

  function endCompaction({ sessionID, cost, error, ...data }: Data, session: Session) {
    const model = data.model ?? session.model ?? session.defaultModel
    if (!model || cost === undefined) return
    return emit({ type: "step.ended", sessionID, model: modelIdOf(model), cost, failed: error && true })
  }

  async function resume(sessionID: string, session: Session) {
    session.step = newStep()
    await api.session.synthetic({ sessionID, text: "Go on.", description: "Going on with another model", resume: true })
  }

  async function endTurn(sessionID: string, session: Session, how: TurnEnd) {
    asker.withdraw({ kind: "no" }, sessionID)
    await emit({ type: "turn.ended", sessionID, how })
    session.step = undefined
    if (!session.parentID) await transcript.flush(sessionID)
  }

  return {
    "session.created": ({ sessionID }) => emit({ type: "session.created", sessionID }),
    async "session.forked"({ sessionID, parentID: from = "" }) {
      await sessions.refreshModel(sessionID)
      await emit({ type: "session.forked", sessionID, from })
    },
    async "session.deleted"({ sessionID }) {
      asker.withdraw({ kind: "no" }, sessionID)
      await emit({ type: "session.deleted", sessionID })
      sessions.delete(sessionID)
    },
    // A switch of ours may have overtaken the one that this event is about, so the host is asked.
    "session.model.selected": ({ sessionID }) => sessions.refreshModel(sessionID),
    "session.execution.started"(_, session) {
      session.step ??= newStep()
    },
    "session.step.started"({ model }, { step }) {
      if (step) Object.assign(step, { model, hasEnded: false })
    },
    "session.text.delta": onDelta,
    "session.reasoning.delta": onDelta,
    "session.text.ended"({ text }, { step }) {
      if (step) step.text += text
    },
    // A call with broken JSON reaches no hook, and the event of its failure does not name the tool.
    "session.tool.input.started"({ id, name }, { step }) {
      if (!step?.calls.has(id)) step?.calls.set(id, { ...fromOpenCode2(name, {}), reported: false })
    },
    "session.tool.failed"({ sessionID, id, error }, { step }) {
      const call = step?.calls.get(id)
      if (!step || !call) return
      const failure = failureOf(error)
      step.rejected ||= error.type === "aborted" && failure.cause === "rejected"
      return reportFailure(safety, sessionID, id, call, failure)
    },
    "permission.asked": ({ sessionID, id, source }) =>
      source && emit({ type: "prompt.opened", sessionID, promptID: id, callID: source.id }),
    "permission.replied": ({ sessionID, requestID }) => emit({ type: "prompt.closed", sessionID, promptID: requestID }),
    "session.step.ended": endStep,
    "session.step.failed": endStep,
    "session.retry.scheduled": endStep,
    "session.compaction.ended": endCompaction,
    "session.compaction.failed": endCompaction,
    "session.execution.succeeded": ({ sessionID }, session) => endTurn(sessionID, session, "finished"),
    "session.execution.failed": ({ sessionID }, session) =>
      session.step?.resumesOnError ? resume(sessionID, session) : endTurn(sessionID, session, "error"),
    "session.execution.interrupted": ({ sessionID }, session) =>
      endTurn(sessionID, session, session.step?.rejected ? "rejected" : "aborted"),
  }
}

/** Handles the host's events one after another, until the plugin is unloaded. */
export async function followEvents(connection: Connection, safety: Safety) {
  const { api, sessions, channel } = connection
  const handlers = handlersOf(connection, safety)

  async function handle({ type, location, data }: HostEvent<Data>) {
    if (location && location.directory !== api.location.directory) return
    if (type === MARKER_EVENT) return channel.markerArrived(data.marker)
    if (type === "session.created" && location) sessions.add(data.sessionID, data)
    if (type === "session.forked" && sessions.has(data.parentID ?? "")) await sessions.meet(data.sessionID)
    const session = sessions.get(data.sessionID)
    if (session) await handlers[type]?.(data, session)
  }

  for await (const event of api.event.subscribe<Data>({ types: [MARKER_EVENT, ...Object.keys(handlers)] })) {
    await handle(event).catch((error) => safety.recordError(event.type, error))
  }
}
