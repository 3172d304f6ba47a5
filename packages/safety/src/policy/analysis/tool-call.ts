// The way into the analysis for each of the host's tools.

import { WHOLE_LINE } from "../../shell/machine.ts"
import { NO_VARIABLES, Scope } from "../../shell/scope.ts"
import { TOKEN } from "../../shell/unknown.ts"
import { walkScript } from "../../shell/walk.ts"
import { addPatch } from "../extractors/local/patch.ts"
import { reportToolArguments } from "../extractors/tool-arguments.ts"
import { isHostConfig } from "../host-files.ts"
import { placeOf } from "../paths/classify.ts"
import { nameOf, resolveWord, withHome } from "../paths/spelling.ts"
import type { Invocation } from "../types.ts"
import type { Analysis } from "./analysis.ts"
import { Emitter } from "./emitter.ts"
import type { Frame } from "./frame.ts"

export type Args = Record<string, unknown>

const LOCAL: Frame = { place: "local" }
const textOf = (value: unknown) => (typeof value === "string" ? value : "")

type Dialect = "bash" | "zsh" | "pwsh" | "powershell" | "cmd"

/** From the path of the program that runs the commands. Any other shell is read as bash. */
export const dialectOf = (shell: string) =>
  (/(?:^|[\\/])(?:(pwsh|powershell|cmd)(?:\.exe)?|(zsh)[\d.-]*)$/i.exec(shell)?.findLast(Boolean)?.toLowerCase() ??
    "bash") as Dialect

/** Returns what the command line would print. */
function runShell(analysis: Analysis, args: Args, shell: Dialect): string {
  const { directory, landmarks } = analysis.surroundings
  const text = textOf(args.command)
  const workdir = textOf(args.workdir)
  const cwd = workdir ? resolveWord(withHome(workdir, landmarks.home), directory) : directory
  if (shell === "bash" || shell === "zsh") {
    const scope = new Scope(cwd, NO_VARIABLES)
    scope.isZsh = shell === "zsh"
    return walkScript(text, scope, analysis.machine({ place: "local", isZsh: scope.isZsh }))
  }
  const argv = [shell, shell === "cmd" ? "/c" : "-Command", text]
  return analysis.run({ argv, redirections: [], env: NO_VARIABLES, cwd, stdin: undefined, text }, LOCAL)
}

export function analyseShell(analysis: Analysis, args: Args, shell: Dialect): void {
  const output = runShell(analysis, args, shell)
  const [source] = analysis.tokenSources
  if (source && output.includes(TOKEN)) source.request("shown-token")
}

/** An edit of the host's config that leaves its plugins alone is an ordinary edit. */
function reclassifyConfigEdit({ effects: [effect] }: Invocation, args: Args, { surroundings }: Analysis): void {
  const { host } = surroundings.landmarks
  if (effect?.class !== "guard" || !effect.path || !host || !isHostConfig(effect.path, host)) return
  const before = effect.exists ? surroundings.disk.read(effect.path) : "{}"
  if (before !== undefined && !host.changesPlugins(before, args))
    effect.class = placeOf(effect.path, surroundings.landmarks)
}

function addFiles(tool: string, args: Args, emit: Emitter): void {
  const { home } = emit.analysis.surroundings.landmarks
  const path = withHome(textOf(args.filePath) || textOf(args.path), home)
  if (tool === "read") {
    if (!emit.analysis.changes.isFolder(emit.resolve(path))) emit.file("read", path)
  } else if (tool === "grep") {
    emit.file("read", path || ".", { recursive: true })
    if (args.include) emit.file("read", `${path || "."}/**/${nameOf(textOf(args.include))}`)
  } else if (tool === "write" || tool === "edit" || tool === "multiedit") {
    emit.file(tool === "write" ? "write" : "edit", path)
    emit.text(path, textOf(args.content ?? args.newString))
    reclassifyConfigEdit(emit.invocation, args, emit.analysis)
  } else if (tool === "apply_patch") {
    addPatch(textOf(args.patchText), emit)
  }
}

/** `github_deleteRepo` gives `github`, `delete` and `repo`: rules see them as its operands. */
const wordsOfName = (tool: string) => tool.split(/[_.-]+|(?<=[a-z])(?=[A-Z])/)

export function analyseTool(analysis: Analysis, tool: string, args: Args): void {
  const { directory } = analysis.surroundings
  const invocation = bareInvocation(
    tool,
    [tool, textOf(args.filePath ?? args.url ?? args.path)].join(" ").trim(),
    directory,
  )
  invocation.operands = wordsOfName(tool)
  analysis.add(invocation)
  const emit = new Emitter(analysis, invocation, LOCAL, directory)
  addFiles(tool, args, emit)
  reportToolArguments(tool, args, emit)
}

export function bareInvocation(tool: string, text: string, cwd: string): Invocation {
  return {
    tool,
    program: "",
    argv: [],
    operands: [],
    doubtful: [],
    dashesAt: undefined,
    flags: new Map(),
    env: new Map(),
    cwd,
    place: "local",
    stdin: undefined,
    text,
    effects: [],
    parent: undefined,
    wraps: false,
    onlyWraps: false,
    position: WHOLE_LINE,
    harmless: false,
  }
}
