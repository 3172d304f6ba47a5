// After each scan: compares with what was, saves what went, and lets go of the old copies.
import { once } from "../../platform/once.ts"
import { messageOf } from "../../platform/text.ts"
import { parentOf } from "../../policy/index.ts"
import { journalEntryOf } from "../compare/authorship.ts"
import { compare } from "../compare/compare.ts"
import type { Comparison, Verdict } from "../compare/comparison.ts"
import { compareHistories } from "../compare/history.ts"
import { discountUsersChanges, StateFiles } from "../compare/other-writers.ts"
import { isKept, saveComparison, summaryOf } from "../compare/save.ts"
import { Pacer } from "../disk.ts"
import { isUnder } from "../paths.ts"
import { Journal } from "../store/journal.ts"
import type { Save } from "../store/saves.ts"
import { type Share, type Suspects, shareChanges } from "./attribution.ts"
import type { Call } from "./calls.ts"
import type { Checkpoint } from "./checkpoint.ts"
import type { ProjectState } from "./state.ts"

/** What a call destroyed of the user's work. */
export interface Loss {
  call: Call
  summary: string
  /** The part that no prompt had named. */
  unannounced: string
  save?: Save
  /** What of it cannot be put back. */
  problem?: string
}

export interface Listener {
  onLoss(loss: Loss): void
  onSave(save: Save, call: Call): void
  onError(error: unknown): void
}

export class Comparer {
  readonly #journals = new Map<string, Promise<Journal>>()
  /** Saves that could not be written, as on a full disk. They are tried again at each look. */
  readonly #unsaved: [Comparison, Share][] = []
  readonly #stateFiles = new StateFiles()
  readonly #earlierVersions = new Map<string, string>()

  constructor(
    readonly root: string,
    readonly listener: Listener,
  ) {}

  journalOf = (rootSessionID: string) =>
    once(this.#journals, rootSessionID, () => {
      const journal = new Journal(this.root, rootSessionID)
      return this.#orElse(journal.load(), journal)
    })
  get unsavedCount(): number {
    return this.#unsaved.length
  }

  forget = (rootSessionID: string) => this.#journals.delete(rootSessionID)

  /** The files are saved whatever else fails. */
  #orElse = <Result>(attempt: Promise<Result>, fallback: Result) =>
    attempt.catch((error) => {
      this.listener.onError(error)
      return fallback
    })

  async settle(state: ProjectState, checkpoint: Checkpoint, suspects: Suspects): Promise<void> {
    for (const [comparison, share] of this.#unsaved.splice(0)) await this.#save(comparison, share)
    const changes = state.takeChanges()
    for (const [call, share] of await shareChanges(changes, state, suspects)) {
      try {
        const claimed = share.files.size
          ? await this.#orElse(checkpoint.claims.ofOthers(call.startedAt), new Set<string>())
          : new Set<string>()
        const isOthers = (path: string) => isUnder(claimed, path) && !isUnder(call.named, path)
        if (claimed.size)
          await new Pacer().each(share.files.keys(), (path) => isOthers(path) && share.files.delete(path))
        const histories =
          call === suspects.fallback
            ? await this.#orElse(compareHistories(changes, state, checkpoint, call.startedAt), [])
            : []
        const journal = await this.journalOf(call.rootSessionID)
        const facts = {
          call,
          changes: share.files,
          histories,
          state,
          checkpoint,
          journal,
          earlierVersions: this.#earlierVersions,
        }
        await this.#conclude(await compare(facts), share)
      } catch (error) {
        this.listener.onError(error)
      }
    }
    await checkpoint.advance(changes, state, this.#unsaved.length > 0)
  }

  async #conclude(comparison: Comparison, share: Share): Promise<void> {
    const { call, files, journal } = comparison
    this.#stateFiles.discount(comparison)
    if (call.isBackground) discountUsersChanges(comparison)
    const { save, error } = await this.#save(comparison, share)
    const describe = (test: (verdict: Verdict) => unknown) =>
      summaryOf(comparison, this.root, (verdict) => verdict.isDestroyed && test(verdict))
    const summary = await describe(() => true)
    if (call.isBackground && !summary && !files.some(({ path }) => isUnder(call.replaced, path))) return

    if (summary) {
      const unkept = new Set<Verdict>()
      await new Pacer().each(files, (file) => isKept(file, comparison) || unkept.add(file))
      const missing = unkept.size ? await describe((verdict) => unkept.has(verdict)) : ""
      const problem = error
        ? `It is not saved yet (${messageOf(error)}). Mend that, and keep OpenCode open.`
        : missing && (missing === summary ? "No copy of it was kept." : `No copy was kept of ${missing}.`)
      const unannounced = await describe(({ wasAsked }) => !wasAsked)
      this.listener.onLoss({ call, summary, unannounced, save: missing === summary ? undefined : save, problem })
    }
    const entry = await journalEntryOf(comparison, share, this.root)
    const destroyed = summary && save ? { save: save.id, command: call.command, summary } : undefined
    if (entry) await journal.add({ ...entry, destroyed })
  }

  async #save(comparison: Comparison, share: Share): Promise<{ save?: Save; error?: unknown }> {
    const { call, files, refs, checkpoint } = comparison
    try {
      const save = await saveComparison(comparison, share.goneFolders, this.root)
      if (!save) return {}
      const folder = `${parentOf(checkpoint.folder)}/save-${save.id}`
      for (const { before, after } of files.slice(0, 1000))
        if (after) this.#earlierVersions.set(before.id, `${folder}/${before.id}`)
      this.listener.onSave(save, call)
      return { save }
    } catch (error) {
      this.listener.onError(error)
      if (files.every(({ kind }) => kind === "version") && !refs.size) return { error }
      for (const { before } of files) checkpoint.copies.pin(before.id)
      this.#unsaved.push([comparison, share])
      return { error }
    }
  }
}
