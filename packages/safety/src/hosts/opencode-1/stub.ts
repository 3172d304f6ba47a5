// Only a plugin's tool can raise a prompt, only a model can call a tool, and only a model can answer in the transcript.
// So the adapter adds a model that runs in this process, with a hidden agent and a hidden tool.
import { type Client, type Config, dataOf, type ModelRef } from "./api.ts"

/** The name of both the provider and the agent. */
export const STUB = "sffmc-safety"
export const STUB_MODEL: ModelRef = { providerID: STUB, modelID: "internal" }
export const CONFIRM_TOOL = "sffmc_confirm"
export const CONFIRM_TITLE = "Safety confirmation"

const AGENT_PROMPT = "Internal to the safety plugin."
const NOT_A_MODEL = "This is the safety plugin's internal stub, not a model. Pick another with /models or /connect."
const CONFIRM_CALL = { index: 0, id: "confirm", type: "function", function: { name: CONFIRM_TOOL, arguments: "{}" } }

function completion(delta: object, reason: string): Response {
  const chunk = JSON.stringify({ choices: [{ index: 0, delta, finish_reason: reason }] })
  return new Response(`data: ${chunk}\n\ndata: [DONE]\n\n`, { headers: { "content-type": "text/event-stream" } })
}

export class Stub {
  /** What to say next in each session. Where nothing is set, the stub calls the confirm tool. */
  readonly replies = new Map<string, string>()
  private config?: Config

  register(config: Config): void {
    this.config = config
    const provider = {
      npm: "@ai-sdk/openai-compatible",
      name: "Safety plugin",
      options: {
        baseURL: "http://sffmc.invalid/v1",
        fetch: (_: unknown, request: RequestInit) => this.answer(request),
      },
      models: { [STUB_MODEL.modelID]: { name: "internal (not a model)", limit: { context: 1e9, output: 1e5 } } },
    }
    config.provider = { ...config.provider, [STUB]: provider }
    config.enabled_providers &&= [...config.enabled_providers, STUB]
    config.agent = { ...config.agent, [STUB]: { mode: "primary", hidden: true, prompt: AGENT_PROMPT } }
    config.permission = { ...config.permission, [CONFIRM_TOOL]: "deny" }
  }

  /** The host takes its default model from the providers that the config lists, so once loaded ours is unlisted. */
  unlist(): void {
    const providers = this.config?.provider
    if (providers?.[STUB]) Object.defineProperty(providers, STUB, { enumerable: false })
  }

  private async answer({ headers, body }: RequestInit): Promise<Response> {
    const { messages } = JSON.parse(String(body)) as { messages: { role: string; content: unknown }[] }
    // Anything else, such as a compaction, must fail: our answer would be stored as its result.
    if (!messages.some(({ role, content }) => role === "system" && String(content).includes(AGENT_PROMPT))) {
      return Response.json({ error: { message: NOT_A_MODEL } }, { status: 400 })
    }
    const sent = new Headers(headers)
    const sessionID = sent.get("x-opencode-session-id") ?? sent.get("x-session-affinity") ?? ""
    const content = this.replies.get(sessionID) ?? (messages.at(-1)?.role === "tool" ? "Done." : undefined)
    this.replies.delete(sessionID)
    if (content !== undefined) return completion({ content }, "stop")
    return completion({ tool_calls: [CONFIRM_CALL] }, "tool_calls")
  }
}

export async function realProviders(client: Client) {
  const known = await dataOf(client.config.providers())
  const providers = known?.providers.filter(({ id }) => id !== STUB) ?? []
  return providers.map((provider) => ({ ...provider, defaultModel: known?.default[provider.id] }))
}
