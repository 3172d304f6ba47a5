// A prompt is raised in a throwaway child session, so the call still meets the user's rules and plan mode afterwards.

import { setTimeout as sleep } from "node:timers/promises"
import { messageOf } from "../../platform/text.ts"
import type { Answer, Prompt } from "../../plugin/host.ts"
import { type Reading, startReading } from "../automatic.ts"
import { type Client, dataOf, type HostEvent, type ToolContext } from "./api.ts"
import { isAcp, isHeadless, wasStartedWithAuto } from "./launch.ts"
import { CONFIRM_TITLE, STUB, STUB_MODEL } from "./stub.ts"

interface Pending extends Prompt {
  rootID: string
  settle(answer: Answer): void
  always?: boolean
  /** Set while the prompt is up. */
  shown?: { id: string; reading: Reading }
}

const NOT_RAISED = "the prompt could not be raised"
/** The TUI lists this under "Allow always". The host's own rule for it matches no later prompt: the gate keeps the grant. */
const ALWAYS = "this rule and target, in this session (/allow lists and revokes)"
const ASK_EVERYTHING = [{ permission: "*", pattern: "*", action: "ask" }]
const CONFIRM_MESSAGE = { agent: STUB, model: STUB_MODEL, parts: [{ type: "text", text: "confirm" }] }

const nobody = (why: string): Answer => ({ kind: "nobody", why })

function answerOfApproval({ shown, always }: Pending): Answer {
  if (!shown) return nobody(NOT_RAISED)
  return shown.reading.tooFast() || wasStartedWithAuto() ? { kind: "automatic" } : { kind: "yes", always }
}

function answerOfRejection(error: unknown): Answer {
  const [start = "", ...feedback] = messageOf(error).split(" with the following feedback: ")
  if (!start.includes("The user rejected permission")) return nobody(`${NOT_RAISED} (${start})`)
  return { kind: "no", feedback: feedback.join("") || undefined }
}

export class Asker {
  /** By the child session's id. */
  private readonly prompts = new Map<string, Pending>()
  private cleaning: Promise<unknown> = Promise.resolve()

  constructor(private readonly client: Client) {}

  /** Clients show the prompts of the open session's children, so ours is a child of the root. */
  async ask(prompt: Prompt, rootID: string): Promise<Answer> {
    try {
      if (isHeadless) return wasStartedWithAuto() ? { kind: "automatic" } : nobody("this run is headless")
      const body = { parentID: rootID, title: CONFIRM_TITLE, permission: ASK_EVERYTHING }
      const child = await dataOf(this.client.session.create({ body }))
      return child ? await this.askIn(child.id, prompt, rootID) : nobody(NOT_RAISED)
    } catch (error) {
      return nobody(`${NOT_RAISED} (${messageOf(error)})`)
    }
  }

  /** The hidden tool. The TUI shows only the permission's name. */
  async confirm({ sessionID, ask }: ToolContext): Promise<string> {
    const pending = this.prompts.get(sessionID)
    if (!pending) return "Not available."
    const answer = await ask({ permission: pending.label, patterns: [sessionID], always: [ALWAYS], metadata: {} })
      .then(() => answerOfApproval(pending))
      .catch(answerOfRejection)
    pending.shown?.reading.stop()
    pending.shown = undefined
    pending.settle(answer)
    return "Answered."
  }

  /** Plugins get the host's events before any client does. */
  onEvent({ type, properties }: HostEvent): void {
    if (type === "permission.replied") {
      const answered = [...this.prompts.values()].find(({ shown }) => shown?.id === properties.requestID)
      if (answered) answered.always = properties.reply === "always"
    }
    if (type !== "permission.asked") return
    const pending = this.prompts.get(properties.sessionID)
    if (!pending) return
    pending.shown = { id: properties.id, reading: startReading() }
    // An editor is shown only the prompts of the session that it opened, and answers by the prompt's id alone.
    if (isAcp) properties.sessionID = pending.rootID
  }

  /** Takes down the prompts of a session, or all. The host leaves them up when a turn is aborted. */
  withdraw(why: string, sessionID?: string): void {
    for (const pending of this.prompts.values()) {
      if (!sessionID || pending.sessionID === sessionID) pending.settle(nobody(why))
    }
  }

  async close(): Promise<void> {
    this.withdraw("the plugin was unloaded")
    await Promise.race([this.cleaning, sleep(500)])
  }

  private askIn(childID: string, prompt: Prompt, rootID: string): Promise<Answer> {
    const { promise: answer, resolve: settle } = Promise.withResolvers<Answer>()
    this.prompts.set(childID, { ...prompt, rootID, settle })
    const timer = setTimeout(settle, prompt.timeoutMs, nobody("nobody answered in time"))
    const turn = this.client.session
      .prompt({ path: { id: childID }, body: CONFIRM_MESSAGE })
      .catch(() => {})
      .then(() => settle(nobody(NOT_RAISED)))
    const cleaned = answer.then(() => {
      clearTimeout(timer)
      return this.remove(childID, turn)
    })
    this.cleaning = Promise.allSettled([this.cleaning, cleaned]).then(() => {})
    return answer
  }

  private async remove(id: string, turn: Promise<void>): Promise<void> {
    const shown = this.prompts.get(id)?.shown
    this.prompts.delete(id)
    if (shown) {
      const path = { id, permissionID: shown.id }
      await this.client.postSessionIdPermissionsPermissionId({ path, body: { response: "reject" } })
    }
    await turn
    await this.client.session.delete({ path: { id } })
  }
}
