#!/usr/bin/env node
// The command line is TypeScript for Bun. OpenCode has a Bun inside, so someone who has OpenCode needs nothing more.
import { spawn } from "node:child_process"
import { constants, devNull, homedir } from "node:os"
import { join } from "node:path"
import { fileURLToPath } from "node:url"

const self = fileURLToPath(import.meta.url)
const BUNS = [join(self, "../../../../node_modules/.bin/bun"), "bun"]
const OPENCODES = [process.env.SFFMC_OPENCODE || "opencode", "opencode2", join(homedir(), ".opencode/bin/opencode")]

/** The folder we run in may be a stranger's project: Bun must not load its `.env` or run its `bunfig.toml`. */
const BUN_OPTIONS = ["--no-env-file", "--no-install", `--config=${devNull}`]

function relaunch([program, ...others]) {
  if (!program) {
    console.error("sffmc-safety: needs OpenCode (https://opencode.ai) or Bun 1.4 on the PATH, and found neither.")
    process.exit(2)
  }
  const env = OPENCODES.includes(program) ? { ...process.env, BUN_BE_BUN: "1" } : process.env
  const child = spawn(program, [...BUN_OPTIONS, self, ...process.argv.slice(2)], { env, stdio: "inherit" })
  child.on("error", () => relaunch(others))
  child.on("exit", (code, signal) => process.exit(code ?? 128 + constants.signals[signal]))
  child.on("spawn", () => {
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => child.kill(signal))
  })
}

if (!globalThis.Bun) relaunch([...BUNS, ...OPENCODES])
else if (!process.env.BUN_BE_BUN && Bun.semver.order(Bun.version, "1.4.0") < 0) relaunch(OPENCODES)
else {
  // An OpenCode that we start must be OpenCode.
  delete process.env.BUN_BE_BUN
  await import("../src/cli/main.ts")
}
