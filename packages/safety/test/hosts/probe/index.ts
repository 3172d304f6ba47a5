// A plugin whose one feature records what an adapter tells it, and acts on words in the agent's calls.
import { appendFileSync } from "node:fs"
import { join } from "node:path"
import { compose } from "../../../src/core/compose.ts"
import { pluginOf } from "../../../src/hosts/index.ts"

const mask = (text) => text.replaceAll("hunter2", "[masked]")
const record = (entry) => appendFileSync(join(process.env.HOME, "probe.jsonl"), `${JSON.stringify(entry)}\n`)

function create(_config, { host, approvals, notify }) {
  const overBudget = new Set()

  async function before(call, { args }) {
    record({ type: "before", ...call, args })
    if (call.tool === "execute") return
    const text = JSON.stringify(args)
    const objection = { feature: "probe", rule: "probe.rule", subject: text, reason: "A reason." }
    approvals.settings = { trustAutomatic: false, timeoutMs: text.includes("BRIEFLY") ? 200 : 60_000 }
    if (text.includes("DENY")) approvals.review(call, args).deny(objection)
    if (text.includes("ASK")) approvals.review(call, args).raise(objection)
    if (text.includes("STRONG")) await host.switchModel(call.sessionID, { id: "mock/strong", effort: "high" })
    if (text.includes("CHEAP")) await host.switchModel(call.sessionID, { id: "mock/cheap" })
    if (text.includes("HALT")) await host.stopTurn(call.sessionID)
    if (text.includes("OVERSPEND")) overBudget.add(call.sessionID)
    if (text.includes("NOTIFY")) notify({ level: "warning", text: "A notice.", sessionID: call.sessionID })
    if (args.content === "[masked]") Object.assign(args, { content: "hunter2" })
  }

  async function event({ event }) {
    const { type, sessionID } = event
    if (type === "turn.stopping" && event.text === "Half done.") event.nextPrompt = "Carry on."
    const cost = type === "turn.ended" ? { treeCost: await host.cost(sessionID) } : {}
    record({ ...event, ...cost, parent: host.parentOf(sessionID), current: host.modelOf(sessionID) })
  }

  const hooks = {
    event,
    "tool.execute.before": before,
    "tool.execute.after"(call, result) {
      record({ type: "after", ...call, ...result, output: undefined, copies: undefined })
      Object.assign(result, { output: mask(result.output), copies: result.copies.map(mask) })
    },
    "experimental.chat.messages.transform"({ sessionID }, { texts, notes }) {
      for (const entry of texts.filter(({ text }) => text !== mask(text))) {
        record({ type: "masked", sessionID, source: entry.source })
        entry.text = mask(entry.text)
      }
      notes.push("A note.")
    },
    async "experimental.chat.system.transform"({ sessionID }, { system }) {
      system.push("A fragment.")
      if (overBudget.delete(sessionID)) await host.stopTurn(sessionID)
    },
    "experimental.text.complete"(_input, output) {
      output.text = output.text.replace("<eos>", "")
    },
  }

  function textStream() {
    const chunks = []
    const push = (chunk) => chunks.push(chunk) && ""
    return { push, end: () => chunks.join("").replace("<eos>", "") }
  }

  const commands = [
    { name: "echo", description: "Replies", run: (args) => ({ reply: `You said ${args}.` }) },
    { name: "relay", description: "Prompts", run: (args) => ({ prompt: `Relayed: ${args}` }) },
    { name: "efforts", description: "Lists", run: async () => ({ reply: JSON.stringify(await host.models()) }) },
  ]
  return { hooks, commands, textStream }
}

const probe = { config: { name: "probe", defaults: {}, shape: () => ({}) }, skills: ["diagnose-tool-failure"], create }

export default pluginOf(async (host) => compose([probe], host))
