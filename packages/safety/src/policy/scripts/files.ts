// Shell, Python and JavaScript files that a command runs.
import { translateScript } from "../../shell/foreign/script/translate.ts"
import { locatorOf } from "../../shell/source.ts"
import { isWhollyUnknown } from "../../shell/unknown.ts"
import { Emitter } from "../analysis/emitter.ts"
import type { LocalExtractor } from "../analysis/look-into.ts"
import { addRequests, codeOf } from "../extractors/inline-scripts.ts"
import { isZshScript } from "../extractors/local/launchers.ts"
import { upstreamOf } from "../extractors/upstream.ts"
import { nameOf } from "../paths/spelling.ts"
import type { Invocation } from "../types.ts"
import { follow } from "./script-run.ts"

type Language = "shell" | "python" | "javascript"

const INTERPRETERS: [RegExp, Language][] = [
  [/^(?:ba|z|da|k|a|mk)?sh$/, "shell"],
  [/^python[\d.]*$/, "python"],
  [/^(?:node|tsx|ts-node|bun|deno)$/, "javascript"],
]
const EXTENSIONS: [RegExp, Language][] = [
  [/\.(?:ba|z)?sh$/, "shell"],
  [/\.py$/, "python"],
  [/\.[cm]?[jt]s$/, "javascript"],
]
const lookUp = (table: [RegExp, Language][], name = "") => table.find(([pattern]) => pattern.test(name))?.[1]

/** Installed programs are known by their names, if at all. */
const INSTALLED =
  /\/(?:node_modules|(?:site|dist)-packages|\.?venv\/bin)\/|^\/(?:usr\/(?:local\/)?|opt\/homebrew\/)?s?bin\//
/** Past this, Python or JavaScript is most likely a build's output. */
const LONGEST_CODE = 100_000
/** The empty name is an assignment's. */
const PASSES_TEXT_ON = new Set(["", "eval"])

/** `bun` also runs packages' programs and shell scripts, so it tells nothing. */
const languageOfRunner = ({ parent }: Invocation) =>
  parent?.program === "bun" ? undefined : lookUp(INTERPRETERS, parent?.program)

function languageOf(path: string, text: string): Language | undefined {
  const shebang = /^#!(.{0,200})/.exec(text)?.[1]
  if (shebang === undefined) return lookUp(EXTENSIONS, path) ?? (nameOf(path).includes(".") ? undefined : "shell")
  return shebang
    .split(" ")
    .map((word) => lookUp(INTERPRETERS, nameOf(word)))
    .find(Boolean)
}

function followShell(path: string, text: string, argv: readonly string[], emit: Emitter, isSourced = false): void {
  follow(emit, (run) => {
    const scope = run.scope(emit.cwd, argv, isSourced)
    const { invocation, frame } = emit
    scope.isZsh = isSourced
      ? Boolean(frame.isZsh)
      : isZshScript(text, invocation.program === "zsh" ? invocation : invocation.parent)
    scope.set("BASH_SOURCE", isSourced ? path : (argv[0] ?? path))
    run.shell(text, { path, line: 1 }, scope)
  })
}

function followCode(path: string, text: string, language: "python" | "javascript", emit: Emitter): void {
  if (text.length > LONGEST_CODE) return
  follow(emit, (run) => {
    const { shared } = run.emit.analysis
    shared.budget.spend(Math.ceil(text.length / 10))
    const { steps } = translateScript(text, language, { onlyCertain: true, path })
    if (!steps.length) return
    const [scope, locate, lines] = [run.scope(), locatorOf(text, { path, line: 1 }), text.split("\n")]
    for (const { effect, at } of steps) {
      const { line } = locate(at)
      shared.location = { path, line, text: lines[line - 1]?.trim() }
      if (typeof effect === "string") run.shell(effect, shared.location, scope)
      else addRequests([effect], run.emit)
    }
  })
}

/** The files that a program's name may stand for. */
function candidatesOf({ program, argv, operands, parent }: Invocation): string[] {
  const word = argv[0] ?? ""
  if (program === "deno")
    return operands.slice(0, 2).filter((file, at) => lookUp(EXTENSIONS, file) && (!at || operands[0] === "run"))
  if (parent?.program === "python" && parent.argv.at(parent.argv.indexOf(word) - 1) === "-m")
    return [".py", "/__main__.py"].map((ending) => word.replaceAll(".", "/") + ending)
  if (parent?.program === "node" && !lookUp(EXTENSIONS, word)) return [word, `${word}.js`]
  return word.includes("/") || (parent && (parent.program === "python" || lookUp(EXTENSIONS, word))) ? [word] : []
}

/** `./tidy.sh`, and what `bash tidy.sh`, `python tidy.py` and their like come to. */
export const programFile: LocalExtractor = (invocation, emit) => {
  for (const word of candidatesOf(invocation)) {
    const path = emit.resolve(word)
    const text =
      INSTALLED.test(path) && languageOfRunner(invocation) !== "shell"
        ? undefined
        : emit.analysis.changes.scriptAt(path)
    if (text === undefined) continue
    const language = languageOfRunner(invocation) ?? languageOf(path, text)
    if (language === "shell") followShell(path, text, invocation.argv, emit)
    else if (language && !invocation.harmless) followCode(path, text, language, emit)
    return
  }
}

/** Inside a script, the shell reads a sourced file itself, since that may set its variables. */
export const sourcedFile: LocalExtractor = ({ argv: [, word, ...args], script }, emit) => {
  const path = word && !script ? emit.resolve(word) : undefined
  const text = path && emit.analysis.changes.scriptAt(path)
  if (text) followShell(path, text, [emit.frame.isZsh ? path : "sh", ...args], emit, true)
}

/** `bash -c "$(cat tidy.sh)"`, `eval "$(< tidy.sh)"`, `cat tidy.sh | sh` and `ssh host bash < tidy.sh` */
export const shellFromFile: LocalExtractor = ({ argv, parent }, emit) => {
  if (argv.length > 1 || !isWhollyUnknown(argv[0] ?? "")) return
  const runner = parent ? new Emitter(emit.analysis, parent, emit.frame, emit.cwd) : emit
  const operands = parent?.operands ?? []
  const parameters = parent?.flags.has("-c") ? operands.slice(1) : ["sh", ...operands]
  for (const { path, text } of filesFedTo(emit)) followShell(path, text, parameters, runner)
}

/** `python3 -c "$(cat tidy.py)"` and `node < tidy.js` */
export const codeFromFile: LocalExtractor = (invocation, emit) => {
  const language = invocation.program === "python" ? "python" : "javascript"
  if (!isWhollyUnknown(codeOf(invocation, language))) return
  for (const { path, text } of filesFedTo(emit)) followCode(path, text, language, emit)
}

/** The local files that unknown text most likely comes from: a redirection, or else the `cat` that ran just before. */
function filesFedTo(emit: Emitter): { path: string; text: string }[] {
  const readers: Invocation[] = []
  for (let outer: Invocation | undefined = emit.invocation; outer; outer = outer.parent) readers.push(outer)
  const before = upstreamOf(emit).find(({ program, effects }) => effects.length || !PASSES_TEXT_ON.has(program))
  const isFed = before?.position.isCaptured || emit.invocation.position.readsPipe
  if (isFed && (before?.program === "cat" || before?.program === "")) readers.push(before)
  return readers
    .flatMap(({ effects }) => effects)
    .flatMap(({ operation, path, isRemote }) => {
      const text = operation === "read" && !isRemote && path && emit.analysis.changes.scriptAt(path)
      return text ? { path, text } : []
    })
}
