import { describe, expect, test } from "bun:test"
import fc from "fast-check"
import { eosStripper } from "../../../src/features/eos-stripper/index.ts"
import { Stripper } from "../../../src/features/eos-stripper/stripper.ts"
import { compileTokens } from "../../../src/features/eos-stripper/tokens.ts"
import { modes } from "../../../src/features/modes/index.ts"
import { readAudit } from "../../../src/platform/audit.ts"
import { harness } from "../../support/harness.ts"
import { writeConfig } from "../../support/scratch.ts"
import { SEED } from "../../support/seed.ts"

const tokens = compileTokens(["END OF TEXT", "§`"])

function streamed(chunks) {
  const stripper = new Stripper(tokens)
  return chunks.map((chunk) => stripper.push(chunk)).join("") + stripper.end()
}
const strip = (text) => streamed([text])

async function completed(plugin, text) {
  const output = { text }
  await plugin.hooks["experimental.text.complete"]({ sessionID: "main" }, output)
  return output.text
}

const UNMISTAKABLE = `<|im_end|> <|endoftext|> <|im_start|> <|eot_id|> <|eom_id|> <|end_of_text|> <end_of_turn> <turn|>
  <｜end▁of▁sentence｜> <|EOT|> <|end|> <|user|> <|observation|> [e~[ </mm:think> <|return|> <|call|> <|END_OF_TURN_TOKEN|>
  <|END_RESPONSE|> <|end_of_turn|> <|endofmessage|> [|endofturn|] <end_of_utterance>
  </thinking> <unused42> <|end_of_msg|> <|reserved_special_token_7|>`.split(/\s+/)
const AMBIGUOUS = ["</s>", "[/INST]", "<eos>", "[EOS]", "[EOT]", "<EOT>"]

describe("tokens", () => {
  test.each(UNMISTAKABLE)("%s goes wherever it stands", (token) => {
    expect(strip(`${token}One.${token} Two.\n${token}`)).toBe("One. Two.\n")
  })

  test.each(AMBIGUOUS)("%s goes only at the end", (token) => {
    expect(strip(`The ${token} token ends it.${token}`)).toBe(`The ${token} token ends it.`)
  })

  test.each([
    ["Done. </s>\n[EOS]<|im_end|>\n", "Done. \n\n"],
    ["<s>old</s></s>", "<s>old</s>"],
    ["`<s>` opens it.</s>", "`<s>` opens it."],
    ["```js\nrun()\n```<|im_end|>", "```js\nrun()\n```"],
    ["```js\r\nrun()\r\n```</s>", "```js\r\nrun()\r\n```"],
    ["A lone ` is prose.<|im_end|>", "A lone ` is prose."],
    ["<|im_<|end|>end|>Hi", "Hi"],
    [
      "<|channel|>analysis<|message|>Think. <|end|><|start|>assistant<|channel|>final<|message|>42<|return|>",
      "Think. 42",
    ],
  ])("%j becomes %j", (text, clean) => expect(strip(text)).toBe(clean))

  test.each([
    "It was <s>old</s>",
    'Stop at "<|eot_id|>", or at ‘<end_of_turn>’.',
    "Try rows[e~[0]] next.",
    "<thinking>Hm.</thinking> Yes.",
    "It splits on the </think> tag.",
    'It was <s class="old">$5</s>',
    "```diff\n- ```\n+ stop = '<|im_end|>'\n```",
    "```md\n    ```\n<|im_end|>\n```",
    "<s>two\nlines</s>\n",
    "[INST] Hello [/INST]",
    "<mm:think>Hm.\n</mm:think>Yes.",
    "It ends with `<|im_end|>`",
    "Use ``a ` <|eot_id|>`` or `</s>`",
    "```\n<|im_end|>\n</s>\n```",
    "1. Like so:\n   ~~~~text\n   ~~~\n   <|endoftext|>\n   ~~~~",
    "> ```\n> <|end|>\n> ```",
    "First [EOS]\n\nthen more.",
    "  Blanks stay. \r\n\n",
    '<tool_call>{"name":"bash"}</tool_call>',
  ])("%j stays", (text) => expect(strip(text)).toBe(text))

  test("a stream holds back only what may be a token", () => {
    const stripper = new Stripper(tokens)
    const passed = ["See [this], ", "and <|im", "port, then"].map((chunk) => stripper.push(chunk))
    expect(passed).toEqual(["See [this], ", "and ", "<|import, then"])
  })
})

