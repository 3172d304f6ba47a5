// A client that answers nothing useful: no prompt can be raised, so an ask is refused at once.
const client: unknown = new Proxy(() => {}, {
  get: (_, key) => (key === "then" ? undefined : client),
  apply: async () => ({}),
})

/** Starts a plugin in a folder as OpenCode 1 does, and returns its hooks. */
export async function loadPlugin(plugin: string, directory: string) {
  const hooks = await (await import(plugin)).default.server({ client, directory, worktree: directory })
  await hooks.config?.({})
  return hooks
}
