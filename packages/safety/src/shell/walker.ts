// Goes through a script as the shell would, handing each command to the machine. Every branch is taken.
import type {
  AndOr,
  Case,
  Command,
  For,
  If,
  ParsedScript,
  Pipeline,
  Redirected,
  Select,
  SyntaxNode,
  While,
} from "unbash"
import { BUILTINS } from "./builtins.ts"
import { type Expander, expandWords, runSubstitutions } from "./expand.ts"
import {
  atPosition,
  type Machine,
  NESTED,
  type Redirection,
  type SimpleCommand,
  sendsOutputToFile,
  type Trap,
} from "./machine.ts"
import { absentIf, isTest, leaves, usesOwnAssignment } from "./nodes.ts"
import type { Scope } from "./scope.ts"
import { expandCommand, expandRedirections } from "./simple-command.ts"
import { parsed, type Source, sourceOf } from "./source.ts"
import { UNKNOWN } from "./unknown.ts"
import { narrowed } from "./wildcard.ts"

const SYNTAX_ERROR = "syntax error: "
export const isSyntaxError = (problem: string) => problem.startsWith(SYNTAX_ERROR)

export type Input = string | undefined

/** Each method returns what its node would print. */
export class Walker implements Expander {
  constructor(
    readonly machine: Machine,
    readonly source: Source,
    readonly runningFunctions: readonly string[] = [],
  ) {}

  /** A walker of the same kind, for other text. */
  over(source: Source, runningFunctions = this.runningFunctions): Walker {
    return new Walker(this.machine, source, runningFunctions)
  }

  /** Walks the whole source, and then the traps that it has set. */
  whole(scope: Scope, stdin: Input): string {
    const { budget, traps } = this.machine.shared
    const outerTraps = traps.length
    try {
      return this.script(parsed(this.source, budget), scope, stdin)
    } finally {
      for (const trap of traps.splice(outerTraps)) budget.nested(() => this.trap(trap))
    }
  }

  trap({ action, scope }: Trap): void {
    this.over(sourceOf(action, scope.isZsh)).whole(scope, undefined)
  }

  run(command: SimpleCommand, _scope: Scope): string {
    return this.machine.run(command)
  }

  substitute(script: ParsedScript | undefined, scope: Scope): string {
    if (!script) return this.incomplete("a substitution could not be read")
    const walker = script.source ? this.over(sourceOf(script.source)) : this
    return atPosition(this.machine.shared, NESTED, () => walker.script(script, scope.fork(), undefined))
  }

  script(script: ParsedScript, scope: Scope, stdin: Input): string {
    const output = this.all(script.commands, scope, stdin)
    const error = script.errors?.[0]
    return error ? this.incomplete(SYNTAX_ERROR + error.message) : output
  }

  incomplete(why: string): string {
    this.machine.shared.problems.push(why)
    return UNKNOWN
  }

  all(nodes: readonly SyntaxNode[], scope: Scope, stdin: Input): string {
    const { budget } = this.machine.shared
    return budget.nested(() => {
      let output = ""
      budget.spend(1)
      for (const node of nodes) output += this.step(node === nodes.at(-1), () => this.walk(node, scope, stdin))
      return output
    })
  }

  step(setsExit: boolean, walk: () => string): string {
    const { shared } = this.machine
    return setsExit || !shared.position.setsExit ? walk() : atPosition(shared, { setsExit }, walk)
  }

  walk(node: SyntaxNode, scope: Scope, stdin: Input): string {
    switch (node.type) {
      case "Statement":
        return node.background ? this.inBackground(node.command, scope, stdin) : this.walk(node.command, scope, stdin)
      case "Command":
        return this.command(node, scope, stdin)
      case "AndOr":
        return this.andOr(node, scope, stdin)
      case "Pipeline":
        return this.pipeline(node, scope, stdin)
      case "CompoundList":
        return this.all(node.commands, scope, stdin)
      case "BraceGroup":
        return this.walk(node.body, scope, stdin)
      case "Subshell":
        return this.walk(node.body, scope.fork(), stdin)
      case "Coproc":
        return this.inBackground(node.body, scope, stdin)
      case "Redirected":
        return this.redirected(node, scope, stdin)
      case "If":
        return this.ifThen(node, scope, stdin)
      case "Case":
        return this.caseOf(node, scope, stdin)
      case "For":
      case "Select":
        return this.forEach(node, scope, stdin)
      case "While":
        return this.whileLoop(node, scope, stdin)
      case "ArithmeticFor":
        for (const part of [node.initialize, node.test, node.update]) if (part) runSubstitutions(part, scope, this)
        return this.branches([node.body], scope, stdin)
      case "Function":
        this.machine.shared.functions.set(node.name.value, { node, source: this.source })
        return ""
      default:
        this.expression(node, scope)
        return ""
    }
  }

