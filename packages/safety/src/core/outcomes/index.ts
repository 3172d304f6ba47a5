import type { Service } from "../context.ts"
import { SessionMap } from "../session-map.ts"
import type { FinishedCall } from "./finished-call.ts"
import type { Progress } from "./progress.ts"
import { DEFAULT_PROGRESS_SETTINGS, type ProgressSettings } from "./settings.ts"

export interface Outcomes {
  /** Replaced by the feature whose file holds them. */
  settings(): ProgressSettings
  /** A stronger model has yet to get its chance. Replaced by the feature that would bring it. */
  isHelpComing(sessionID: string): boolean
  /** A new object after each reset, so a `WeakMap` keyed by it is reset and freed with it. */
  of(sessionID: string): Progress
  /** Counts the call that started a stopped subagent as a failure, however the host reports it. */
  failSubagentCall(parentID: string, error: string): void
  /** Forgets one session, or all. */
  reset(sessionID?: string): void
}

/** The one account of how each session's calls end. */
export const outcomes: Service<Outcomes> = (context) => {
  const sessions = new SessionMap<{ progress: Progress; step: number; subagentErrors: string[] }>()
  const sessionOf = (sessionID: string) => sessions.ensure(sessionID, newSession)

  function newSession() {
    const { Progress }: typeof import("./progress.ts") = require("./progress.ts")
    return { progress: new Progress((text, kind) => context.redact(text, kind)), step: 0, subagentErrors: [] }
  }

  function record(sessionID: string, call: FinishedCall) {
    const { progress, step, subagentErrors } = sessionOf(sessionID)
    const output = call.tool === "task" && subagentErrors.shift()
    const counted: FinishedCall = output ? { tool: call.tool, args: call.args, output, cause: "error" } : call
    progress.record(counted, service.settings(), step)
  }

  const service: ReturnType<typeof outcomes> = {
    settings: () => DEFAULT_PROGRESS_SETTINGS,
    isHelpComing: () => false,
    failSubagentCall: (parentID, error) => void sessionOf(parentID).subagentErrors.push(error),
    of: (sessionID) => sessionOf(sessionID).progress,
    reset: (sessionID) => (sessionID === undefined ? sessions.clear() : void sessions.delete(sessionID)),
    hooks: {
      "experimental.chat.system.transform": ({ sessionID }) => void sessionOf(sessionID).step++,
      "tool.execute.after": ({ sessionID, tool, args }, { output, exit, cutShort }) =>
        record(sessionID, { tool, args, output, exit, cutShort }),
      event({ event }) {
        switch (event.type) {
          case "tool.failed":
            return record(event.sessionID, {
              tool: event.tool,
              args: event.args,
              output: event.error,
              cause: event.cause,
            })
          case "session.created":
          case "session.deleted":
          case "human.message":
            return service.reset(event.sessionID)
          case "turn.ended":
            // A subagent's session is seldom deleted, and its next turn would be a new task.
            if (context.host.parentOf(event.sessionID)) service.reset(event.sessionID)
        }
      },
    },
  }
  return service
}
