import { repositoryRootOf } from "../../platform/repository-root.ts"
import { NO_VARIABLES, Scope } from "../../shell/scope.ts"
import { isKnown, UNKNOWN } from "../../shell/unknown.ts"
import { walkScript } from "../../shell/walk.ts"
import type { Emit, FileOptions, Setting } from "../extractor.ts"
import { effectOf } from "../paths/effect.ts"
import { isSecret } from "../paths/secrets.ts"
import { resolveWord } from "../paths/spelling.ts"
import type { Fact, FileEffect, Invocation, Operation, RequestKind } from "../types.ts"
import type { Analysis } from "./analysis.ts"
import { type Frame, mountsOf, throughMounts } from "./frame.ts"
import { REMOTE_HOME, REMOTE_SITE, UNSET_TMPDIR } from "./surroundings.ts"

/** Looking at the disk costs this many times more than a word. */
const STEPS_OF_A_FILE = 10
const LONGEST_PATH = 4096
const TEMPLATE = /[._-](?:example|sample|template|dist)$/

/** Records what one invocation does. The extractors for local programs also ask it about the disk. */
export class Emitter implements Emit {
  /** What the invocation would print, once that is known. */
  output: string | undefined

  constructor(
    readonly analysis: Analysis,
    readonly invocation: Invocation,
    readonly frame: Frame,
    /** A word, which may hold `UNKNOWN`. */
    public cwd: string,
  ) {}

  shell(text: string, setting: Setting = {}): void {
    const { analysis, invocation } = this
    // An unknown stretch of shell text may hold more commands.
    invocation.onlyWraps &&= isKnown(text)
    const isVerbatim = text === invocation.stdin || invocation.argv.includes(text)
    const { frame, cwd, env } = this.#inner(setting, isVerbatim ? this.frame.text : invocation.text)
    const exported = [...env].filter(([name]) => analysis.shared.exported.has(name))
    const scope = new Scope(cwd, new Map(exported), setting.parameters)
    scope.isZsh = frame.isZsh = setting.isZsh ?? false
    const stdin = text === invocation.stdin ? undefined : (setting.stdin ?? invocation.stdin)
    this.#collect(() => walkScript(text, scope, analysis.machine(frame), stdin))
  }

