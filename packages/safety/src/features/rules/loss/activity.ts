// Follows what the agent does, so that its own work can be told from the user's.
import type { Context } from "../../../core/context.ts"
import type { Hooks, ToolCall } from "../../../core/hooks.ts"
import { rootSessionOf } from "../../../core/host.ts"
import { SessionMap } from "../../../core/session-map.ts"
import type { Judgement } from "../../../policy/types.ts"
import { Authorship } from "./authorship.ts"

/** A host may never report a call's end. */
const MAX_RUNNING = 16
const BASELINE_TIMEOUT_MS = 10_000

export function followActivity(context: Context) {
  const authorships = new SessionMap<Authorship>()
  const running = new Map<string, { judgement: Judgement; end(): void }>()
  const authorshipOf = (sessionID: string) =>
    authorships.ensure(rootSessionOf(context.host, sessionID), () => new Authorship())

  function begin({ tool, sessionID, callID }: ToolCall, judgement: Judgement): void {
    running.set(callID, { judgement, end: authorshipOf(sessionID).begin(judgement, tool === "bash") })
    if (running.size > MAX_RUNNING) running.delete(running.keys().next().value ?? "")
  }

  function end({ callID }: ToolCall): void {
    running.get(callID)?.end()
    running.delete(callID)
  }

  /** One `git status` for each human message, while the model is still thinking. */
  async function noteDirtyFiles(authorship: Authorship): Promise<void> {
    const { Repository, repositoryRootOf } = await import("./inspect/repository.ts")
    const root = repositoryRootOf(context.projectRoot)
    if (root)
      authorship.noteDirtyFiles(
        await new Repository(root, AbortSignal.timeout(BASELINE_TIMEOUT_MS)).dirtyFiles({ oneByOne: true }),
      )
  }

  const hooks: Hooks = {
    "tool.execute.after": end,
    event({ event }) {
      if (event.type === "tool.failed") running.delete(event.callID)
      if (event.type === "session.deleted") authorships.delete(event.sessionID)
      if (event.type !== "human.message") return
      const authorship = authorshipOf(event.sessionID)
      noteDirtyFiles(authorship).catch(() => authorship.noteDirtyFiles(undefined))
    },
  }
  return {
    hooks,
    begin,
    authorshipOf,
    isRunning: (callID: string) => running.has(callID),
    runningInvocations: () => [...running.values()].flatMap(({ judgement }) => judgement.invocations),
  }
}
