// A Makefile's plain rules and variables. Make's functions count as unknown text, and includes are left out.
import type { Budget } from "../limits.ts"
import { UNKNOWN } from "../unknown.ts"
import { joinedLines, type RecipeLine, wordsIn } from "./recipes.ts"

export interface MakeRun {
  goals: readonly string[]
  /** From the command line. They win over the file's. */
  overrides: ReadonlyMap<string, string>
  /** The value of a variable that the file does not set, or nothing if the environment has none. */
  environment(name: string): string | undefined
  exists(file: string): boolean
  /** With `-n`, make still runs the lines that start with `+` or hold `$(MAKE)`. */
  isDryRun: boolean
  budget: Budget
}

interface Rule {
  needs: string[]
  recipe: RecipeLine[]
}

const ASSIGNMENT = /^(?:(?:export|override) +)*([\w.-]+)[ \t]*(:{0,3}|[?+!])=(.*)$/s
const ALWAYS_RUNS = /^[\s@-]*\+|\$[({]MAKE[)}]/

/** The position of the bracket that closes the one at `start`. */
function closingBracketOf(text: string, start: number): number {
  const [opener, closer] = text[start] === "(" ? "()" : "{}"
  let depth = 0
  for (let at = start; at < text.length; at++) {
    depth += Number(text[at] === opener) - Number(text[at] === closer)
    if (!depth) return at
  }
  return text.length
}

class Makefile {
  readonly #variables = new Map([["RM", "rm -f"]])
  readonly #rules = new Map<string, Rule>()
  readonly #made = new Set<string>()
  readonly lines: RecipeLine[] = []
  #firstTarget: string | undefined
  #includes = false

  constructor(readonly run: MakeRun) {
    this.#variables.set("MAKE", run.isDryRun ? "make -n" : "make")
  }

  read(source: string): void {
    let rules: Rule[] = []
    let conditions = 0
    let isDefining = false
    for (const { text, line } of joinedLines(source)) {
      const isRecipe = text.startsWith("\t") && rules.length > 0
      const code = isRecipe ? "" : text.replace(/#.*/s, "").trim()
      const [keyword = "", name = ""] = code.split(/[\s(]+/, 2)
      const assignment = ASSIGNMENT.exec(code)
      if (isDefining) isDefining = text.trim() !== "endef"
      else if (isRecipe) for (const { recipe } of conditions ? [] : rules) recipe.push({ bash: text, line })
      else if (assignment) this.#assign(assignment, conditions > 0)
      else if (/^ifn?(?:eq|def)$/.test(keyword)) conditions++
      else if (keyword === "endif") conditions--
      else if (/^[-s]?include$/.test(keyword)) this.#includes = true
      else if (keyword === "define") {
        isDefining = true
        this.#variables.set(name, UNKNOWN)
      } else if (code.includes(":")) rules = this.#addRules(code, line, conditions > 0)
    }
  }

  #assign([, name = "", operator, written = ""]: string[], isConditional: boolean): void {
    const before = this.#variables.get(name)
    let value = written.trim()
    if (operator === "?") value = before ?? this.run.environment(name) ?? (this.#includes ? UNKNOWN : value)
    else if (operator === "+") value = `${before ?? ""} ${value}`
    else if (operator?.startsWith(":")) value = this.#expand(value).replaceAll("$", "$$$$")
    this.#variables.set(name, isConditional || operator === "!" ? UNKNOWN : value)
  }

  #addRules(code: string, line: number, isConditional: boolean): Rule[] {
    const [header = "", command] = code.split(/;(.*)/s)
    const [targets = "", needs = ""] = this.#expand(header).split(/::?(.*)/s)
    // `target: NAME = value` gives a variable another value for one target.
    const own = ASSIGNMENT.exec(needs.trim())
    if (own) this.#assign(own, true)
    return wordsIn(targets).map((target) => {
      const rule = this.#rules.get(target) ?? { needs: [], recipe: [] }
      if (own || isConditional) return { needs: [], recipe: [] }
      this.run.budget.spend(1, needs.length)
      if (!/^\.|%/.test(target)) this.#firstTarget ??= target
      this.#rules.set(target, rule)
      for (const need of wordsIn(needs)) rule.needs.push(need)
      if (command) rule.recipe.push({ bash: command, line })
      return rule
    })
  }

  #expand(text: string, target = UNKNOWN): string {
    let result = ""
    let at = 0
    for (let dollar = text.indexOf("$"); dollar >= 0; dollar = text.indexOf("$", at)) {
      const isBracketed = /[({]/.test(text.charAt(dollar + 1))
      const end = isBracketed ? closingBracketOf(text, dollar + 1) : dollar + 1
      const name = isBracketed ? text.slice(dollar + 2, end) : text.charAt(end)
      result += text.slice(at, dollar) + (name === "$" ? "$" : name === "@" ? target : this.#valueOf(name, target))
      at = end + 1
    }
    this.run.budget.spend(1, result.length)
    return result + text.slice(at)
  }

  #valueOf(name: string, target: string): string {
    const { overrides, environment, budget } = this.run
    const written = overrides.get(name) ?? this.#variables.get(name)
    return written === undefined ? (environment(name) ?? UNKNOWN) : budget.nested(() => this.#expand(written, target))
  }

  get defaultGoal(): string {
    return this.#variables.has(".DEFAULT_GOAL") ? this.#valueOf(".DEFAULT_GOAL", UNKNOWN) : (this.#firstTarget ?? "")
  }

  make(target: string): void {
    const rule = this.#rules.get(target)
    if (!rule || this.#made.has(target)) return
    this.#made.add(target)
    for (const need of rule.needs) this.run.budget.nested(() => this.make(need))
    const mayBeUpToDate = !this.#rules.get(".PHONY")?.needs.includes(target) && this.run.exists(target)
    if (mayBeUpToDate) return
    const isOneShell = this.#rules.has(".ONESHELL")
    const running = rule.recipe.filter(({ bash }) => !this.run.isDryRun || ALWAYS_RUNS.test(bash))
    const lines = (isOneShell && running.length ? rule.recipe : running).map(({ bash, line }) => ({
      bash: this.#expand(bash, target).replace(/^[\s@+-]*/, ""),
      line,
    }))
    const [first] = lines
    if (first && isOneShell) this.lines.push({ ...first, bash: lines.map(({ bash }) => bash).join("\n") })
    else for (const line of lines) this.lines.push(line)
  }
}

/** What is certain to run, in order. */
export function linesOfMake(source: string, run: MakeRun): RecipeLine[] {
  const makefile = new Makefile(run)
  makefile.read(source)
  for (const goal of run.goals.length ? run.goals : [makefile.defaultGoal]) makefile.make(goal)
  return makefile.lines
}
