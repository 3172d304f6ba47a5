// Both adapters tell features the same things, and do the same for them.
import { expect, test } from "bun:test"
import { readFileSync } from "node:fs"
import { join } from "node:path"
import { bash, call, lastingUntilSaved, onBothHosts, sharedServer, stageOf, until } from "../support/real-hosts.ts"
import { afterTurn, PROBE, recordsOf } from "./probe/records.ts"

const task = call("task", { subagent_type: "general", description: "Look", prompt: "Look around." })
const modelsOf = (requests) => requests.map(({ model, effort }) => (effort ? `${model} ${effort}` : model))

onBothHosts((host) => {
  const server = sharedServer(host, {
    plugins: [PROBE],
    files: { "project/secret.txt": "password hunter2\n" },
    config: { permission: { bash: { "echo native*": "ask", "echo forbidden*": "deny" } } },
  })

  async function play(script, options = {}) {
    const session = await server.session()
    const turn = await session.prompt(script, options)
    return { ...turn, session, of: await afterTurn(server, session) }
  }

  test("a prompt is taken down after its time, and when the turn is aborted", async () => {
    const { results } = await play([bash("touch ASK-BRIEFLY")], { answer: "wait" })
    expect(results[0]).toMatch(/nobody answered in time.*\/allow/)
    const session = await server.session()
    await session.prompt([bash("touch ASK-aborted")], { answer: () => session.abort().then(() => "wait") })
    await until("both prompts to go", () => !server.openPrompts.size)
    expect([server.exists("ASK-BRIEFLY"), server.exists("ASK-aborted")]).toEqual([false, false])
  })

  test("a turn's events come once each, in order", async () => {
    const { session, of } = await play([bash("true"), { text: "Finished." }])
    const types = recordsOf(server).flatMap(({ type, sessionID }) => (sessionID === session.id ? type : []))
    const course = ["human.message", "before", "after", "turn.stopping", "turn.ended"]
    expect(types.filter((type) => course.includes(type))).toEqual(course)
    expect(of("human.message")).toMatchObject([{ current: { id: "mock/cheap" } }])
    expect(of("step.ended")).toMatchObject(Array(2).fill({ model: "mock/cheap", cost: 0.0012 }))
    expect(of("turn.stopping")).toMatchObject([{ text: "Finished." }])
    expect(of("turn.ended")).toMatchObject([{ how: "finished" }])
    await session.delete()
    await until("the deletion", () => of("session.deleted").length)
  })

  test("every request is reported: with no usage, sent again, or failed", async () => {
    const limited = { status: 429, headers: { "retry-after-ms": "1" } }
    const { requests, of } = await play([{ ...bash("true"), usage: false }, limited, { status: 400 }])
    expect(requests).toHaveLength(3)
    expect(of("step.ended").map(({ cost, failed = false }) => [cost, failed])).toEqual([
      [0, false],
      [0, true],
      [0, true],
    ])
  })

  test("a shell result tells its exit code, a time-out, and where the whole output is", async () => {
    const count = bash(lastingUntilSaved(host, "seq 20000", "20000"))
    const { of } = await play([bash("exit 3"), bash("sleep 30", { timeout: 100 }), count])
    const [failed, slow, long] = of("after")
    expect(failed).toMatchObject({ tool: "bash", args: { command: "exit 3" }, exit: 3 })
    expect([slow.cutShort, slow.exit]).toEqual(["timeout", undefined])
    expect(readFileSync(long.fullOutputPath, "utf8")).toStartWith("1\n2\n")
    expect(of("tool.failed")).toEqual([])
  })

  test("each failure is reported once, with its cause", async () => {
    const script = [
      call("read", { filePath: "missing.txt" }),
      call("no_such_tool", {}),
      call("bash", "{broken"),
      call("bash", {}),
      bash("echo DENY"),
      bash("echo forbidden"),
      bash("echo native"),
    ]
    const { of } = await play(script, { answer: { feedback: "Not now." } })
    const causes = of("tool.failed").map(({ cause }) => cause)
    expect(causes).toEqual(["error", "invalid", "invalid", "invalid", "refused", "refused", "rejected"])
    expect(of("tool.failed")[0]).toMatchObject({ tool: "read", args: { filePath: "missing.txt" } })
    expect(of("after")).toEqual([])
  })

  test("edits to arguments reach the tool, and not the model", async () => {
    const { requests } = await play([call("write", { filePath: join(server.project, "out.txt"), content: "[masked]" })])
    expect(server.read("out.txt")).toBe("hunter2")
    expect(requests[1].raw).not.toContain("hunter2")
  })

  test("the patch tool is apply_patch", async () => {
    const patchText = "*** Begin Patch\n*** Add File: patched.txt\n+new\n*** End Patch"
    const { of } = await play([call("apply_patch", { patchText })], { model: "mock/gpt-5" })
    expect(of("after")).toMatchObject([{ tool: "apply_patch", args: { patchText } }])
  })

  test("results, errors, inputs, attachments and the user's own commands can all be masked", async () => {
    const session = await server.session()
    await session.shell("cat secret.txt")
    const script = [call("read", { filePath: "secret.txt" }), call("read", { filePath: "hunter2.txt" })]
    const { requests, results } = await session.prompt(script, { files: [join(server.project, "secret.txt")] })
    expect(results[0]).toContain("password [masked]")
    for (const { raw } of [...requests, ...server.model.titles]) expect(raw).not.toContain("hunter2")
    const sources = new Set((await afterTurn(server, session))("masked").map(({ source }) => source))
    expect([...sources].sort()).toEqual(["attachment", "tool-error", "tool-input", "user-shell"])
  })

  test("a note stays in the result that it came with, and system text goes to the agent alone", async () => {
    const { requests } = await play([bash("echo TELL"), bash("true")])
    expect(requests[1].system).toContain("A fragment.")
    expect(requests[1].results[0]).toContain("A note.")
    expect(requests[2].messages.slice(0, -2)).toEqual(requests[1].messages)
    expect(requests[2].raw.split("A note.")).toHaveLength(2)
    await until("a title", () => server.model.titles.length)
    for (const { raw } of server.model.titles) expect(raw).not.toMatch(/A note|A fragment/)
  })

  test("assistant text can be edited, with a token split over chunks", async () => {
    const { session } = await play([{ text: ["All done.<e", "os>"] }])
    expect(await session.replies()).toEqual(["All done."])
  })

  test("the model changes in mid-turn and back, and cost includes subagents", async () => {
    const { requests, session, of } = await play([bash("echo STRONG"), bash("echo CHEAP"), task, { text: "Seen." }])
    expect(modelsOf(requests)).toEqual(["cheap", "strong high", "cheap", "cheap", "cheap"])
    // OpenCode 2 counts the title's request too.
    expect(["0.0178", "0.0190"]).toContain(of("turn.ended")[0].treeCost.toFixed(4))
    const child = recordsOf(server).filter(({ parent }) => parent === session.id)
    expect(child.map(({ type }) => type)).toContain("session.created")
    expect(child.map(({ type }) => type)).not.toContain("human.message")
    const models = JSON.parse(await session.command("efforts"))
    expect(models.find(({ id }) => id === "mock/strong").efforts).toContain("high")
  })

  test.each([
    ["a stop from the gate", [bash("echo HALT")], "aborted"],
    ["a stop before a request", [bash("echo OVERSPEND")], "aborted"],
    ["a no at the host's own prompt", [bash("echo native")], "rejected"],
    ["a provider's error", [{ status: 400 }], "error"],
  ])("%s ends the turn, which is not continued", async (_, script, how) => {
    const { requests, of } = await play(script)
    expect(requests).toHaveLength(1)
    expect(of("turn.ended")).toMatchObject([{ how }])
    expect(of("turn.stopping")).toEqual([])
  })

  test("replies and notices reach the user and not the model; a command can prompt", async () => {
    const session = await server.session()
    expect(await session.command("echo", "hello")).toContain("You said hello.")
    const { requests } = await session.commandTurn("relay", "this", [bash("echo NOTIFY")])
    await until("the notice", () => server.shown.some((text) => text.includes("A notice.")))
    const next = await session.prompt([])
    expect(requests[0].raw).toContain("Relayed: this")
    expect(next.requests[0].raw).not.toMatch(/You said|A notice|showed the user/)
  })

  test("a command neither ends nor lengthens a running turn", async () => {
    const session = await server.session()
    const replies = []
    const interject = (reply) => async () => replies.push(await session.command("echo", "now")) && reply
    const { requests } = await session.prompt([interject(bash("true")), interject({ text: "Finished." })])
    expect(replies.join()).toMatch(/You said now.*You said now/s)
    expect(requests).toHaveLength(2)
    expect(await session.replies()).toEqual(["Finished."])
  })

  test("skills load", async () => {
    const { requests, results } = await play([call("skill", { name: "safety:diagnose-tool-failure" })])
    expect(requests[0].raw).toContain("safety:diagnose-tool-failure")
    expect(results[0]).toContain("<skill_content")
  })

  test("a stop is continued under serve", async () => {
    const { of } = await play([{ text: "Half done." }, { text: "Finished." }])
    expect(of("turn.stopping").map(({ text }) => text)).toEqual(["Half done.", "Finished."])
    expect([of("human.message").length, of("turn.ended").length]).toEqual([1, 1])
  })

  test("a stop is continued under run, and the plugin hears of the end", async () => {
    await using stage = stageOf(host, { plugins: [PROBE] })
    const { requests, stdout } = await stage.run([{ text: "Half done." }, { text: "Finished." }])
    expect(requests[1].raw).toContain("Carry on.")
    expect(stdout).toContain("Finished.")
    const types = recordsOf(stage).map(({ type }) => type)
    expect(types.slice(-2)).toEqual(["turn.ended", "plugin.closing"])
  })
})
