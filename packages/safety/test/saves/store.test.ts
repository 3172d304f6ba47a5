import { expect, setSystemTime, test } from "bun:test"
import { spawnSync } from "node:child_process"
import { existsSync, readdirSync, renameSync, statSync } from "node:fs"
import { dirname, join } from "node:path"
import { projectFolders, storeFolder } from "../../src/saves/store/projects.ts"
import { diskUsage, enforceQuota } from "../../src/saves/store/quota.ts"
import { scratchFolder, writeConfig, writeFiles } from "../support/scratch.ts"
import { unpackFirstRelease } from "./first-release.ts"
import { open, project, sh } from "./project.ts"

const random = (file, bytes) => `head -c ${bytes} /dev/urandom > ${file}`
const close = ({ emit }) => emit({ type: "plugin.closing" })

/** Makes the store look as if this process had been killed. */
async function abandonCheckpoints() {
  const { pid } = spawnSync("true")
  for (const folder of await projectFolders()) {
    for (const name of readdirSync(folder).filter((name) => name.startsWith("checkpoint-")))
      renameSync(join(folder, name), join(folder, name.replace(/\d+/, pid)))
    writeFiles(folder, { [`draft-${pid}-0/half`]: "of a save" })
  }
}

test("after a kill during a call, what it destroyed is found, and nothing is left behind", async () => {
  const { start, sh, directory } = project(
    "echo n > n.txt && yes | head -c 21000000 > film.mp4 && git commit -q --allow-empty -m work && git branch only",
  )
  await start("bash", { command: "./unreadable" })
  sh("rm -rf n.txt film.mp4 .git")
  await abandonCheckpoints()
  const next = open(directory)
  await next.command("restore", "last")
  expect(sh("cat n.txt && head -1 film.mp4 && git log -1 --format=%s only")).toBe("n\ny\nwork\n")
  await enforceQuota(1e9, 14)
  expect(readdirSync(storeFolder(), { recursive: true }).filter((name) => name.includes("draft"))).toEqual([])
  expect(statSync(storeFolder()).mode & 0o777).toBe(0o700)
})

test("with no state folder a visible delete asks, and other calls go on with one notice", async () => {
  const { verdict, notices } = project("echo n > n.txt")
  writeFiles(process.env.HOME, { ".local/state": "a file in the folder's place" })
  expect([await verdict("make"), await verdict("make")]).toEqual(["allow", "allow"])
  expect(notices.map(({ text }) => text)).toEqual([expect.stringContaining("No checkpoint could be taken")])
  expect(await verdict("rm n.txt")).toContain("cannot be undone: saving failed")
})

test("a save that cannot be written is reported, and written later", async () => {
  const { script, command, sh } = project("echo n > n.txt")
  await script(":")
  const root = join((await projectFolders())[0], "root")
  expect(await script(`rm n.txt ${root} && mkdir ${root}`)).toContain("It is not saved yet")
  sh(`rmdir ${root}`)
  await command("restore", "last")
  expect(sh("cat n.txt")).toBe("n\n")
})

test("routine versions go first, then the largest project's losses, and that is said", async () => {
  writeConfig("rules", "max_saves_mb: 2")
  const quiet = project("echo thesis > thesis.md")
  await quiet.script("rm thesis.md")
  await close(quiet)

  const busy = project()
  for (let n = 0; n < 4; n++) await busy.script(random("own.bin", 400_000))
  expect(busy.notices).toEqual([])
  for (let n = 0; n < 6; n++) {
    await busy.emit({ type: "turn.ended", sessionID: "main", how: "finished" })
    busy.sh(random(`${n}.bin`, 400_000))
    await busy.script(`rm ${n}.bin`)
  }
  await close(busy)
  expect(await diskUsage()).toBeLessThan(2.1e6)
  expect((await busy.saves("--all")).map(({ kind }) => kind)).not.toContain("version")
  expect(busy.notices.map(({ text }) => text).join()).toContain("the only copy of: 1 file, 400 kB: 0.bin")
  await quiet.command("restore", "last")
  expect(quiet.sh("cat thesis.md")).toBe("thesis\n")
})

test("old saves and checkpoints go, but not by a limit that was mistyped", async () => {
  writeConfig("rules", "max_saves_days: 1 year")
  const first = project("echo n > n.txt")
  await first.script("rm n.txt")
  await close(first)
  setSystemTime(Date.now() + 20 * 86_400_000)
  try {
    const later = open(first.directory)
    await later.script(":")
    await close(later)
    expect(await later.saves()).toHaveLength(1)
    expect(await enforceQuota(1e9, 14)).toMatchObject([{ summary: "1 file, 2 B: n.txt" }])
  } finally {
    setSystemTime()
  }
})

test("saves follow a renamed project, and a new folder at the same path", async () => {
  const first = project("echo n > n.txt")
  await first.script("rm n.txt")
  await close(first)
  const renamed = `${first.directory}-renamed`
  renameSync(first.directory, renamed)
  await open(renamed).command("restore", "last")
  expect([sh(renamed, "cat n.txt"), existsSync(first.directory)]).toEqual(["n\n", false])

  sh(dirname(renamed), `cp -a ${renamed} ${renamed}-copy && rm -rf ${renamed} && mv ${renamed}-copy ${renamed}`)
  expect(await open(renamed).saves()).toHaveLength(1)
})

test("saves of the first release are listed under their ids, and restore", async () => {
  const folder = scratchFolder()
  const directory = join(folder, "project")
  unpackFirstRelease(folder, storeFolder())

  const { saves, command } = open(directory)
  expect((await saves()).map(({ id }) => id)).toEqual(["4fe3c38f", "ba4ae513", "3d886330", "ceb3c27d"])
  for (let times = 0; times < 4; times++) expect((await command("restore", "last")).reply).toStartWith("Restored")
  const state = "cat a.txt notes/link; test -x notes/run.sh && git show :a.txt side:side.txt stash:a.txt"
  expect(sh(directory, state)).toBe("edited\nplan\nstaged\nside\na\nstashed\n")
  expect(existsSync(join(storeFolder(), "store.git"))).toBe(false)
})

test("with no room to save it first, a file that stands where a folder was is left alone", async () => {
  const { script, sh } = project("mkdir d && echo x > d/x")
  await script("rm -r d && seq 20000 > d")
  const reply = sh("trap '' XFSZ; ulimit -f 8; sffmc-safety restore last 2>&1 || :")
  if (reply.includes("is saved as")) return // a clone needs no room
  expect(reply).toContain("could not be saved first")
  expect(sh("tail -1 d")).toBe("20000\n")
})

test("the list names only the files that a save holds", async () => {
  writeConfig("rules", "max_saves_mb: 1")
  const { script, saves } = project(`echo n > n.txt && ${random("big.dat", 600_000)}`)
  expect(await script("rm n.txt && : > big.dat")).toContain("No copy was kept of 1 file")
  expect((await saves()).map(({ summary }) => summary)).toEqual(["1 file, 2 B: n.txt"])
})
