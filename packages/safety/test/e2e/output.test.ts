import { expect, test } from "bun:test"
import { readFileSync, statSync, utimesSync } from "node:fs"
import { join } from "node:path"
import { bodyOf, githubToken, masksIn, privateKey, random } from "../secrets/fake-secrets.ts"
import { bash, call, lastingUntilSaved, onBothHosts, sharedServer, stageOf, until } from "../support/real-hosts.ts"

const PASSWORD = "plum!Tree-42"
const FROM_ENVIRONMENT = random(20, "environment")
const TOKEN = githubToken()
const KEY = privateKey()
const SETTINGS = `port = 1\ntoken = ${TOKEN}\n`
/** Two states of each meter. */
const METERS = {
  rsync: [
    "         32,768   1%    0.00kB/s    0:00:00  ",
    "      3,000,000 100%    1.00MB/s    0:00:02 (xfr#1, to-chk=0/1)",
  ],
  curl: [
    "  0     0    0     0    0     0      0      0 --:--:-- --:--:-- --:--:--     0",
    "100 2929k  100 2929k    0     0  1734k      0  0:00:01  0:00:01 --:--:-- 1735k",
  ],
}
const DRAWN = [["db", ":5432", "/app"], ["disk 40%", "memory 80%"], ["sda1 40%", "sda2 80%"], METERS.rsync, METERS.curl]

const files = {
  "project/meters.sh": `cat <<'END'\n${DRAWN.map((states) => states.join("\r")).join("\n")}\nEND\n`,
  "project/packages/api/.env": `\ufeffexport DB_PASSWORD="${PASSWORD}"\r\nPORT=3000\r\n`,
  "project/notes.txt": `\x1b[1mlogin\x1b[0m with ${PASSWORD} or ${TOKEN}\n`,
  "project/fixture.txt": KEY,
  "project/build.sh": `seq -f 'compiling unit %g' 7000; echo 'error: rejected ${TOKEN}'; seq -f 'checking unit %g' 20; echo './main.go:3:2: undefined: x'; seq -f 'linking unit %g' 43000`,
  ...Object.fromEntries(["write", "edit", "patch"].map((name) => [`project/${name}.toml`, SETTINGS])),
}
const mcp = { ci: { type: "local", command: [process.execPath, join(import.meta.dir, "mcp-server.ts")] } }

/** The model got a mask, and in none of its requests any secret. */
function expectMasked({ requests }) {
  const raw = requests.map(({ raw }) => raw).join()
  for (const secret of [PASSWORD, FROM_ENVIRONMENT, TOKEN, ...bodyOf(KEY)]) expect(raw.includes(secret)).toBe(false)
  expect(masksIn(raw)).not.toBeEmpty()
}

const maskOf = ({ results }) => masksIn(results.join())[0]

