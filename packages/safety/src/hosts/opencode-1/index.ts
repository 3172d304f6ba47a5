import type { Registrations } from "../../plugin/hooks.ts"
import type { Start } from "../../plugin/safety.ts"
import type { Client, Config, ToolContext } from "./api.ts"
import { createEventHook } from "./events.ts"
import { connect } from "./host.ts"
import { createMessageHooks } from "./messages.ts"
import { createRequestHooks } from "./requests.ts"
import { createShellHooks } from "./shell.ts"
import { CONFIRM_TOOL } from "./stub.ts"
import { createToolHooks } from "./tools.ts"

/** A template that expands to nothing. Given the arguments, the host would run any !`command` in them. */
const NO_ARGUMENTS = "$999999"

/** Starts the features, and returns the hooks that OpenCode 1 calls. Waiting for the client here would hang the host. */
export async function server(input: unknown, start: Start) {
  const { client, directory = process.cwd() } = (input ?? {}) as { client: Client; directory?: string }
  const connection = connect(client, directory)
  const { host, sessions, asker, notices, stub, agentsWithModels } = connection
  const safety = await start(host)
  const { hooks } = safety
  const tools = createToolHooks(connection, safety)
  const requests = createRequestHooks(connection, safety)
  const shell = createShellHooks(host, safety, safety.fence)
  const messages = createMessageHooks(connection, safety)

  /** A throw from a hook would end the turn. */
  function guarded<Args extends unknown[], Value>(where: string, hook: (...args: Args) => Value | Promise<Value>) {
    return async (...args: Args) => {
      try {
        return await hook(...args)
      } catch (error) {
        safety.recordError(where, error)
      }
    }
  }

  async function configure(config: Config) {
    shell.configure(config)
    for (const [name, agent] of Object.entries(config.agent ?? {})) if (agent?.model) agentsWithModels.add(name)
    stub.register(config)
    const registrations: Registrations = { commands: [], skills: [] }
    await hooks.config?.(registrations)
    const commands = registrations.commands.map(({ name, description }) => [
      name,
      { description, template: NO_ARGUMENTS },
    ])
    config.command = { ...config.command, ...Object.fromEntries(commands) }
    config.skills = { ...config.skills, paths: [...(config.skills?.paths ?? []), ...registrations.skills] }
  }

  async function command(...args: Parameters<typeof messages.command>) {
    const outcome = await guarded("command", messages.command)(...args)
    if (outcome === "drop") throw new Error("The safety plugin answered in a toast, since a turn is running.")
  }

  async function dispose() {
    await asker.close()
    await Promise.all([...sessions.values()].map(({ handling }) => handling))
    await hooks.event?.({ event: { type: "plugin.closing" } })
  }

  const followEvent = createEventHook(connection, safety)
  function event(input: Parameters<typeof followEvent>[0]) {
    followEvent(input)
    asker.onEvent(input.event)
    if (input.event.type === "session.status") notices.onIdle(input.event.properties.sessionID)
  }

  const confirm = (_: unknown, context: ToolContext) => asker.confirm(context)

  return {
    config: guarded("config", configure),
    event: guarded("event", event),
    tool: { [CONFIRM_TOOL]: { description: "Internal to the safety plugin.", args: {}, execute: confirm } },
    "tool.execute.before": tools.before,
    "tool.execute.after": guarded("after", tools.after),
    "shell.env": guarded("fence", shell.environment),
    "permission.ask": guarded("permission", tools.permission),
    "command.execute.before": command,
    "chat.message": guarded("message", messages.arrive),
    "chat.params": guarded("request", requests.params),
    "experimental.session.compacting": guarded("compaction", requests.compacting),
    "experimental.chat.messages.transform": guarded("history", requests.messages),
    "experimental.chat.system.transform": guarded("system prompt", requests.system),
    "experimental.text.complete": guarded("text", requests.text),
    dispose: guarded("closing", dispose),
    /** The host looks for this hook just after it has read the config's providers. */
    get provider() {
      return void stub.unlist()
    },
  }
}
