import { lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs"
import { join } from "node:path"
import { rules } from "../../src/features/rules/index.ts"
import { harness } from "../support/harness.ts"
import { scratchFolder } from "../support/scratch.ts"

const IDENTITY = {
  GIT_AUTHOR_NAME: "t",
  GIT_AUTHOR_EMAIL: "t@example.com",
  GIT_COMMITTER_NAME: "t",
  GIT_COMMITTER_EMAIL: "t@example.com",
}

/** Really runs the script. Every path in it must be relative to the scratch folder. */
export function sh(cwd, script) {
  const { stdout, stderr, exitCode } = Bun.spawnSync(["bash", "-c", script], {
    cwd,
    env: { ...process.env, ...IDENTITY },
  })
  if (exitCode) throw new Error(`${script}: ${stderr}`)
  return stdout.toString()
}

const FILES = {
  "src/a.ts": "a\n",
  "src/b.ts": "b\n",
  "notes.md": "notes\n",
  ".gitignore": "node_modules\ndist\n.env\n*.db\n",
}
export const COMMIT_ALL = "git init -qb main && git add -A && git commit -qm first"

export const YES = { answer: { kind: "yes" } }

/** A committed project, changed by `setup`, with the gate on it. */
export function project(setup = ":", { files = FILES, init = COMMIT_ALL, ...options } = {}) {
  const directory = scratchFolder(files)
  sh(directory, `${init} && ${setup}`)
  return open(directory, options)
}

let calls = 0

/** The gate on an existing folder, as after a restart. */
export function open(directory, options = {}) {
  const gate = harness([rules], { directory, ...options })

  /** Lets a call begin, and returns the function that ends it. */
  async function start(tool, args, sessionID = "main") {
    const call = { tool, sessionID, callID: `agent-${++calls}` }
    await gate.hooks["tool.execute.before"](call, { args })
    return async (error) => {
      if (error) return gate.emit({ type: "tool.failed", ...call, args, error, cause: "error" })
      const result = { output: "", copies: [] }
      await gate.hooks["tool.execute.after"]({ ...call, args }, result)
      return result.output.trim()
    }
  }

  /** The agent makes a call, and `act` does what the tool would. */
  async function agent(tool, args, act = () => sh(directory, args.command), sessionID = "main") {
    const end = await start(tool, args, sessionID)
    act()
    return end()
  }

  return {
    ...gate,
    gate,
    sh: (script) => sh(directory, script),
    /** "allow" or the prompt's label. The command is not run. */
    async verdict(command, sessionID = "main") {
      const call = { tool: "bash", sessionID, callID: `verdict-${++calls}` }
      const args = { command }
      const refusal = await gate.hooks["tool.execute.before"](call, { args }).catch((error) => error.message)
      if (refusal) await gate.emit({ type: "tool.failed", ...call, args, error: refusal, cause: "refused" })
      if (refusal) return gate.prompts.pop() ?? refusal
      await gate.hooks["tool.execute.after"]({ ...call, args }, { output: "", copies: [] })
      return "allow"
    },
    start,
    agent,
    /** The agent runs a command. Returns what the model is told beside its output. */
    run: (command) => agent("bash", { command }),
    /** The same for a command that the gate cannot read. */
    script: (text) => agent("bash", { command: "./unreadable" }, () => sh(directory, text)),
    saves: async (args = "") => (await gate.command("restore", args)).data,
  }
}

/** Every name, mode and byte under `folder`, but for the top `.git`. */
export function snapshot(folder, relative = "") {
  return Object.fromEntries(
    readdirSync(join(folder, relative))
      .sort()
      .flatMap((name) => {
        const path = join(relative, name)
        const stats = lstatSync(join(folder, path))
        if (path === ".git") return []
        if (stats.isDirectory()) return [[path, stats.mode], ...Object.entries(snapshot(folder, path))]
        return [
          [
            path,
            stats.isSymbolicLink()
              ? `-> ${readlinkSync(join(folder, path))}`
              : `${stats.mode} ${readFileSync(join(folder, path), "hex")}`,
          ],
        ]
      }),
  )
}
