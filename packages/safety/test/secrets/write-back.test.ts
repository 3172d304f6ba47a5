import { expect, test } from "bun:test"
import { readdirSync, readFileSync, symlinkSync } from "node:fs"
import { join } from "node:path"
import fc from "fast-check"
import { stateFolder } from "../../src/platform/locations.ts"
import { masking } from "../../src/secrets/index.ts"
import { secretSettings } from "../../src/secrets/settings.ts"
import { harness } from "../support/harness.ts"
import { scratchFolder, writeFiles } from "../support/scratch.ts"
import { SEED } from "../support/seed.ts"
import { githubToken, masksIn, privateKey, urlWith } from "./fake-secrets.ts"

// Without the gate, which has its own say about files such as .env.
const secrets = {
  config: secretSettings,
  create: (_config, context) => context.use(masking).forModel,
}
const PASSWORD = "pa$&word-$1"
const ENV = `PORT=3000\nDB_PASSWORD=${PASSWORD}\n`

function start(directory) {
  const plugin = harness([secrets], { directory })
  async function read(filePath) {
    const output = readFileSync(join(directory, filePath), "utf8")
    return (await plugin.after("read", { filePath }, { output, copies: [output] })).copies[0]
  }
  async function replayed(text) {
    const request = { texts: [{ source: "tool-input", text }] }
    await plugin.hooks["experimental.chat.messages.transform"]({ sessionID: "main", purpose: "agent" }, request)
    return request.texts[0].text
  }
  return { ...plugin, read, replayed }
}

async function withMask() {
  const plugin = start(scratchFolder({ ".env": ENV, "app.ts": "" }))
  return { ...plugin, mask: masksIn(await plugin.read(".env"))[0] }
}

test("a write, an edit and a patch get the value in its own file", async () => {
  const { before, mask, directory } = await withMask()
  symlinkSync(".env", join(directory, "link"))
  const calls = (value) => [
    ["write", { filePath: join(directory, ".env"), content: `A=${value}\nB=${value}` }],
    ["write", { filePath: "link", content: value }],
    ["edit", { filePath: ".env", oldString: `=${value}`, newString: `="${value}"` }],
    [
      "apply_patch",
      {
        patchText: `*** Begin Patch\n*** Add File: a\n+a\n*** Update File: .env\n@@\n X=${value}\n+Y=1\n*** End Patch`,
      },
    ],
  ]
  const made = calls(mask)
  for (const [tool, args] of made) expect(await before(tool, args)).toBeUndefined()
  expect(made).toEqual(calls(PASSWORD))
})

test("anywhere else the call is refused, and its arguments stay masked", async () => {
  const { before, mask } = await withMask()
  for (const [tool, args] of [
    ["write", { filePath: "new.ts", content: mask }],
    ["edit", { filePath: "app.ts", oldString: "a", newString: mask }],
    ["edit", { filePath: ".env", oldString: mask, newString: "[masked:OTHER:00000000]" }],
    ["edit", { filePath: ".env", oldString: mask, newString: mask.slice(1, -1) }],
    ["write", { filePath: ".env", content: mask.replace(/:\w{8}\]/, "]") }],
    ["apply_patch", { patchText: `*** Update File: .env\n ${mask}\n*** Add File: b\n+${mask}` }],
    ["apply_patch", { patchText: `*** Update File: .env\n*** Move to: public.txt\n ${mask}` }],
    ["bash", { command: `echo 'DB_PASSWORD=${mask}' > .env` }],
    ["bash", { command: "echo 'DB_PASSWORD=[masked:DB_PASSWORD]' > .env" }],
    ["files_write", { files: [{ path: ".env", text: mask }] }],
  ]) {
    expect(await before(tool, args)).toContain("is a mask that stands for a secret")
    expect(JSON.stringify(args)).not.toContain(PASSWORD)
  }
})

test("a search or a brief may name a mask, and a file may hold the text of one", async () => {
  const { before, mask, directory } = await withMask()
  writeFiles(directory, { "manual.md": mask })
  const edit = { filePath: "manual.md", oldString: mask, newString: `See ${mask}` }
  expect([
    await before("grep", { pattern: mask }),
    await before("task", { prompt: mask }),
    await before("edit", edit),
  ]).toEqual([undefined, undefined, undefined])
  expect(edit.newString).toBe(`See ${mask}`)
})

test("a value that one edit took out can go back in with the next", async () => {
  const { before, mask, directory } = await withMask()
  writeFiles(directory, { ".env": "PORT=3000\n" })
  const edit = { filePath: ".env", oldString: "PORT", newString: `DB_PASSWORD=${mask}\nPORT` }
  await before("edit", edit)
  expect(edit.newString).toContain(PASSWORD)
})

test("across restarts the value is put back, never replayed to the model, and never stored", async () => {
  const { mask, directory } = await withMask()
  const edit = { filePath: ".env", oldString: `=${mask}`, newString: "=gone" }
  await start(directory).before("edit", edit)
  expect(edit.oldString).toBe(`=${PASSWORD}`)
  writeFiles(directory, { ".env": "" })
  expect(await start(directory).replayed(edit.oldString)).toBe(`=${mask}`)
  const stored = readdirSync(stateFolder(), { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile())
  expect(stored.map(({ parentPath, name }) => readFileSync(join(parentPath, name), "utf8")).join()).not.toContain(
    PASSWORD,
  )
})

test("a key that the model wrote itself stays in its history", async () => {
  expect(await start(scratchFolder()).replayed(githubToken())).toBe(githubToken())
})

test("where the record cannot be stored, nothing is put back", async () => {
  process.env.XDG_STATE_HOME = join(scratchFolder({ file: "" }), "file")
  const { before, mask } = await withMask()
  expect(await before("write", { filePath: ".env", content: mask })).toContain("state cannot be written")
})

test("any file that is read and written back is the same, and so is what the model sees", async () => {
  const plugin = start(scratchFolder({ ".env": ENV }))
  const pieces = [
    PASSWORD,
    githubToken(),
    urlWith("s3cret!"),
    privateKey(),
    "\n",
    "\r\n",
    " ",
    "é",
    "[",
    "$&",
    "\x1b[1m",
  ]
  const property = fc.asyncProperty(fc.array(fc.constantFrom(...pieces), { maxLength: 8 }), async (list) => {
    writeFiles(plugin.directory, { file: list.join("") })
    const seen = await plugin.read("file")
    const write = { filePath: "file", content: seen }
    expect(await plugin.before("write", write)).toBeUndefined()
    expect(write.content).toBe(list.join(""))
    expect(await plugin.replayed(write.content)).toBe(seen)
  })
  await fc.assert(property, { seed: SEED, numRuns: 150 })
})