  /** `[[ … ]]` or `(( … ))` */
  expression(node: SyntaxNode, scope: Scope): void {
    runSubstitutions(node, scope, this)
    if (node.type === "TestCommand") this.note(node, ["[["], [], scope)
  }

  inBackground(node: SyntaxNode, scope: Scope, stdin: Input): string {
    const position = { isBackground: true, setsExit: false }
    return atPosition(this.machine.shared, position, () => this.walk(node, scope.fork(), stdin))
  }

  branches(bodies: readonly (SyntaxNode | undefined)[], scope: Scope, stdin: Input): string {
    const ends = bodies.map((body) => {
      const fork = scope.fork()
      if (body) this.walk(body, fork, stdin)
      return leaves(body) ? undefined : fork
    })
    for (const end of ends) if (end) scope.join(end)
    return UNKNOWN
  }

  /** Walks what runs only after `test` has had this outcome. */
  after(test: SyntaxNode | undefined, outcome: boolean, scope: Scope, walk: () => string): string {
    const file = test && absentIf(this.source.written(test), outcome)
    if (!file) return walk()
    this.machine.absent.push(this.machine.resolve(file, scope.cwd))
    const output = walk()
    this.machine.absent.pop()
    return output
  }

  /** `if cd x; then …` and `if ! cd x; then exit; fi` both deal with a `cd` that fails. */
  ifThen(node: If, scope: Scope, stdin: Input): string {
    const fallbackBefore = scope.fallbackCwd
    this.all([node.clause, ...node.elif.map(({ clause }) => clause)], scope, stdin)
    const ifCdFailed = scope.fallbackCwd
    scope.fallbackCwd = fallbackBefore
    const bodies = [node.then, ...node.elif.map(({ then }) => then), node.else]
    const isOnlyThen = !node.elif.length && !node.else
    this.after(isOnlyThen ? node.clause : undefined, true, scope, () => this.branches(bodies, scope, stdin))
    if (!leaves(node.then) && !leaves(node.else)) scope.fallbackCwd ??= ifCdFailed
    return UNKNOWN
  }

  caseOf({ word, items }: Case, scope: Scope, stdin: Input): string {
    expandWords([word, ...items.flatMap(({ pattern }) => pattern)], scope, this)
    const bodies = items.map(({ body }) => body)
    return this.branches(bodies, scope, stdin)
  }

  /** Programs are taken to succeed, except a test and a `cd` to a folder that is not there. */
  andOr({ commands, operators }: AndOr, scope: Scope, stdin: Input): string {
    const fallbackBefore = scope.fallbackCwd
    let current = scope
    let ifCdFailed: string | undefined
    let output = ""
    // Any command of the closing `&&` chain can end it.
    const firstToSetExit = operators.lastIndexOf("||") + 1
    for (const [index, node] of commands.entries()) {
      const step = (walk: () => string) => () => this.step(index >= firstToSetExit, walk)
      const guard = index === 1 && commands[0] && isTest(commands[0]) ? commands[0] : undefined
      if (operators[index - 1] === "||") {
        current.fallbackCwd ??= ifCdFailed
        output += this.after(
          guard,
          false,
          current,
          step(() => this.branches([node], current, stdin)),
        )
        if (!leaves(node)) continue
        current.fallbackCwd = fallbackBefore
        ifCdFailed = undefined
        continue
      }
      if (current.fallbackCwd !== fallbackBefore && current.fallbackCwd) {
        ifCdFailed ??= current.fallbackCwd
        current.fallbackCwd = fallbackBefore
      }
      output += this.after(
        guard,
        true,
        current,
        step(() => this.walk(node, current, stdin)),
      )
      if (current === scope && isTest(node)) current = scope.fork()
    }
    if (current !== scope) scope.join(current)
    scope.fallbackCwd ??= ifCdFailed
    return output
  }