describe("for any text", () => {
  const harmless = [
    "`",
    "``",
    "```",
    "~~~",
    "\n",
    "\r\n",
    " ",
    "a",
    "> ",
    "- ",
    "<",
    "[",
    "<s>",
    "[INST]",
    "<mm:think>",
    "😀",
    '"',
  ]
  const halves = ["<|im_", "end|>", "</", "s>", "END OF", " TEXT", "§", "assistant"]
  const textOf = (pieces) =>
    fc.array(fc.constantFrom(...pieces), { maxLength: 24, size: "max" }).map((list) => list.join(""))
  const anyText = textOf([
    ...harmless,
    ...halves,
    "<|im_end|>",
    "<|im_start|>",
    "</mm:think>",
    "[e~[",
    "]",
    "<unused4",
    "2>",
    "</s>",
    "[/INST]",
    "[EOS]",
  ])
  const check = (property) => fc.assert(property, { seed: SEED, numRuns: 3000 })

  test("any chunking gives the same text", () =>
    check(
      fc.property(anyText, fc.array(fc.nat(120), { maxLength: 40 }), (text, cuts) => {
        const edges = [0, ...cuts.sort((a, b) => a - b)]
        expect(streamed(edges.map((edge, index) => text.slice(edge, edges[index + 1])))).toBe(strip(text))
        expect(streamed(text.split(""))).toBe(strip(text))
      }),
    ))

  test("stripping twice equals once", () =>
    check(fc.property(anyText, (text) => void expect(strip(strip(text))).toBe(strip(text)))))

  test("without a token it stays byte for byte", () =>
    check(fc.property(textOf(harmless), (text) => void expect(streamed(text.split(""))).toBe(text))))
})

describe("settings", () => {
  test("patterns are plain text, added to the built-in tokens", async () => {
    writeConfig("eos-stripper", 'patterns: ["<|done|>", "</s>"]')
    expect(await completed(harness([eosStripper]), "<s>I am done</s><|done|><|im_end|>")).toBe("<s>I am done</s>")
  })

  test("log_stripped_count", async () => {
    const plugin = harness([eosStripper])
    await completed(plugin, "Yes<|end|></s>")
    writeConfig("eos-stripper", "log_stripped_count: false")
    await completed(plugin, "Yes<|end|>")
    expect(readAudit()).toMatchObject([{ event: "stripped", count: 2 }])
  })
})

test.each([
  "Ende mit „<|im_end|>“.",
  "Finit par «<|im_end|>».",
  "以「<|im_end|>」结束",
  "Each sequence ends with [EOS]",
  "Its stop token is called </s>",
  "Stop at **<|im_end|>** there.",
  "| Llama | <|eot_id|> |",
])("a token that is spoken of stays: %j", async (reply) =>
  expect(await completed(harness([eosStripper]), reply)).toBe(reply),
)

describe("a tool call written as text", () => {
  async function promptAfter(plugin, text) {
    const event = { type: "turn.stopping", sessionID: "main", text }
    await plugin.emit(event)
    return event.nextPrompt
  }
  const call = '<tool_call>\n{"name": "bash", "arguments": {"command": "ls"}}\n</tool_call>'

  test.each([
    `I will look.\n${call}\n`,
    '<tool_call>{"name": "bash", "arguments": {"command": "l',
    "<tool_call>\n<function=bash>\n<parameter=command>ls</parameter>\n</function>\n</tool_call>",
    "<tool_call>bash\n<arg_key>command</arg_key><arg_value>ls</arg_value></tool_call>",
    '[TOOL_CALLS][{"name": "bash", "arguments": {}}]',
    '[TOOL_CALLS]bash[ARGS]{"command": "ls"}',
    '<｜DSML｜function_calls>\n<｜DSML｜invoke name="bash">\n</｜DSML｜invoke>\n</｜DSML｜function_calls>',
    "<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>function<｜tool▁sep｜>bash\n```json\n{}\n```<｜tool▁call▁end｜>",
    "<|tool_call_begin|>functions.bash:0<|tool_call_argument_begin|>{}<|tool_call_end|>",
    '<minimax:tool_call>\n<invoke name="bash">\n</invoke>\n</minimax:tool_call>',
    '<|channel|>commentary to=functions.bash <|constrain|>json<|message|>{"command":"ls"}<|call|>',
  ])("is answered: %j", async (reply) => {
    const plugin = harness([eosStripper])
    expect(await promptAfter(plugin, await completed(plugin, reply))).toContain("did not run")
  })

  test.each([
    "The log ends in <tool_call>{ and nothing more.",
    'It broke on "<tool_call>{"',
    "Qwen wraps calls in <tool_call> tags (Mistral uses [TOOL_CALLS])",
    `The format is:\n\`\`\`xml\n${call}\n\`\`\``,
    `The parser saw ${call} and handled it well.`,
    `The parser now takes ${call} blocks. All tests pass (12 of 12)`,
  ])("is not seen in %j", async (reply) => expect(await promptAfter(harness([eosStripper]), reply)).toBeUndefined())

  test("is answered three times for each message of the user, who is then told", async () => {
    const plugin = harness([eosStripper])
    const answered = []
    for (let stop = 0; stop < 5; stop++) answered.push(Boolean(await promptAfter(plugin, call)))
    expect(answered).toEqual([true, true, true, false, false])
    expect(plugin.notices).toHaveLength(1)
    await plugin.emit({ type: "human.message", sessionID: "main" })
    expect(await promptAfter(plugin, call)).toBeDefined()
  })
})

