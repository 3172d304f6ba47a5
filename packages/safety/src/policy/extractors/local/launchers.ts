// Programs that start other programs, in ways that a `wraps` entry cannot say.

import { DOWNLOAD, UNKNOWN } from "../../../shell/unknown.ts"
import type { LocalExtractor } from "../../analysis/look-into.ts"
import { isHostConfig } from "../../host-files.ts"
import type { Invocation } from "../../types.ts"

const STANDARD_INPUT = new Set(["-", "/dev/stdin"])

export const shell: LocalExtractor = ({ program, argv, flags, operands: all, stdin }, emit) => {
  const isZsh = program === "zsh"
  const operands = all[0]?.startsWith("+") ? all.slice(all[0] === "+o" ? 2 : 1) : all
  const [first, ...rest] = operands
  if (flags.has("-n")) return
  if (flags.has("-c") || (argv.includes("-c", 1) && all[0]?.startsWith("+"))) {
    const [script = "", ...parameters] = first === "-c" ? rest : operands
    emit.shell(script, { parameters, isZsh })
  } else if (first === undefined || flags.has("-s") || STANDARD_INPUT.has(first)) {
    emit.shell(stdin ?? UNKNOWN, { parameters: ["sh", ...operands], isZsh })
  } else {
    emit.argv([first.includes("/") ? first : `./${first}`, ...rest])
  }
}

/** A shell that is named runs the script, whatever its first line says. */
export const isZshScript = (text: string, runner: Invocation | undefined) =>
  runner?.program === "zsh" || (!/^(?:ba|da)?sh$/.test(runner?.program ?? "") && /^#!.{0,40}zsh/.test(text))

/** A shell script that the same command line has written is read as strictly as the line itself. */
export const writtenScript: LocalExtractor = ({ argv, parent }, emit) => {
  const text = emit.contentOf(argv[0] ?? "")
  if (!text) return
  if (text === DOWNLOAD && argv[0]?.startsWith("/dev/fd/")) return emit.request("downloaded-script")
  const isShell = text.startsWith("#!") ? /^.{0,40}sh\b/.test(text) : !parent || /sh$|^sudo$/.test(parent.program)
  if (isShell) emit.shell(text, { parameters: argv, isZsh: isZshScript(text, parent) })
}

export const source: LocalExtractor = ({ argv: [, file = ""], stdin }, emit) => {
  const text = STANDARD_INPUT.has(file) ? stdin : emit.contentOf(file)
  if (text) emit.shell(text, { isZsh: emit.frame.isZsh })
}

export const commandList: LocalExtractor = ({ operands }, emit) => {
  // To `concurrently`, `npm:lint` is `npm run lint`.
  for (const command of operands) emit.shell(command.replace(/^(npm|pnpm|yarn|bun):/, "$1 run "))
}

const INLINE_CODE = /^-[a-zA-Z]*[ceEp]$|^--(?:eval|print|command)/
const INTERPRETER_VALUES = new Set(["-W", "-X", "-d", "-I", "-r", "--require", "--import", "--loader", "--env-file"])

/** `python manage.py flush` runs `manage.py`, and `python -m alembic` runs `alembic`. */
export const script: LocalExtractor = ({ argv, program }, emit) => {
  for (let at = 1; at < argv.length; at++) {
    const word = argv[at] ?? ""
    if (INLINE_CODE.test(word) || word === "-" || (program === "php" && word === "-r")) return
    if (word === "-m") return emit.argv(argv.slice(at + 1))
    if (!word.startsWith("-")) return emit.argv(argv.slice(at))
    if (INTERPRETER_VALUES.has(word)) at++
  }
}

/** `uv run`, `pipx run` and `deno run` take their script from a URL too, and `uv run -` is `python -`. */
export const scriptRunner: LocalExtractor = ({ program, operands }, emit, parsed) => {
  const file = parsed?.command[0] ?? operands[Number(operands[0] === "run")] ?? ""
  if (/^https?:\/\//.test(file) && !/\.(?:whl|zip|gz)$/.test(file)) emit.request("downloaded-script")
  else if (file === "-" && program === "uv") emit.argv(["python", "-"])
}

const OWN_COMMANDS = new Set(
  `add audit bin build cache ci config create dedupe deprecate dist-tag dlx eval exec fetch global i import info init install link
  list login logout ls npm outdated owner pack patch pm prune publish rebuild remove rm setup start store tag test un uninstall
  unlink unpublish up update upgrade version view why x`.split(/\s+/),
)

/** pnpm and yarn leave these names to the project's scripts. */
const OWN_TO_BUN = /^(?:build|test)$/

export const isOwnCommand = (program: string, name: string) =>
  OWN_COMMANDS.has(name) && (program === "bun" || !OWN_TO_BUN.test(name))

/** pnpm, yarn and bun run a package's program when the first operand is none of their own commands. */
export const packageBin: LocalExtractor = ({ argv, operands, flags }, emit) => {
  const named = operands.slice(operands[0] === "workspace" ? 2 : 0)
  const name = named[named[0] === "run" ? 1 : 0]
  if (!name || OWN_COMMANDS.has(name) || flags.has("--eval")) return
  emit.argv(argv.slice(argv.indexOf(name, 1)), { cwd: flags.get("--cwd")?.at(-1) })
}

const GIT_COMMANDS = new Set(["reset", "clean", "checkout", "restore", "push", "stash", "branch"])

/** `xargs sh -c` and its like. */
const runsItsInput = (shell: Invocation | undefined) =>
  shell?.operands[0] === UNKNOWN && shell.flags.has("-c") && /^(?:xargs|parallel)$/.test(shell.parent?.program ?? "")

/** The program is a variable or a substitution, but its arguments may tell what it is. */
export const unknownProgram: LocalExtractor = ({ argv: [name, ...args], flags, parent }, emit) => {
  if (name === DOWNLOAD) emit.request("downloaded-script")
  else if (runsItsInput(parent)) emit.incomplete("the commands that it runs come from its input")
  else if (/^-[il]*c$/.test(args[0] ?? "")) emit.argv(["sh", ...args])
  else if (GIT_COMMANDS.has(args[0] ?? "")) emit.argv(["git", ...args])
  else if (flags.size === 2 && flags.has("-f") && (flags.has("-r") || flags.has("-R"))) emit.argv(["rm", ...args])
}

/** Words that start a command, and hardly ever stand together as the arguments of anything else. */
const COMMAND_START =
  /^(?:-- [a-z][\w-]*|git [-a-z][\w-]*|rm -[a-zA-Z]*[rRf][a-zA-Z]*|(?:ba|z|da)?sh -[a-z]*c|find [./~].*)$/
const LAST_COMMAND_START = 8

const GUARD_CONFIG = /(?:^|\/)(?:SFFMC|\.sffmc)\/[\w-]+\.yaml$/

/** No table knows the program, so it may be one more wrapper, or one more editor of config files. */
export const unlistedProgram: LocalExtractor = ({ argv }, emit) => {
  const { host } = emit.analysis.surroundings.landmarks
  for (const word of argv) if (GUARD_CONFIG.test(word) || isHostConfig(word, host)) emit.file("edit", word)
  for (let at = 1; at < Math.min(argv.length - 1, LAST_COMMAND_START); at++) {
    if (COMMAND_START.test(`${argv[at]} ${argv[at + 1]}`)) return emit.argv(argv.slice(at + Number(argv[at] === "--")))
  }
}