onBothHosts((host) => {
  const server = sharedServer(host, { files, config: { mcp }, env: { DEPLOY_TOKEN: FROM_ENVIRONMENT } })
  const turn = async (script, options?) => (await server.session()).prompt(script, options)
  function callMcp(tool) {
    const args = { file: join(server.project, "notes.txt") }
    if (host.major === 1) return call(`ci_${tool}`, args)
    return call("execute", { code: `return await tools.ci.${tool}(${JSON.stringify(args)})` })
  }

  test("tokens are removed from the stored reply, however they are split", async () => {
    const session = await server.session()
    await session.prompt([{ text: ["Keep `<|im_end|>`.<|im", "_end|> Or «<|eot_id|>». Done.<", "/s", ">"] }])
    expect(await session.replies()).toEqual(["Keep `<|im_end|>`. Or «<|eot_id|>». Done."])
  })

  test("a tool call written as text is answered three times", async () => {
    const leak = { text: '<tool_call>{"name": "bash", "arguments": {"command": "touch ran"}}</tool_call><|im_end|>' }
    const before = server.model.requests.length
    await turn([leak, leak, leak, leak, leak])
    await until("the notice", () => server.shown.some((text) => text.includes("tool calls as text")))
    const requests = server.model.requests.slice(before)
    expect(requests).toHaveLength(4)
    expect(requests[1].messages.at(-1).text).toContain("It did not run")
    expect(requests[1].messages.at(-2).text).toEndWith("</tool_call>")
    expect(server.exists("ran")).toBe(false)
  })

  test("tokens in a call's arguments are repaired, and one in its name is explained", async () => {
    const { requests, prompts } = await turn([
      bash('<|"|>touch repaired<|"|><|call|>'),
      bash("touch before-break<|im_end|>\n"),
      bash("touch no-bars<end_of_turn>"),
      call("read<|channel|>commentary", {}),
      bash("true"),
    ])
    expect([["repaired", "before-break", "no-bars"].filter((name) => !server.exists(name)), prompts]).toEqual([[], []])
    expect(requests.at(-1).raw).toContain("its tool's name held the control token <|channel|>")
  })

  test.if(host.major === 1)("a token in a nested argument is repaired", async () => {
    const todos = [{ content: '<|"|>Ship it<|"|>', status: "pending", priority: "high" }]
    const { results } = await turn([call("todowrite", { todos })])
    expect(results[0]).toContain('"Ship it"')
  })

  test("only what is plainly a redraw goes", async () => {
    const { results } = await turn([bash("sh meters.sh")])
    expect(results[0].trim().split("\n")).toEqual([
      "db␍:5432␍/app",
      "disk 40%␍memory 80%",
      "sda1 40%␍sda2 80%",
      `${METERS.rsync[1]} [1 redraw left out]`,
      `${METERS.curl[1]} [1 redraw left out]`,
    ])
  })

  test("noise collapses in a command's output, and stays in a read", async () => {
    const { results } = await turn([
      bash(String.raw`printf '\033[31m1%%\r100%%\n'; yes again | head -50`),
      bash("cat notes.txt"),
    ])
    expect(results[0]).toStartWith("100% [1 redraw left out]\nagain\n[the line above is repeated 49 more times]")
    expect(results[1]).toStartWith("\x1b[1mlogin")
  })

  test("an early error in 50,000 lines reaches the model, masked, with the tail and the path", async () => {
    const seen = await turn([bash(lastingUntilSaved(host, "sh build.sh", "linking unit 43000"))])
    const [output] = seen.results
    expect(output).toMatch(
      /^compiling unit 1\n.*unit 7000\nerror: rejected \[masked.*main\.go:3:2.*linking unit 43000\n/s,
    )
    expect(Buffer.byteLength(output)).toBeLessThan(51_200)
    expect(readFileSync(/Saved text: (.*)\]/.exec(output)[1], "utf8").split("\n")).toContain("linking unit 43000")
    expectMasked(seen)
  })

  test("the user's keys take effect at once", async () => {
    server.writeConfig("log-whitelist", "whitelist: '^5'")
    server.writeConfig("rules", "output_patterns: [{pattern: classified, action: block}]")
    const { results } = await turn([bash("seq 9"), bash("echo 5 class''ified plans")])
    for (const name of ["log-whitelist", "rules"]) server.writeConfig(name, "")
    expect(results[0]).toStartWith("5\n... [8 more lines]")
    expect(results[1]).toStartWith("[The safety plugin withheld")
  })

  test.each([
    ["grep over a nested .env", () => bash("grep -rh DB_PASSWORD packages")],
    ["the environment", () => bash("env")],
    ["a read", () => call("read", { filePath: "notes.txt" })],
    ["the middle of a private key", () => call("read", { filePath: "fixture.txt", offset: 4, limit: 5 })],
    ["an MCP result", () => callMcp("run")],
    ["an MCP error", () => callMcp("fail")],
  ])("secrets are masked in %s", async (_, step) => expectMasked(await turn([step(), bash("true")])))

  test("secrets are masked in an attachment", async () => {
    expectMasked(await turn([bash("true")], { files: [join(server.project, "notes.txt")] }))
  })

  test("secrets are masked in the output of the user's own command", async () => {
    const session = await server.session()
    await session.shell("cat notes.txt")
    expectMasked(await session.prompt([]))
  })

  test.if(host.major === 2)("secrets are masked in background output", async () => {
    const session = await server.session()
    const before = server.model.requests.length
    await session.prompt([bash("until [ -e go ]; do sleep 0.05; done; cat notes.txt", { background: true })])
    server.write({ "project/go": "" })
    await until("the output to arrive", () => server.model.requests.at(-1).raw.includes("login"))
    expectMasked({ requests: server.model.requests.slice(before) })
  })

  test.each([
    ["write", "cheap", (filePath, mask) => call("write", { filePath, content: `port = 2\ntoken = ${mask}\n` })],
    [
      "edit",
      "cheap",
      (filePath, mask) => call("edit", { filePath, oldString: `1\ntoken = ${mask}`, newString: `2\ntoken = ${mask}` }),
    ],
    [
      "patch",
      "gpt-5",
      (path, mask) =>
        call("apply_patch", {
          patchText: `*** Begin Patch\n*** Update File: ${path}\n@@\n-port = 1\n+port = 2\n token = ${mask}\n*** End Patch`,
        }),
    ],
  ])("%s puts back a mask's value, which the model never sees", async (name, model, change) => {
    const filePath = `${name}.toml`
    const script = [call("read", { filePath }), (request) => change(filePath, maskOf(request)), bash("true")]
    expectMasked(await turn(script, { model: `mock/${model}` }))
    expect(server.read(filePath)).toBe(SETTINGS.replace("1", "2"))
  })

  test("a mask is refused in another file and in a command", async () => {
    const elsewhere = (mask) => [call("write", { filePath: "copy", content: mask }), bash(`echo '${mask}' > copy`)]
    const { results } = await turn([
      call("read", { filePath: "notes.txt" }),
      (request) => ({ calls: elsewhere(maskOf(request)).flatMap(({ calls }) => calls) }),
    ])
    expect(results.filter((result) => result.includes("is a mask that stands for a secret"))).toHaveLength(2)
    expect(server.exists("copy")).toBe(false)
  })

  test("after a restart, masks still work and the history stays clean; old logs and output are cut", async () => {
    const data = "home/.local/share/opencode"
    await using stage = stageOf(host, {
      files: {
        "project/app.toml": SETTINGS,
        "home/.config/SFFMC/log-whitelist.yaml": "max_log_mb: 1\nmax_tool_output_mb: 1",
        [`${data}/log/opencode.log`]: "an old line\n".repeat(300_000),
        [`${data}/tool-output/old`]: "x".repeat(2_000_000),
      },
    })
    const stats = (path) => statSync(join(stage.root, data, path), { throwIfNoEntry: false })
    const yesterday = new Date(Date.now() - 86_400_000)
    utimesSync(join(stage.root, data, "tool-output/old"), yesterday, yesterday)
    const waitForHousekeeping = async () => {
      await until(
        "housekeeping",
        () => stats("tool-output/old").size < 1_000_000 && stats("log/opencode.log").size < 1_000_000,
      )
      return { text: "Done." }
    }

    const first = await stage.run([call("read", { filePath: "app.toml" }), waitForHousekeeping])
    await stage.run(
      [call("edit", { filePath: "app.toml", oldString: maskOf(first), newString: "none" })],
      ["--continue", "Go."],
    )
    expect(stage.read("app.toml")).toBe("port = 1\ntoken = none\n")
    const last = await stage.run([], ["--continue", "Go."])
    expect(last.requests[0].raw).toContain("oldString")
    expectMasked(last)
    // OpenCode 2 logs each source file that it watches, so three runs can push out all the old lines.
    const log = readFileSync(join(stage.root, data, "log/opencode.log"), "utf8")
    expect(log).toMatch(/^(?:an old line\n|timestamp=)[^\0]*INFO[^\0]*$/)
  })
})