  argv(argv: readonly string[], setting: Setting = {}): void {
    const { stdin, text } = this.invocation
    const { frame, cwd, env } = this.#inner(setting, text)
    let characters = 0
    for (const word of argv) characters += word.length
    this.analysis.shared.budget.spend(argv.length, characters)
    this.#collect(() =>
      this.analysis.run({ argv, redirections: [], env, cwd, stdin: setting.stdin ?? stdin, text }, frame),
    )
  }

  request(kind: RequestKind, operands: readonly string[] = [], facts: readonly Fact[] = []): void {
    const { analysis, invocation: parent } = this
    analysis.shared.budget.spend(operands.length + 1, operands.join("").length)
    const words = { program: kind, argv: [kind, ...operands], operands, doubtful: [], flags: new Map() }
    const own = {
      effects: [],
      facts: new Set(facts),
      isRequest: true,
      wraps: false,
      onlyWraps: false,
    }
    analysis.add(
      { ...parent, ...words, ...own, parent, script: analysis.shared.location },
      analysis.catalogue.entryOf(`request/${kind}`).rules,
    )
  }

  addFact(fact: Fact): void {
    this.invocation.facts = new Set(this.invocation.facts).add(fact)
  }

  file(operation: Operation, word: string, options?: FileOptions): void {
    const { cwd, frame, disk } = this
    if (operation === "write" && this.analysis.changes.absent.includes(this.resolve(word))) operation = "create"
    const withoutTemp = word.startsWith(`${UNSET_TMPDIR}/`) && word.slice(UNSET_TMPDIR.length)
    this.#addEffect(operation, withoutTemp && disk?.kindOf(withoutTemp) ? withoutTemp : word, cwd, frame, options)
    if ((operation !== "delete" && operation !== "write") || !disk) return
    for (const original of this.analysis.changes.originalsOf(
      this.resolve(word),
      operation === "write" || /\/\.?$/.test(word),
    )) {
      this.#addEffect(operation, original, cwd, frame, options)
    }
  }

  /** Notes the text that goes into a file, once the effect on that file has been added. */
  text(word: string, text: string, appends = false, cwd = this.cwd): void {
    this.analysis.changes.noteText(resolveWord(word, cwd), text, appends)
    const effect = this.invocation.effects.findLast((effect) => effect.word === word)
    if (effect?.path && isSecret(effect.path, undefined) && isKnown(text)) effect.text = text
  }

  /** A file on another machine, as `scp` names one. */
  remoteFile(operation: Operation, word: string, options?: FileOptions): void {
    this.#addEffect(operation, word.replace(/^~/, REMOTE_HOME), REMOTE_HOME, { place: "remote" }, options)
  }

  incomplete(why: string): void {
    this.analysis.shared.problems.push(why)
  }

  /** For a program that changes its own working folder. */
  enter(word: string): void {
    this.cwd = this.resolve(word)
    this.invocation.cwd = isKnown(this.cwd) ? this.cwd : undefined
  }

  resolve(word: string): string {
    return resolveWord(word, this.cwd)
  }

  /** Nothing is returned for another machine. */
  get disk() {
    return this.frame.place === "local" ? this.analysis.surroundings.disk : undefined
  }

  /** The root of the repository that the working folder is in. */
  get topLevel(): string | undefined {
    this.analysis.shared.budget.spend(STEPS_OF_A_FILE, this.cwd.length)
    return isKnown(this.cwd) && this.cwd.length < LONGEST_PATH
      ? repositoryRootOf(this.cwd, (path) => this.disk?.kindOf(path))
      : undefined
  }

  /** What the command line itself has put in a file. */
  contentOf(word: string): string | undefined {
    const { contents } = this.analysis.changes
    return contents.size ? contents.get(this.resolve(word)) : undefined
  }

  #addEffect(operation: Operation, word: string, cwd: string, frame: Frame, options?: FileOptions): void {
    const { analysis } = this
    analysis.shared.budget.spend(STEPS_OF_A_FILE, word.length + cwd.length)
    if (frame.container) {
      const { mounts, starter, outer } = frame.container
      for (const { inside, outside } of throughMounts(resolveWord(word, cwd), options?.recursive ?? false, mounts)) {
        // What happens to a mounted folder happens outside, where it can be inspected.
        if (outside) new Emitter(analysis, starter, outer, "/").file(operation, outside, options)
        else this.#addEffect(operation, inside, "/", { place: "remote" }, options)
      }
      return
    }
    const isLocal = frame.place === "local"
    const effect = effectOf(operation, word, cwd, isLocal ? analysis.surroundings : REMOTE_SITE, options)
    if (!effect) return
    if (operation === "read" && effect.class === "secret" && this.#isSpelledOut(effect)) effect.class = "project"
    // Taking the secrets file away has met the rules already.
    if (operation === "write" && effect.class === "secret" && analysis.changes.isRemoved(resolveWord(word, cwd)))
      effect.operation = "create"
    this.invocation.effects.push(effect)
    if (isLocal && (operation === "delete" || operation === "move"))
      analysis.changes.noteRemoved(resolveWord(word, cwd))
  }

  /** A new file that the line itself has typed, or copied from a template, holds nothing that the agent does not know. */
  #isSpelledOut({ path, exists }: FileEffect): boolean {
    if (exists) return false
    const { invocations, shared } = this.analysis
    shared.budget.spend(invocations.length)
    const writes = invocations.flatMap(({ effects, argv }) =>
      effects
        .filter((effect) => effect.path === path && effect.operation !== "read")
        .map(({ operation, text, from = "" }) => ({
          starts: operation === "write" || operation === "create",
          isPlain: text !== undefined || TEMPLATE.test(from) || (operation === "edit" && argv.every(isKnown)),
        })),
    )
    return writes[0]?.starts === true && writes.every(({ isPlain }) => isPlain)
  }

  #collect(work: () => string): void {
    this.invocation.wraps = true
    this.output = (this.output ?? "") + this.analysis.shared.budget.nested(work)
  }

  #inner({ place, cwd, env }: Setting, text: string | undefined) {
    const { invocation: parent, frame: outer } = this
    for (const name of env?.keys() ?? []) this.analysis.shared.exported.add(name)
    if (place === undefined || place === "local") {
      const frame: Frame = { ...outer, parent, text }
      const variables = env?.size ? new Map([...parent.env, ...env]) : parent.env
      return { frame, cwd: cwd === undefined ? this.cwd : this.resolve(cwd), env: variables }
    }
    // A container that mounts something can reach what outlives it, so it is no longer a throwaway.
    const mounts = place === "throwaway" ? mountsOf(parent) : undefined
    const frame: Frame = {
      place: mounts?.length ? "remote" : place,
      parent,
      text,
      container: mounts && { mounts, starter: parent, outer },
    }
    return { frame, cwd: resolveWord(cwd ?? UNKNOWN, UNKNOWN), env: env ?? NO_VARIABLES }
  }
}