  pipeline({ commands }: Pipeline, scope: Scope, stdin: Input): string {
    const { shared } = this.machine
    let flowing = stdin
    commands.forEach((node, index) => {
      const readsPipe = shared.position.readsPipe || index > 0
      const setsExit = shared.position.setsExit && index === commands.length - 1
      const staysInShell = commands.length === 1 || (scope.isZsh && index === commands.length - 1)
      const own = staysInShell ? scope : scope.fork()
      flowing = atPosition(shared, { readsPipe, setsExit }, () => this.walk(node, own, flowing))
    })
    return flowing ?? ""
  }

  redirected(node: Redirected, scope: Scope, input: Input): string {
    const { redirections, stdin } = expandRedirections(node.redirects, input, scope, this)
    this.note(node, [], redirections, scope)
    const changes = sendsOutputToFile(redirections) ? { isCaptured: true } : {}
    return atPosition(this.machine.shared, changes, () => this.walk(node.command, scope, stdin))
  }

  /** Hands the machine a part of the script that is not a simple command. */
  note(node: SyntaxNode, argv: string[], redirections: Redirection[], scope: Scope): void {
    const text = this.source.written(node)
    this.run({ argv, redirections, env: scope.variables, cwd: scope.cwd, stdin: undefined, text }, scope)
  }

  forEach({ name, wordlist, body }: For | Select, scope: Scope, stdin: Input): string {
    const values = wordlist ? expandWords(wordlist, scope, this) : (scope.parameters?.slice(1) ?? [])
    let output = ""
    for (const value of values.length ? new Set(values) : [UNKNOWN]) {
      scope.set(name.value, narrowed(value))
      output += this.walk(body, scope, stdin)
    }
    return output
  }

  /** `while read` takes a turn for each line of known input; any other loop takes one. */
  whileLoop({ clause, body }: While, scope: Scope, stdin: Input): string {
    const readsLines = stdin !== undefined && /\bread\b/.test(this.source.written(clause))
    for (const line of readsLines ? new Set(narrowed(stdin).trimEnd().split("\n")) : [stdin]) {
      this.walk(clause, scope, line)
      this.branches([body], scope, undefined)
    }
    return UNKNOWN
  }

  command(node: Command, scope: Scope, input: Input): string {
    const { argv, env, redirections, stdin } = expandCommand(node, input, scope, this)
    const command = { argv, env, redirections, stdin, cwd: scope.cwd, text: this.source.written(node) }
    return this.execute(node, command, scope)
  }

  execute(node: Command, command: SimpleCommand, scope: Scope): string {
    const { argv, stdin } = command
    const name = argv[0] ?? ""
    if (this.machine.shared.functions.has(name)) return this.call(name, command, scope)
    const builtin = BUILTINS.get(name)
    const output = this.run(command, scope)
    if (scope.fallbackCwd && !builtin) this.run({ ...command, cwd: scope.fallbackCwd }, scope)
    if (usesOwnAssignment(node)) this.runWithOwnAssignments(node, command, scope)
    if (name === "eval") return this.over(sourceOf(argv.slice(1).join(" "), scope.isZsh)).whole(scope, stdin)
    builtin?.(argv.slice(1), scope, this.machine, command)
    return builtin ? "" : output
  }

  /** In `DIR=/x rm -r $DIR/a` the word gets the old value, but the new one shows what was aimed at. */
  runWithOwnAssignments({ suffix }: Command, command: SimpleCommand, scope: Scope): void {
    const own = scope.fork()
    own.variables = command.env
    const args = expandWords(
      suffix.filter((item) => item.type === "Word"),
      own,
      this,
    )
    this.run({ ...command, argv: [command.argv[0] ?? "", ...args], redirections: [] }, scope)
  }

  call(name: string, command: SimpleCommand, scope: Scope): string {
    const { machine, runningFunctions } = this
    const definition = machine.shared.functions.get(name)
    if (!definition || runningFunctions.includes(name)) return this.incomplete(`the function ${name} calls itself`)
    if (command.redirections.length) this.run({ ...command, argv: [] }, scope)
    const { parameters } = scope
    scope.parameters = command.argv
    scope.variables = command.env
    const walker = this.over(definition.source, [...runningFunctions, name])
    const output = walker.body(definition.node.body, scope, command.stdin)
    scope.parameters = parameters
    return output
  }

  /** Of a function. */
  body(node: SyntaxNode, scope: Scope, stdin: Input): string {
    return this.walk(node, scope, stdin)
  }
}
