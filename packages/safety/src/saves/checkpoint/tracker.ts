// Follows a project's calls, and looks at the project before and after each. One look runs at a time.

import { isInside, parentOf } from "../../policy/index.ts"
import { Pacer } from "../disk.ts"
import { isUnder } from "../paths.ts"
import { checkpointLimit, objectCopiesLimit, type SaveSettings } from "../settings.ts"
import { foldersOfProject } from "../store/projects.ts"
import type { Suspects } from "./attribution.ts"
import { HandEdits } from "./by-hand.ts"
import { aftermathOf, type Call } from "./calls.ts"
import { Checkpoint } from "./checkpoint.ts"
import { Comparer, type Listener } from "./comparer.ts"
import { exclusionTest, type Gap, gapsIn, isWholeDisk, uncoveredIn } from "./coverage.ts"
import { keepFor } from "./keep.ts"
import { filesLinkedFrom } from "./outside.ts"
import { Scanner, type ScanRequest } from "./scanner.ts"

/** A host may never report a call's end. */
const MOST_RUNNING = 32
const TRIES_FOR_BUSY_DATABASE = 3

export class Tracker {
  readonly running = new Map<string, Call>()
  readonly comparer: Comparer
  /** What a call has left running. */
  background: Call | undefined
  #scanner: Scanner
  #handEdits = new HandEdits()
  #checkpoint: Checkpoint | undefined
  /** The turn's last call that could change anything. */
  #recent: Call | undefined
  #queue: Promise<unknown> = Promise.resolve()
  #isResumed = false
  readonly #isWholeDisk: boolean

  constructor(
    readonly root: string,
    readonly settings: () => SaveSettings,
    readonly listener: Listener & { onGaps(gaps: Gap[], projectFolder: string): Promise<void> },
  ) {
    this.#scanner = new Scanner(root)
    this.comparer = new Comparer(root, listener)
    this.#isWholeDisk = isWholeDisk(root)
  }

  get coversProject(): boolean {
    return this.settings().checkpoints && !this.#isWholeDisk
  }

