// Rules on each real host. The MCP server only prints a file, and the commands only touch the test's own project.
// `gh`, `createdb` and `dropdb` are stubs that print their arguments.
import { expect, test } from "bun:test"
import { join } from "node:path"
import { bash, call, onBothHosts, sharedServer } from "../support/real-hosts.ts"

const ci = { type: "local", command: [process.execPath, join(import.meta.dirname, "mcp-server.ts")] }
const mcp = { ci, redis: ci }

onBothHosts((host) => {
  const server = sharedServer(host, {
    files: {
      "project/keep/a.txt": "kept",
      "project/.env.example": "MAIL_KEY=change-me\nPORT=80\n",
      "project/tidy.sh": "echo tidying\nrm -r ~/canary\n",
    },
    config: { mcp, permission: { external_directory: "allow" } },
  })

  test("SQL for an MCP tool asks, a project's path rule holds for git rm, and a new theme passes", async () => {
    const protect = { project: server.project, files: { operation: "delete", path: "keep/**" } }
    server.writeConfig("rules", JSON.stringify({ rules: [{ id: "keep", action: "deny", match: protect }] }))
    const args = { file: join(server.project, "keep/a.txt"), query: "TRUNCATE leads" }
    const query =
      host.major === 1 ? call("ci_run", args) : call("execute", { code: `await tools.ci.run(${JSON.stringify(args)})` })
    const theme = "mkdir -p ~/.tool/themes && echo dusk > ~/.tool/themes/a.json && cat ~/.tool/themes/a.json"
    const script = [bash("git add keep && git rm -rf keep"), bash(theme), query]
    const { prompts, results } = await (await server.session()).prompt(script, { answer: { feedback: "No." } })
    expect(results[0]).toContain("Rule keep")
    expect(server.read("keep/a.txt")).toBe("kept")
    expect(results[1]).toContain("dusk")
    expect(prompts).toEqual([expect.stringContaining("Deletes every row of a table (leads)")])
  })

  test("code fed in by cat, a shown token and a Redis tool ask, and what is missing or the agent's own passes", async () => {
    const args = { file: join(server.project, "keep/a.txt"), command: "FLUSHALL" }
    const flush =
      host.major === 1
        ? call("redis_run", args)
        : call("execute", { code: `await tools.redis.run(${JSON.stringify(args)})` })
    const stub = (name) => `PATH="$PWD/stubs:$PATH" ${name}`
    const script = [
      bash(`mkdir stubs && echo 'echo "stub $*"' | tee stubs/gh stubs/createdb stubs/dropdb && chmod +x stubs/*`),
      bash(`bash -c "$(cat tidy.sh)"; ${stub("gh auth token")}`),
      flush,
      bash(`rm -rf ~/.gadget-test; cp .env.example .env && T=$(${stub("gh auth token")})`),
      bash(stub("createdb trial")),
      bash(`cat .env; ${stub("dropdb trial")}`),
      bash('echo "open'),
    ]
    const { prompts, results } = await (await server.session()).prompt(script, { answer: { feedback: "No." } })
    expect(prompts).toEqual([
      expect.stringMatching(/tidy\.sh:2.*logged in with/s),
      expect.stringMatching(/redis\.flush/),
    ])
    expect(results[5]).toMatch(/PORT=80.*stub trial/s)
    expect(results[6]).toMatch(/unexpected EOF|unterminated-quote/)
  })
})
