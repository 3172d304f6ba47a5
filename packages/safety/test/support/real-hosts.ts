// Both real hosts against a scripted model. Scripts use OpenCode 1's tool names.
import { afterAll, beforeAll, describe } from "bun:test"
import { existsSync, readFileSync } from "node:fs"
import { dirname, join } from "node:path"
import { serve } from "../../src/hosts/rehearsal/server.ts"
import { openStage } from "../../src/hosts/rehearsal/stage.ts"

export { bash, call } from "../../src/hosts/rehearsal/model.ts"
export { until } from "../../src/hosts/rehearsal/until.ts"

/** Both packages name their program `opencode`, so each is called by its path. */
function installed(name, major) {
  const manifest = Bun.resolveSync(`${name}/package.json`, import.meta.dir)
  const { bin } = JSON.parse(readFileSync(manifest, "utf8"))
  return { name: `OpenCode ${major}`, major, path: join(dirname(manifest), bin.opencode) }
}

export const OPENCODE_1 = installed("opencode-ai", 1)
export const OPENCODE_2 = installed("@opencode/cli", 2)

/** Runs the same tests on each host. `bun test -t "OpenCode 2"` picks one. */
export function onBothHosts(body) {
  for (const host of [OPENCODE_1, OPENCODE_2]) describe(host.name, () => body(host))
}

/** OpenCode 1 stops reading when a command ends, so one that prints over 50 KiB must last until its last line is saved. */
export const lastingUntilSaved = (host, command, lastLine) =>
  host.major === 1
    ? `${command}; until grep -rqsx '${lastLine}' ~/.local/share/opencode/tool-output; do sleep 0.02; done`
    : command

/** A host lives for seconds here, too short for its optimising compilers to earn the processor time they take. */
const QUICK_START = { BUN_JSC_useDFGJIT: "0" }

const withFiles = (stage) => ({
  ...stage,
  exists: (path) => existsSync(join(stage.project, path)),
  read: (path) => readFileSync(join(stage.project, path), "utf8"),
  writeConfig: (name, text) => stage.write({ [`home/.config/SFFMC/${name}.yaml`]: text }),
  [Symbol.asyncDispose]: stage.close,
})

/** For one test: `await using stage = stageOf(host)`, then `stage.run(script)` or `await stage.serve()`. */
export function stageOf(host, options = {}) {
  const stage = withFiles(openStage(host, { ...options, env: { ...QUICK_START, ...options.env } }))
  return { ...stage, serve: () => serve(stage) }
}

/** One `opencode serve` for the tests of a `describe`. The object is filled before the first of them. */
export function sharedServer(host, options = {}) {
  const server = {}
  beforeAll(async () => {
    Object.assign(server, stageOf(host, options))
    Object.assign(server, await server.serve())
  }, 120_000)
  afterAll(() => server.close?.(), 120_000)
  return server
}