  #inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.#queue.then(() => this.#resume()).then(work)
    this.#queue = result.catch(() => {})
    return result
  }

  /** Lends the scanner, for a look at what a call would lose. */
  inspect = <Result>(work: (scanner: Scanner) => Promise<Result>) => this.#inTurn(() => work(this.#scanner))

  /** Returns what the call replaces and could not be kept, with the reasons. It throws if nothing can be kept. */
  begin(callID: string, call: Call): Promise<[path: string, why: string][]> {
    return this.#inTurn(async () => {
      for (const id of [...this.running.keys()].slice(0, 1 - MOST_RUNNING)) this.running.delete(id)
      const checkpoint = await this.#look([call], call.isUnbounded ? "full" : undefined)
      call.startedAt = Date.now()
      this.running.set(callID, call)
      const reasons = uncoveredIn(this.#scanner, checkpoint).filter(([path]) => isUnder(call.replaced, path))
      for (const path of call.replaced)
        if (call.written.has(path) && checkpoint.copies.isOnlyLinked(path))
          reasons.push([path, "it is too large to copy"])
      return reasons
    })
  }

  /** Takes the checkpoint again, for a call that has yet to start. */
  renew(call: Call): Promise<unknown> {
    const isDue = () => call.isWaiting && !call.endedAt && this.#checkpoint !== undefined
    return this.#inTurn(async () => isDue() && this.#look([call], call.isUnbounded ? "full" : undefined))
  }

  end(callID: string, leavesSomethingRunning: boolean): Promise<void> {
    const call = this.running.get(callID)
    if (!call) return Promise.resolve()
    call.endedAt = Date.now()
    return this.#inTurn(async () => {
      const { approved, named, replaced, written, endedAt } = call
      const startedAt = this.background?.startedAt ?? call.startedAt
      if (leavesSomethingRunning && call.isUnbounded)
        this.background = aftermathOf(call, { approved, named, replaced, written, startedAt, endedAt })
      await this.#look([], call.isUnbounded ? "quick" : undefined, call).finally(() => this.running.delete(callID))
      if (call.isUnbounded) this.#recent = call
      this.#handEdits.onCallEnd(call)
    })
  }

  /** Sees what has happened since the last call ended, if one has ended in this turn or left something running. */
  catchUp(then?: "turn ends" | "background ends"): Promise<void> {
    return this.#inTurn(async () => {
      if (this.#recent || this.background || this.comparer.unsavedCount) await this.#look([], "full")
      if (then === "turn ends") {
        this.#recent = undefined
        this.#handEdits.onTurnEnd()
      }
      if (then !== "background ends") return
      this.background = undefined
      if (!this.running.size) await this.#checkpoint?.copies.releaseBorrowed()
      await this.#checkpoint?.flush([...this.running.values()])
    })
  }

  close(): Promise<void> {
    return this.#inTurn(async () => {
      if (!this.running.size) await this.#checkpoint?.copies.releaseBorrowed()
      if (this.#checkpoint?.isIntact) this.#checkpoint.close()
      this.#startOver()
      this.#isResumed = false
    })
  }

  #startOver(): void {
    this.#checkpoint = undefined
    this.#scanner = new Scanner(this.root)
    this.#handEdits = new HandEdits()
  }

  /** If a kill cut a call short, what it had destroyed by then is saved now. */
  async #resume(): Promise<void> {
    if (this.#isResumed) return
    this.#isResumed = true
    try {
      for (const folder of await foldersOfProject(this.root)) {
        const { checkpoint, calls = [] } = (await Checkpoint.resume(this.root, folder, this.#scanner.state)) ?? {}
        if (!checkpoint) continue
        this.#checkpoint = checkpoint
        const [call] = calls
        const named = new Set(this.#scanner.state.namedOnly)
        if (call)
          await this.#look(
            [],
            "full",
            aftermathOf(call, { named, isBetweenCalls: call.isBackground, isCutShort: true }),
          )
        return
      }
    } catch (error) {
      this.listener.onError(error)
      this.#startOver()
    }
  }

  /** For the work that a scan of the project does not come across. */
  async #scanFurther(call: Call, isExcluded: ScanRequest["isExcluded"]): Promise<void> {
    const { state } = this.#scanner
    const worths = await this.#handEdits.before(call, state.toolFolders)
    for (const [path, worth] of worths) {
      const file = state.files.get(path)
      if (file?.worth === "built") file.worth = worth
    }
    const linked = filesLinkedFrom(state.symlinks, this.root)
    for (const path of linked) call.named.add(path)
    await this.#scanner.scan({ paths: [...worths.keys(), ...linked], worths, isExcluded })
  }

  #suspects(ending: Call | undefined): Suspects {
    const { waiting = [], running = [] } = Object.groupBy(this.running.values(), ({ isWaiting }) =>
      isWaiting ? "waiting" : "running",
    )
    const recent = this.#recent
    const near = recent ?? waiting[0]
    const betweenCalls =
      near &&
      aftermathOf(near, {
        isBetweenCalls: true,
        startedAt: near.startedAt,
        command: `(${recent ? "after" : "before"}) ${near.command}`,
      })
    const unbounded = running.find(({ isUnbounded }) => isUnbounded)
    const fallback = ending?.isUnbounded ? ending : (unbounded ?? ending ?? this.background ?? betweenCalls)
    return { running, fallback, recent }
  }

  /** `starting` are about to run, and `ending` has just ended. */
  async #look(starting: Call[], depth: ScanRequest["project"], ending?: Call): Promise<Checkpoint> {
    if (this.#checkpoint?.isIntact === false) this.#startOver()
    this.#checkpoint ??= Checkpoint.create(this.root)
    const [checkpoint, scanner, settings] = [this.#checkpoint, this.#scanner, this.settings()]
    checkpoint.objects.room = objectCopiesLimit(settings)
    const active = [
      ...this.running.values().filter((call) => call !== ending),
      ...starting,
      ...(this.background ? [this.background] : []),
    ]
    const concerned = [...starting, ...(ending ? [ending] : []), ...(depth && this.background ? [this.background] : [])]
    const project = this.coversProject ? depth : undefined
    const isExcluded = exclusionTest(settings.checkpoint_exclude, this.root)
    const isCovered = (path: string) => this.coversProject && isInside(this.root, path) && !isExcluded?.(path)
    const release = (calls: Call[]) =>
      new Pacer().each([...scanner.state.namedOnly], (path) => {
        if (isCovered(path) || calls.some(({ named }) => isUnder(named, path))) return undefined
        scanner.state.forget(path)
        return checkpoint.copies.replace(path)
      })

    await release([...active, ...concerned])
    const isScanned = (path: string) => project && isCovered(path) && scanner.state.folders.has(path) && !isExcluded
    let request: ScanRequest | undefined = {
      project,
      isExcluded: project && isExcluded,
      paths: concerned.flatMap(({ named }) => [...named].filter((path) => !isScanned(path))),
      repositories: concerned.flatMap(({ repositories, named }) => [
        ...repositories,
        ...scanner.state.repositories.keys().filter((root) => isUnder(named, root)),
      ]),
    }
    for (let tries = 0; request && tries < TRIES_FOR_BUSY_DATABASE; tries++) {
      await scanner.scan(request)
      if (request.project && starting[0]) await this.#scanFurther(starting[0], isExcluded)
      await this.comparer.settle(scanner.state, checkpoint, this.#suspects(ending))
      const busy: string[] = await keepFor(active, scanner.state, checkpoint, checkpointLimit(settings))
      request = busy.length ? { paths: busy } : undefined
    }
    if (starting[0]?.isUnbounded && settings.checkpoints)
      await this.listener.onGaps(gapsIn(scanner, checkpoint, this.#isWholeDisk), parentOf(checkpoint.folder))
    if (ending) await release(active)
    if (!active.length) await checkpoint.copies.releaseBorrowed()
    try {
      for (const call of [...starting, ...(ending ? [ending] : [])]) checkpoint.claims.note(call)
      await checkpoint.flush(active)
    } catch (error) {
      this.listener.onError(error) // only other processes read these
    }
    return checkpoint
  }
}
