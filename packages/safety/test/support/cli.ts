import { join } from "node:path"

const MAIN = join(import.meta.dir, "../../src/cli/main.ts")

export function cli(args, { cwd = undefined, env = process.env } = {}) {
  const { stdout, stderr, exitCode } = Bun.spawnSync([process.execPath, MAIN, ...args], { cwd, env })
  return { stdout: stdout.toString(), stderr: stderr.toString(), exitCode }
}
