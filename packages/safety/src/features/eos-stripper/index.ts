import type { LiveConfig } from "../../platform/config/live-config.ts"
import { once } from "../../platform/once.ts"
import { SessionMap } from "../../platform/session-map.ts"
import { count, oneLine } from "../../platform/text.ts"
import type { Repair } from "../../plugin/check.ts"
import type { Context } from "../../plugin/context.ts"
import type { TurnStopping } from "../../plugin/events.ts"
import type { Feature, FeatureInstance, TextStream } from "../../plugin/feature.ts"
import type { ToolCall } from "../../plugin/hooks.ts"
import { repairArguments } from "./arguments.ts"
import { type EosSettings, eosConfig } from "./config.ts"
import { endsInToolCall } from "./leaked-call.ts"
import { Stripper } from "./stripper.ts"
import { compileTokens, type Tokens } from "./tokens.ts"

const MAX_RETRIES = 3
/** GLM's. In a reply they belong to a leaked call, and stay. */
const ARGUMENT_TAG = /<\/?arg_(?:key|value)>/
const NOT_RUN =
  "Your last reply ended in a tool call written as text. It did not run, and there is no result. " +
  "If you still need it, make the call again as a real tool call, not as text in your reply."

function create(config: LiveConfig<EosSettings>, context: Context): FeatureInstance {
  const leaksByHumanMessage = new SessionMap<number>()
  const compiled = new WeakMap<EosSettings, Tokens>()

  const tokens = () => once(compiled, config.value, () => compileTokens(config.value.patterns))

  function textStream(sessionID: string): TextStream {
    const settings = config.value
    return new Stripper(tokens(), (amount) => {
      if (!settings.log_stripped_count) return
      context.audit.write({
        feature: "eos-stripper",
        event: "stripped",
        sessionID,
        reason: count(amount, "token"),
        count: amount,
      })
    })
  }

  function answerLeakedCall(event: TurnStopping) {
    if (event.nextPrompt !== undefined || !endsInToolCall(event.text)) return
    const { sessionID } = event
    const leaks = leaksByHumanMessage.ensure(sessionID, () => 0) + 1
    leaksByHumanMessage.set(sessionID, leaks)
    const retries = leaks <= MAX_RETRIES
    context.audit.write({ feature: "eos-stripper", event: "leaked-call", sessionID, retries })
    if (retries) event.nextPrompt = NOT_RUN
    if (leaks !== MAX_RETRIES + 1) return
    const text = `The model keeps writing tool calls as text, and they did not run. It was told ${MAX_RETRIES} times. Check the tool-call parser or chat template of its server.`
    context.notify({ level: "warning", sessionID, text })
  }

  const repair: Repair = ({ tool, sessionID }, args) => {
    const found = repairArguments(args, tokens)
    if (!found.length) return undefined
    const removed = [...new Set(found)].join(" ")
    context.audit.write({ feature: "eos-stripper", event: "repaired-call", sessionID, tool, reason: removed })
    context.tellModel(
      sessionID,
      `[The control token ${removed} was removed from the ends of your ${tool} call's arguments.]`,
    )
    return undefined
  }

  /** No host lets a plugin rename a call, so the model is told why its tool was not found. */
  function explainToolName({ tool, sessionID }: ToolCall) {
    const [token] = tool.match(tokens().anywhere) ?? ARGUMENT_TAG.exec(tool) ?? []
    if (!token) return
    const name = oneLine(tool.slice(0, tool.indexOf(token)), 64)
    const meant = name ? `the tool "${name}"` : "the tool by its plain name"
    context.tellModel(
      sessionID,
      `[That call did not run: its tool's name held the control token ${token}. Call ${meant}.]`,
    )
  }

  return {
    textStream,
    repairs: [repair],
    hooks: {
      "experimental.text.complete"({ sessionID }, output) {
        const stream = textStream(sessionID)
        output.text = stream.push(output.text) + stream.end()
      },
      event({ event }) {
        if (event.type === "turn.stopping") answerLeakedCall(event)
        if (event.type === "tool.failed") explainToolName(event)
        if (event.type === "human.message") leaksByHumanMessage.delete(event.sessionID)
      },
    },
    health: () => [`removes the built-in tokens and ${count(config.value.patterns.length, "token")} of yours`],
  }
}

export const eosStripper: Feature<EosSettings> = { config: eosConfig, create }
