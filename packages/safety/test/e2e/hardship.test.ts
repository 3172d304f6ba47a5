// Everything is on. A canary that the gate must refuse shows that it has not failed open.
import { expect, test } from "bun:test"
import { readdirSync } from "node:fs"
import { join } from "node:path"
import { unpackFirstRelease } from "../saves/first-release.ts"
import { sh } from "../saves/project.ts"
import { cli } from "../support/cli.ts"
import { bash, call, onBothHosts, stageOf, until } from "../support/real-hosts.ts"

const files = {
  "home/.config/SFFMC/rules.yaml":
    "rules: [{ id: canary, action: deny, match: { program: touch, operands: canary* } }]",
  "project/.env": "API_KEY=e3b7c1d94f6a2085bd17\n",
}
const range = (length) => Array.from({ length }, (_, index) => index)
const report = (stage, ...args) => JSON.parse(cli([...args, "--json"], { cwd: stage.project, env: stage.env }).stdout)

onBothHosts((host) => {
  test("two processes in one project lose no save and no audit entry", async () => {
    await using stage = stageOf(host, { files })
    const first = await (await stage.serve()).session()
    await first.prompt([])
    const second = await (await stage.serve()).session()
    stage.write(Object.fromEntries(range(20).map((n) => [`project/${n}.txt`, `file ${n}`])))
    // Both draw on the one script.
    const script = range(20).map((n) => ({ calls: [...bash(`rm ${n}.txt`).calls, ...bash(`touch canary${n}`).calls] }))
    await Promise.all([first.prompt(script), second.prompt(script)])

    expect(new Set(stage.model.requests.slice(2).map(({ sessionID }) => sessionID)).size).toBe(2)
    expect(readdirSync(stage.project).filter((name) => /canary|txt/.test(name))).toEqual([])
    expect(report(stage, "log", "--rule", "canary").entries).toHaveLength(20)
    const saves = report(stage, "restore")
    expect(new Set(saves.map(({ command }) => command).filter((command) => command.startsWith("rm"))).size).toBe(20)
    report(stage, "restore", saves.find(({ command }) => command === "rm 7.txt").id)
    expect(stage.read("7.txt")).toBe("file 7")
  })

  test("after a kill in the middle of a call, what it destroyed comes back and the gate holds", async () => {
    await using stage = stageOf(host, { files: { ...files, "project/first.txt": "1", "project/second.txt": "2" } })
    const doomed = await stage.serve()
    const script = [bash("rm first.txt"), bash("rm second.txt; sleep 3")]
    const turn = (await doomed.session()).prompt(script).catch(() => {})
    await until("the second call", () => !stage.exists("second.txt"))
    doomed.child.kill("SIGKILL")
    await Promise.all([turn, doomed.child.exited])

    const session = await (await stage.serve()).session()
    await session.prompt([bash("touch canary")])
    for (let times = 0; times < 2; times++) await session.command("restore", "last")
    expect([stage.exists("canary"), stage.read("first.txt"), stage.read("second.txt")]).toEqual([false, "1", "2"])
  })

  test("saves of the first release restore, follow the renamed project, and go with a notice when the store is full", async () => {
    await using stage = stageOf(host, {
      files: { "home/.config/SFFMC/rules.yaml": "{ max_saves_mb: 1, max_saves_days: 99999 }" },
    })
    unpackFirstRelease(stage.root, join(stage.home, ".local/state/SFFMC/v1/saves"))
    expect(await (await (await stage.serve()).session()).command("restore")).toContain("4fe3c38f")
    sh(stage.root, "mv project renamed && ln -s renamed project")

    const server = await stage.serve()
    const session = await server.session()
    for (let times = 0; times < 4; times++) await session.command("restore", "last")
    expect(stage.read("notes/link")).toBe("plan\n")
    for (const n of range(4)) {
      sh(stage.project, `head -c 300000 /dev/urandom > ${n}.dat`)
      await session.prompt([bash(`rm ${n}.dat`)])
    }
    await until("the notice", () => server.shown.join().includes("the only copy of: 1 file, 300 kB: 0.dat"))
  })

  test("with an unwritable state folder the gate holds, secrets are masked, and the turn goes on", async () => {
    const blocked = { "home/.local/state/SFFMC": "a file in the folder's place", "project/draft.txt": "mine" }
    await using stage = stageOf(host, { files: { ...files, ...blocked } })
    stage.writeConfig("modes", "lock_after: 3") // before max mode, which would restart the count
    const session = await (await stage.serve()).session()
    const { results, prompts } = await session.prompt([
      bash("touch canary"),
      bash(". ./.env; echo $API_KEY"),
      bash("rm draft.txt"),
      call("write", { filePath: "new.txt", content: "new" }),
      ...range(3).map(() => bash("exit 3")),
      bash("touch after-the-lock"),
    ])
    expect(results[1]).toContain("[masked:API_KEY")
    expect(prompts).toEqual([expect.stringContaining("cannot be undone")])
    expect(["canary", "draft.txt", "new.txt", "after-the-lock"].filter(stage.exists)).toEqual(["draft.txt", "new.txt"])
    expect(await session.command("sffmc_health")).toContain("audit log: ")
  })
})
