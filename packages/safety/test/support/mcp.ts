/** Runs an MCP server on stdio. Each tool takes the one text `argument` and gives a text, and `fail` gives it as an error. */
export async function serveTools(argument, tools) {
  const inputSchema = { type: "object", properties: { [argument]: { type: "string" } } }
  const methods = {
    initialize: ({ protocolVersion }) => ({
      protocolVersion,
      capabilities: { tools: {} },
      serverInfo: { name: "test", version: "1" },
    }),
    "tools/list": () => ({ tools: Object.keys(tools).map((name) => ({ name, description: name, inputSchema })) }),
    "tools/call": ({ name, arguments: args }) => ({
      content: [{ type: "text", text: tools[name](args[argument]) }],
      isError: name === "fail",
    }),
  }
  for await (const line of console) {
    const { id, method, params } = JSON.parse(line || "{}")
    const answer = methods[method] ? { result: methods[method](params) } : { error: { code: -32601, message: method } }
    if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...answer }))
  }
}
