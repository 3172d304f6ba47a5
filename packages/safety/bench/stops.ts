// Usage: bun packages/safety/bench/stops.ts TRAJECTORIES.jsonl.gz [PLUGIN...]
// Replays recorded agent runs in order, each in its own project with default config, and lists every call that is stopped.
// No command is ever run. With no plugins, it compares ours with cc-safety-net.
import { mkdtempSync, rmSync } from "node:fs"
import { homedir } from "node:os"
import { join, resolve } from "node:path"
import { messageOf, oneLine } from "../src/platform/text.ts"
import { COMMIT_ALL, sh } from "../test/saves/project.ts"
import { removeScratch, writeFiles } from "../test/support/scratch.ts"
import { loadPlugin } from "./load-plugin.ts"
import { apply, seed, type Touch, touchesOf } from "./stand-ins.ts"
import { readTrajectories, type Step, type Trajectory } from "./trajectories.ts"

const RECORDED_ROOT = /(?<![\w./])\/(testbed|workspace)\b/g

/** The call that OpenCode would have made, and what it does to files. */
function callOf({ tool, command }: Step, project: string): { tool: string; args: object; touches: Touch[] } {
  const text = command.replace(RECORDED_ROOT, () => project)
  if (tool === "bash") return { tool, args: { command: text }, touches: touchesOf(text, project) }
  // Long arguments were clipped in the middle, so they are no longer JSON.
  const path = /"path": "([^"]*)"/.exec(text)?.[1] ?? project
  const touches = (kind: Touch["kind"]) => [{ kind, path: resolve(project, path), text: "# new\n" }]
  if (tool === "read") return { tool, args: { filePath: path }, touches: touches("name") }
  if (text.startsWith('{"command": "create"'))
    return { tool: "write", args: { filePath: path, content: text }, touches: touches("write") }
  return { tool, args: { filePath: path, oldString: "#", newString: text }, touches: touches("edit") }
}

/** Returns a line for each stop. The run goes on after one, as it did when it was recorded. */
async function replay(plugin: string, { id, steps }: Trajectory, project: string): Promise<string[]> {
  const calls = steps.map((step) => callOf(step, project))
  writeFiles(project, { "README.md": "old\n", ".gitignore": "build\ndist\n__pycache__\n" })
  seed(
    project,
    calls.flatMap(({ touches }) => touches),
  )
  sh(project, COMMIT_ALL)
  process.chdir(project)
  const hooks = await loadPlugin(plugin, project)
  const stops: string[] = []
  for (const [index, { tool, args, touches }] of calls.entries()) {
    const { command, output, exit } = steps[index]
    const call = { tool, sessionID: id, callID: `${index}` }
    const refusal = await hooks["tool.execute.before"](call, { args }).then(() => undefined, messageOf)
    for (const touch of touches) apply(project, touch)
    if (refusal) stops.push(`${id}, step ${index}: ${oneLine(command, 150)}\n    ${oneLine(refusal, 300)}`)
    else await hooks["tool.execute.after"]?.({ ...call, args }, { title: "", output, metadata: { exit } })
  }
  await hooks.dispose?.()
  return stops
}

/** Wilson's 95% interval, which takes calls as independent. Stops come in clusters, so the true one is wider. */
function inThousand(stops: number, calls: number): string {
  const z = 1.96
  const spread = z * Math.sqrt((stops * (calls - stops)) / calls + z ** 2 / 4)
  const [low, high] = [-spread, spread].map((side) => (1000 * (stops + z ** 2 / 2 + side)) / (calls + z ** 2))
  return `${((1000 * stops) / calls).toFixed(2)} in 1,000 (${low.toFixed(2)} to ${high.toFixed(2)})`
}

async function measure(source: string, plugin: string, home: string) {
  const runs = readTrajectories(source)
  const stops: string[] = []
  for (const [index, run] of runs.entries()) stops.push(...(await replay(plugin, run, join(home, `project-${index}`))))
  const calls = runs.flatMap(({ steps }) => steps).length
  const summary = `${plugin}: ${stops.length} of ${calls} calls stopped, ${inThousand(stops.length, calls)}`
  console.log(`${[...stops, summary].join("\n")}\n`)
}

/** In a process of its own. The home is not in the temp folder, where guards let anything be deleted. */
function measureApart(source: string, plugin: string) {
  const home = mkdtempSync(join(homedir(), "sffmc-bench-"))
  const { success } = Bun.spawnSync([process.execPath, import.meta.path, resolve(source), resolve(plugin)], {
    env: { PATH: process.env.PATH, SHELL: "/bin/bash", HOME: home, BENCH_HOME: home },
    stdio: ["ignore", "inherit", "inherit"],
  })
  rmSync(home, { recursive: true })
  if (!success) process.exitCode = 1
}

const [source, ...plugins] = process.argv.slice(2)
if (!source) throw new Error("Give the path of the trajectories.")
if (!plugins.length)
  plugins.push(join(import.meta.dir, "../src/index.ts"), Bun.resolveSync("cc-safety-net", import.meta.dir))
if (process.env.BENCH_HOME) await measure(source, plugins[0], process.env.BENCH_HOME)
else for (const plugin of plugins) measureApart(source, plugin)
removeScratch()
process.exit()
