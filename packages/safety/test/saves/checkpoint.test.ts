// What a checkpoint covers, and what it costs.
import { expect, test } from "bun:test"
import { existsSync, readdirSync, statSync } from "node:fs"
import { join } from "node:path"
import { parseStatus } from "../../src/saves/git/status.ts"
import { absoluteIn, ancestry, isGitData, relativeTo, spelled } from "../../src/saves/paths.ts"
import { storeFolder } from "../../src/saves/store/projects.ts"
import { diskUsage } from "../../src/saves/store/quota.ts"
import { scratchFolder, writeConfig, writeFiles } from "../support/scratch.ts"
import { open, project, sh, YES } from "./project.ts"

const canClone = (folder) => sh(folder, "cp --reflink .gitignore .git/clone 2>&1 || :") === ""
const stored = (text) => sh(storeFolder(), `grep -rl ${text} . || :`)

test("reads take no checkpoint, and a file tool keeps only its file", async () => {
  const { run, agent } = project("echo FIRST > one && echo SECOND > two")
  await run("ls && cat one && git status")
  await agent("read", { filePath: "one" }, () => {})
  expect(existsSync(storeFolder())).toBe(false)
  await agent("edit", { filePath: "one" }, () => {})
  expect([stored("FIRST"), stored("SECOND")]).toEqual([expect.stringContaining("checkpoint-"), ""])
})

test("a folder with no git is covered whole", async () => {
  const { script, command, sh } = project(":", { init: ":" })
  expect(await script("rm -r src notes.md")).toContain("3 files")
  await command("restore", "last")
  expect(sh("cat src/* notes.md")).toBe("a\nb\nnotes\n")
})

test("large files are linked for the call, not copied, and come back", async () => {
  const { start, script, command, sh, directory } = project(
    "for n in 1 2 3; do yes $n | head -c 8000000 > $n.mp4; done",
  )
  const sums = sh("cksum ?.mp4")
  const end = await start("bash", { command: "./unreadable" })
  expect(await diskUsage()).toBeLessThan(1e6)
  await end()
  expect(statSync(join(directory, "1.mp4")).nlink).toBe(1)
  expect((await command("sffmc_health")).reply.includes("partly covered: ")).toBe(!canClone(directory))
  expect(await script('for name in ?.mp4; do mv "$name" all.mp4; done')).toContain("2 files, 16 MB")
  await command("restore", "last")
  expect(sh("cksum ?.mp4")).toBe(sums)
})

test.each([
  ["python3 shrink.py", "copied"],
  ["make all", "copied"],
  ["cp -r spare/. takes", "copied"],
  ["find . -type f -size +1M -exec gzip {} +", "copied"],
  ["python3 -c 'takes = 1; print(takes, \"a.mp4\")'", "linked"],
  ["tar -c spare | gzip > spare.tgz", "linked"],
  ["python3 tidy.py", "linked"],
  ["git add takes", "linked"],
  ["./unreadable", "linked"],
])("for `%s`, large files that it may find by their folder or their ending are %s", async (command, how) => {
  const files = {
    "shrink.py": "import os, codec\nfor name in os.listdir('takes'):\n  codec.shrink(name)\n",
    "tidy.py": "import glob, os\nfor name in glob.glob('*/*.mp4'):\n  os.rename(name, name.lower())\n",
    Makefile: "all:\n\tshrink */*.mp4\n",
    "spare/1.mp4": "",
    ".gitignore": "",
  }
  const { start, directory } = project("mkdir takes && truncate -s 11M takes/1.mp4 takes/2.mp4", { files, ...YES })
  const end = await start("bash", { command })
  await end()
  expect(sh(storeFolder(), "find . -name 'large-*'") === "").toBe(how === "linked" || canClone(directory))
})

test("past the quota a file is only linked: a visible overwrite asks, and a hidden one is reported as not kept", async () => {
  writeConfig("rules", "max_saves_mb: 1")
  const { verdict, script } = project("yes | head -c 900000 > big.txt")
  expect(await verdict("echo > big.txt")).toContain("cannot be undone: big.txt: it is too large to copy")
  expect(await script("echo > big.txt")).toMatch(/900 kB: big\.txt\. No copy of it was kept\. Unless/)
})

test("a linked file that is written over is reported whatever its size, and one that only grows is not", async () => {
  writeConfig("rules", "max_saves_mb: 1")
  const { script } = project("yes a | head -c 900000 > one.txt && yes b | head -c 900000 > two.txt")
  expect(await script("echo more >> one.txt")).toBe("")
  expect(await script("yes c | head -c 950000 > two.txt")).toContain("two.txt. No copy of it was kept")
})

test("in the home folder only named files are kept, which is said once", async () => {
  const home = writeFiles(process.env.HOME, { "photos/a.txt": "PHOTO", "todo.txt": "todo" })
  const { run, command, notices } = open(home)
  await run("touch new && cp new photos/")
  expect(await run("rm todo.txt")).toContain("todo.txt")
  expect(stored("PHOTO")).toBe("")
  expect(notices.filter(({ text }) => text.includes("do not cover"))).toHaveLength(1)
  expect((await command("sffmc_health")).reply).toContain(`not covered: ${home}`)
})

test("a folder outside the project is counted in the prompt, and saved on a yes", async () => {
  const home = writeFiles(process.env.HOME, { "dest/a.txt": "12345", "dest/deep/b.txt": "678" })
  const { run, gate, command } = project(":", YES)
  await run("rm -rf ~/dest/*")
  expect(gate.prompts).toEqual([expect.stringContaining("Would lose 2 untracked files, 8 B")])
  await command("restore", "last")
  expect(sh(home, "cat dest/a.txt dest/deep/b.txt")).toBe("12345678")
})

