import { expect, test } from "bun:test"
import { readdirSync } from "node:fs"
import { join } from "node:path"
import { scratchFolder } from "./scratch.ts"

test("tests that are started in another folder leave the real home folder alone", () => {
  const [HOME, TMPDIR] = [scratchFolder(), scratchFolder()]
  const { exitCode } = Bun.spawnSync([process.execPath, "test", "limits.test.ts", "-t", "names the limit"], {
    cwd: join(import.meta.dir, "../policy"),
    env: { PATH: process.env.PATH, HOME, TMPDIR, BUN_RUNTIME_TRANSPILER_CACHE_PATH: "0" },
  })
  expect([exitCode, readdirSync(HOME)]).toEqual([0, []])
})