describe("tokens in a call", () => {
  async function noteOf({ hooks }) {
    const conversation = { id: "main", messages: [{ id: "result" }] }
    await hooks["experimental.chat.messages.transform"](
      { sessionID: "main", purpose: "agent" },
      { texts: [], conversation },
    )
    return conversation.messages[0].note
  }

  test.each([
    [{ command: "ls -l<|call|>" }, { command: "ls -l" }],
    [{ command: "echo 'a'<|im_end|>" }, { command: "echo 'a'" }],
    [{ command: "pwd<|call|><|start|>assistant" }, { command: "pwd" }],
    [
      { filePath: '<|"|>a.txt', content: '<|"|>body<|"|>' },
      { filePath: "a.txt", content: "body" },
    ],
    [{ command: 'echo "a"<|call|>\n' }, { command: 'echo "a"' }],
    [{ content: '<|"|>body<|"|><tool_call|>' }, { content: "body" }],
    [{ command: "echo 'a'<|im_end|><|endoftext|>" }, { command: "echo 'a'" }],
    [{ command: "<|message|>ls</arg_value>" }, { command: "ls" }],
    [{ command: "ls<end_of_turn>" }, { command: "ls" }],
    [{ todos: [{ content: '<|"|>plan<|"|>' }] }, { todos: [{ content: "plan" }] }],
    [{ content: "body\n<|call|>" }, { content: "body\n" }],
  ])("%j is repaired, and the model is told", async (args, repaired) => {
    const plugin = harness([eosStripper])
    expect(await plugin.before("tool", args)).toBeUndefined()
    expect(args).toEqual(repaired)
    expect(await noteOf(plugin)).toContain("control token <")
  })

  test.each([
    { command: "echo done # <s>old</s>." },
    { content: "<|im_start|>user\nHi<|im_end|>" },
    { command: "grep -r '<|call|>' ." },
    { command: "cat > t <<EOF\n<|im_end|>\nEOF" },
    { pattern: "<|call|>" },
    { content: "value |> format" },
    { content: "<arg_value>1</arg_value>" },
  ])("%j stays", async (args) => {
    const sent = { ...args }
    await harness([eosStripper]).before("tool", sent)
    expect(sent).toEqual(args)
  })

  test("GLM's argument tag in a tool's name is named", async () => {
    const plugin = harness([eosStripper])
    await plugin.emit({ type: "tool.failed", sessionID: "main", tool: "list</arg_value>", args: {} })
    expect(await noteOf(plugin)).toContain('</arg_value>. Call the tool "list"')
  })

  test("one in a tool's name is named, and never locks the project", async () => {
    const plugin = harness([eosStripper, modes])
    const failed = {
      type: "tool.failed",
      sessionID: "main",
      tool: "read<|channel|>commentary",
      args: {},
      cause: "invalid",
    }
    for (let time = 0; time < 8; time++) await plugin.emit({ ...failed, callID: `${time}`, error: "No such tool" })
    expect(await noteOf(plugin)).toContain('<|channel|>. Call the tool "read"')
    expect(await plugin.before("bash", { command: "touch a" })).toBeUndefined()
  })
})