test("a file outside the project is kept if a program or an MCP tool is given its name", async () => {
  const home = writeFiles(process.env.HOME, { "one.txt": "first", "two.txt": "second" })
  const { agent } = project(":", YES)
  const notes = [
    await agent("bash", { command: "./convert --into=$HOME/one.txt" }, () => sh(home, "echo > one.txt")),
    await agent("files_remove", { paths: [`${home}/two.txt`] }, () => sh(home, "rm two.txt")),
  ]
  expect(notes).toEqual([
    expect.stringContaining("one.txt. It is saved"),
    expect.stringContaining("two.txt. It is saved"),
  ])
})

test.each([
  ["checkpoints: false", ""],
  ["checkpoint_exclude: [data/, '*.csv']", expect.stringContaining("1 file, 2 B: n.txt")],
])("with `%s`, only visible deletes are saved of what is left out", async (config, note) => {
  writeConfig("rules", config)
  const { script, run, command, sh } = project(
    "mkdir data && echo 1 | tee data/1 data/2 src/3.csv && echo n > n.txt && echo x >> notes.md",
    YES,
  )
  expect(await script("rm data/1 src/3.csv n.txt")).toEqual(note)
  for (const line of ["rm -r data", "git reset -q --hard"]) await run(line)
  for (let times = 0; times < 2; times++) await command("restore", "last")
  expect(sh("cat data/* notes.md")).toBe("1\nnotes\nx\n")
})

test("no copy is kept of what the user agrees to shred", async () => {
  const { script, run } = project("echo PRIVATE > diary && echo n > n.txt", YES)
  await script("echo more >> diary")
  await run("shred -u diary && rm n.txt")
  expect(stored("PRIVATE")).toBe("")
})

test("with too old a git that is said, files are still covered, and a discard asks", async () => {
  const { script, verdict, notices } = project("echo n > n.txt")
  const path = process.env.PATH
  const folder = scratchFolder({ git: "#!/bin/sh\necho git version 2.25.1\n" })
  sh(folder, "chmod +x git")
  process.env.PATH = `${folder}:${path}`
  try {
    expect(await script("rm n.txt")).toContain("n.txt")
    expect(notices[0].text).toContain("git 2.31 or newer is needed, and this is 2.25.1")
    expect(await verdict("git reset --hard")).toContain("2.31 or newer")
  } finally {
    process.env.PATH = path
  }
})

test("a second process takes over the first one's copies", async () => {
  const { script, emit, directory } = project("echo n > n.txt")
  await script(":")
  await emit({ type: "plugin.closing" })
  expect(await open(directory).script("rm n.txt")).toContain("/restore")
  expect(readdirSync(storeFolder(), { recursive: true }).filter((name) => /checkpoint-[^/]*$/.test(name))).toHaveLength(
    1,
  )
})

test.each([
  ["/work/app", "/work/app"],
  ["c:\\work\\app", "C:/work/app"],
  ["\\\\server\\share\\app", "//server/share/app"],
])("git's names and the disk's meet under %s", async (native, root) => {
  const [old, other] = ["1".repeat(40), "2".repeat(40)]
  const index = Buffer.from(`H 100644 ${old} 0\tsrc/a b.ts\0H 100644 ${other} 0\tsrc/clean.ts\0`)
  const changes = Buffer.from(`1 .M N... 100644 100644 100644 ${old} ${old} src/a b.ts\0`)
  const { dirty, committed, trackedFolders } = await parseStatus(spelled(native), index, changes)
  const file = spelled([native, "src", "a b.ts"].join(native.includes("\\") ? "\\" : "/"))
  expect([[...dirty], committed.get(file), [...trackedFolders]]).toEqual([[file], old, [root, `${root}/src`]])
  expect([relativeTo(root, file), absoluteIn(root, "src/a b.ts"), absoluteIn("/x", file)]).toEqual([
    "src/a b.ts",
    file,
    file,
  ])
  expect([...ancestry(file)]).toContain(root)
  expect(isGitData(`${root}/.GIT/config`)).toBe(true)
})

test("in a large repository too, the user's edit in place between two calls is kept", async () => {
  const many = "mkdir many && cd many && seq 2100 | xargs touch && cd .. && git add -A && git commit -qm many"
  const { script, command, sh } = project(`${many} && git update-index --assume-unchanged notes.md`)
  for (let times = 0; times < 3; times++) await script("sleep 0.03")
  sh("echo x > src/a.ts && echo mine > notes.md")
  expect(await script("echo > src/a.ts && echo > notes.md")).toContain("2 files")
  await command("restore", "last")
  expect(sh("cat src/a.ts notes.md")).toBe("x\nmine\n")
})

test("a write into a large file that keeps its size and time is saved, and a change of mode is no loss", async () => {
  const { script, saves, command, sh } = project("head -c 9000000 /dev/zero > weights.bin")
  const original = sh("cksum weights.bin")
  await script("chmod 600 weights.bin")
  expect(await saves()).toEqual([])
  await script("touch -r weights.bin .git/time && echo x 1<> weights.bin && touch -r .git/time weights.bin")
  expect(sh("cksum weights.bin")).not.toBe(original)
  await command("restore", "last")
  expect(sh("cksum weights.bin")).toBe(original)
})
