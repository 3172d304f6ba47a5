// Turns one call into the invocations that it would run, each with the rules that are about its program.
import { Budget } from "../../shell/limits.ts"
import {
  atPosition,
  type Machine,
  NESTED,
  type SharedState,
  type SimpleCommand,
  sendsOutputToFile,
  WHOLE_LINE,
} from "../../shell/machine.ts"
import { isKnown, UNKNOWN } from "../../shell/unknown.ts"
import { Arguments } from "../matching/arguments.ts"
import type { Catalogue } from "../matching/catalogue.ts"
import { isHarmless } from "../matching/harmless.ts"
import type { RuleSet } from "../matching/rule-set.ts"
import { resolveWord } from "../paths/spelling.ts"
import { followScripts } from "../scripts/index.ts"
import type { Invocation } from "../types.ts"
import { Changes } from "./changes.ts"
import { Emitter } from "./emitter.ts"
import type { Frame } from "./frame.ts"
import { lookInto } from "./look-into.ts"
import { outputOf } from "./output.ts"
import { programNameOf } from "./program-name.ts"
import { REMOTE_HOME, type Surroundings, UNSET_TMPDIR } from "./surroundings.ts"

/** Other variables of the host's environment stay unknown: they may hold secrets, which would end up in prompts. */
const PLAIN_VARIABLE = /^(?:USER|LOGNAME|SHELL|TMP|TEMP|USERPROFILE|(?:LOCAL)?APPDATA|XDG_\w+_(?:HOME|DIR))$/

const LOADS_VARIABLES = new Set(["export", "env", "eval"])

export class Analysis {
  readonly invocations: Invocation[]
  /** For the invocation at the same index. */
  readonly rules: (RuleSet | undefined)[]
  readonly shared: SharedState
  readonly changes: Changes
  /** The commands that print a `TOKEN`. */
  readonly tokenSources: Emitter[] = []
  /** All the scripts of one call share it. */
  readonly #scriptBudget: Budget

  /** `outer` is the analysis of the command that runs this script. Invocations are added to its list. */
  constructor(
    readonly catalogue: Catalogue,
    readonly surroundings: Surroundings,
    outer?: Analysis,
  ) {
    this.invocations = outer?.invocations ?? []
    this.rules = outer?.rules ?? []
    this.#scriptBudget = outer ? outer.#scriptBudget : new Budget()
    const budget = outer ? this.#scriptBudget : new Budget()
    const position = outer ? { ...WHOLE_LINE, ...NESTED } : WHOLE_LINE
    const exported = new Set(outer?.shared.exported)
    this.shared = { budget, position, exported, arrays: new Set(), functions: new Map(), traps: [], problems: [] }
    this.changes = outer?.changes.copy(budget) ?? new Changes(surroundings.disk, budget)
  }

  forScript(): Analysis {
    return new Analysis(this.catalogue, this.surroundings, this)
  }

  machine(frame: Frame): Machine {
    const isLocal = frame.place === "local"
    return {
      shared: this.shared,
      run: (command) => this.run(command, frame),
      variable: (name) => this.#variable(name, isLocal),
      isUnset: (name) => isLocal && /^(?!PWD$|HOME$)[a-z_]/i.test(name) && !process.env[name],
      resolve: resolveWord,
      isFolder: (path) => !isLocal || !isKnown(path) || path.includes("*") || this.changes.isFolder(path),
      absent: this.changes.absent,
      contentOf: (path) => this.changes.contents.get(path) ?? UNKNOWN,
      kindOf: (path) => (isLocal ? this.changes.kindOf(path) : undefined),
      scriptAt: (path) => (isLocal ? this.changes.scriptAt(path) : undefined),
      pipeOf: (text) => {
        const path = `/dev/fd/${63 + this.changes.contents.size}`
        this.changes.contents.set(path, text)
        return path
      },
    }
  }

  add(invocation: Invocation, rules?: RuleSet): void {
    if (LOADS_VARIABLES.has(invocation.program)) this.#ignoreEnvFileReads(invocation)
    this.invocations.push(invocation)
    this.rules.push(rules)
  }

  /** Returns what the command would print. */
  run(command: SimpleCommand, frame: Frame): string {
    const { argv, cwd, redirections } = command
    if (!this.shared.position.isCaptured && sendsOutputToFile(redirections))
      return atPosition(this.shared, { isCaptured: true }, () => this.run(command, frame))
    const { program, grammar, rules } = this.catalogue.entryOf(programNameOf(argv[0], cwd, this.surroundings))
    const parsed = new Arguments(argv, grammar)
    const invocation: Invocation = {
      tool: "bash",
      program,
      argv,
      operands: parsed.operands,
      doubtful: parsed.doubtful,
      dashesAt: parsed.dashesAt,
      flags: parsed.flags,
      env: command.env,
      exported: this.shared.exported,
      cwd: isKnown(cwd) ? cwd : undefined,
      place: frame.place,
      stdin: command.stdin,
      text: frame.text ?? command.text,
      effects: [],
      parent: frame.parent,
      wraps: false,
      onlyWraps: parsed.grammar.onlyWraps(parsed.flags),
      position: this.shared.position,
      script: this.shared.location,
      harmless: isHarmless(parsed, argv),
    }
    this.add(invocation, rules)
    const emit = new Emitter(this, invocation, frame, cwd)
    for (const { mode, word } of redirections) emit.file(mode, word)
    if (!invocation.harmless) lookInto(invocation, parsed, emit)
    followScripts(invocation, emit)
    invocation.onlyWraps &&= invocation.wraps
    const output = emit.output ?? outputOf(invocation, emit)
    const sink = redirections.findLast(({ takesOutput }) => takesOutput)
    if (!sink) return output
    emit.text(sink.word, output, sink.mode === "append", cwd)
    return ""
  }

  /** `export $(cat .env | xargs)` loads the file as `source` does, and shows nothing. */
  #ignoreEnvFileReads({ text }: Invocation): void {
    const loader = /^(?:export|env|eval) +"?\$\(([^()]{1,200})\)(?:"? +\S|(?<=^(?:export|eval).*)"?$)/.exec(text)?.[1]
    for (const invocation of loader ? this.invocations.slice(-5) : []) {
      if (loader?.includes(invocation.text))
        invocation.effects = invocation.effects.filter(
          (effect) => effect.operation !== "read" || effect.class !== "secret" || !/env|vars/i.test(effect.word),
        )
    }
  }

  #variable(name: string, isLocal: boolean): string {
    const { home, temp } = this.surroundings.landmarks
    if (name === "HOME") return isLocal ? home : REMOTE_HOME
    if (name === "IFS") return " "
    if (name === "TMPDIR") return (isLocal && process.env.TMPDIR && temp[0]) || UNSET_TMPDIR
    return (isLocal && PLAIN_VARIABLE.test(name) && process.env[name]) || UNKNOWN
  }
}
