import { expect, test } from "bun:test"
import { server } from "../../src/hosts/opencode-1/index.ts"

const answeringNothing = new Proxy(() => {}, {
  get: (_, key) => (key === "then" ? undefined : answeringNothing),
  apply: async () => ({}),
})

async function load(hooks, client = answeringNothing) {
  const loaded = { errors: [] }
  loaded.hooks = await server({ client, directory: "/project" }, async (host) => {
    loaded.host = host
    return { hooks, recordError: (where) => loaded.errors.push(where) }
  })
  return loaded
}

test.each([
  ["answers nothing", answeringNothing],
  ["is not what we expect", {}],
])("with a client that %s, nobody can be asked", async (_, client) => {
  const { host } = await load({}, client)
  expect(await host.ask({ sessionID: "s", label: "A call", timeoutMs: 60_000 })).toMatchObject({ kind: "nobody" })
})

test("permission.ask gets the request as a call", async () => {
  const { hooks } = await load({
    "permission.ask"({ tool, args }, output) {
      if (tool === "bash" && args.command === "halt") output.status = "deny"
    },
  })
  const output = { status: "allow" }
  await hooks["permission.ask"]({ type: "bash", sessionID: "s", metadata: { command: "halt" } }, output)
  expect(output.status).toBe("deny")
})

test("an event of an unknown shape is recorded, and not thrown at the host", async () => {
  const { hooks, errors } = await load({})
  await hooks.event({ event: { type: "message.updated", properties: {} } })
  expect(errors).toEqual(["event"])
})

test("notices wait for the first sign of a user, and come as one toast", async () => {
  const toasts = []
  const client = { session: answeringNothing, tui: { showToast: ({ body }) => toasts.push(body) } }
  const { host, hooks } = await load({}, client)
  host.notify({ level: "info", text: "One." })
  host.notify({ level: "error", text: "Two." })
  expect(toasts).toEqual([])
  await hooks["command.execute.before"]({ command: "other", arguments: "", sessionID: "s" }, { parts: [] })
  expect(toasts).toMatchObject([{ message: "One.\n\nTwo.", variant: "error" }])
})
