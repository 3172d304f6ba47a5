// Saves at work in one plugin instance. It is loaded by the first call that may change something.
import { clip, count, messageOf } from "../platform/text.ts"
import type { GateCall } from "../plugin/check.ts"
import type { Context } from "../plugin/context.ts"
import type { SafetyEvent } from "../plugin/events.ts"
import type { CommandResult } from "../plugin/feature.ts"
import { rootSessionOf } from "../plugin/host.ts"
import type { Finding } from "../policy/index.ts"
import { cannotBeUndone, type Decision, decide } from "./at-risk/decide.ts"
import { isDestructive } from "./at-risk/quick-look.ts"
import { mayStillRun } from "./checkpoint/background.ts"
import type { Call } from "./checkpoint/calls.ts"
import { describeGap, gapsOf } from "./checkpoint/coverage.ts"
import { HostPrompts } from "./checkpoint/host-prompts.ts"
import { callOf } from "./checkpoint/read-call.ts"
import { Tracker } from "./checkpoint/tracker.ts"
import { announceEviction, announceLoss, gapAnnouncer, healthOf } from "./messages.ts"
import { spelled } from "./paths.ts"
import { saveSettings } from "./settings.ts"
import { migrateOldSaves } from "./store/migrate.ts"
import { enforceQuota } from "./store/quota.ts"
import { removeContents } from "./store/saves.ts"

const MAX_COMMAND_LENGTH = 500
/** What a call left running is looked in on after 1, 2, 4… seconds, and counts as over after the last of them. */
const LAST_WAIT_MS = 512_000
/** The store is measured again when this share of the quota has been saved. */
const UPKEEP_SHARE = 0.02
const SAVE_OVERHEAD = 16_000

const leavesSomethingRunning = ({ args, analysis }: GateCall) =>
  args.background === true ||
  analysis.invocations.some(({ position, program }) => position.isBackground || program === "setsid")

export class Saves {
  readonly root: string
  readonly #config
  readonly #tracker: Tracker
  readonly #hostPrompts: HostPrompts
  #timer: NodeJS.Timeout | undefined
  #upkeep: Promise<void> | undefined
  #savedSinceUpkeep = Number.POSITIVE_INFINITY
  #hasFailed = false

  constructor(readonly context: Context) {
    this.root = spelled(context.projectRoot)
    this.#config = context.configOf(saveSettings)
    this.#tracker = new Tracker(this.root, () => this.#config.value, {
      onLoss: (loss) => announceLoss(context, loss),
      onGaps: gapAnnouncer(context),
      onError: this.#recordError,
      onSave: ({ id, command, summary, bytes, kind }, { sessionID }) => {
        this.#savedSinceUpkeep += bytes + SAVE_OVERHEAD
        if (kind !== "version")
          context.audit.write({ feature: "rules", event: "save", sessionID, subject: command, reason: summary, id })
      },
    })
    this.#hostPrompts = new HostPrompts(this.#tracker)
  }

  readonly #recordError = (error: unknown) => this.context.recordError("saves", error)

  async decide({ analysis, sessionID }: GateCall): Promise<Decision> {
    const tracker = this.#tracker
    const journal = await tracker.comparer.journalOf(rootSessionOf(this.context.host, sessionID))
    // Whose work a file is must be known first, and the look after a call passes over the files that git had.
    await tracker.catchUp().catch(this.#recordError)
    const running = [...tracker.running.values()].flatMap(({ invocations }) => invocations)
    return tracker.inspect((scanner) =>
      decide(analysis, { projectRoot: this.root, settings: this.#config.value, scanner, journal, running }),
    )
  }

  /** Takes the checkpoint. It returns a finding if the call replaces something that could not be kept. */
  async before(gateCall: GateCall, { atRisk }: Decision, approved: readonly Finding[]): Promise<Finding[] | undefined> {
    const { tool, args, analysis, sessionID, callID } = gateCall
    const text = typeof args.command === "string" ? args.command : (analysis.invocations[0]?.text ?? tool)
    const command = clip(
      this.context.redact(clip(text.replaceAll(`${this.root}/`, ""), 20 * MAX_COMMAND_LENGTH)),
      MAX_COMMAND_LENGTH,
    )
    try {
      const about = { sessionID, rootSessionID: rootSessionOf(this.context.host, sessionID), command }
      const call = await callOf(about, {
        analysis,
        args,
        approved,
        atRisk,
        root: this.root,
        journal: await this.#tracker.comparer.journalOf(about.rootSessionID),
        coversProject: this.#tracker.coversProject,
      })
      const gaps = gapsOf(await this.#tracker.begin(callID, call), this.root)
      return gaps.length ? [cannotBeUndone(command, gaps.map(describeGap).join("; "))] : undefined
    } catch (error) {
      this.#recordError(error)
      if (!this.#hasFailed)
        this.context.notify({ level: "error", sessionID, text: `No checkpoint could be taken: ${messageOf(error)}` })
      this.#hasFailed = true
      const replacesFiles = analysis.invocations.some(
        ({ tool, effects }) => tool !== "bash" && effects.some(isDestructive),
      )
      return replacesFiles || atRisk.some(({ needsSave }) => needsSave)
        ? [cannotBeUndone(command, `saving failed (${messageOf(error)})`)]
        : undefined
    }
  }

  /** Compares, and returns what the model is to be told. */
  async after(gateCall: GateCall): Promise<string | undefined> {
    const tracker = this.#tracker
    const call = tracker.running.get(gateCall.callID)
    const goesOn = call !== undefined && leavesSomethingRunning(gateCall)
    if (call) await tracker.end(gateCall.callID, goesOn)
    else if (tracker.background) await tracker.catchUp()
    if (call?.shredded.size) await removeContents(this.root, call.shredded)
    if (goesOn) this.#watchBackground(1000)
    this.#startUpkeep()
    return call?.notes.join("\n") || undefined
  }

  #watchBackground(waitMs: number): void {
    clearTimeout(this.#timer)
    const { background } = this.#tracker
    const look = async (call: Call) => {
      const goesOn = (waitMs < LAST_WAIT_MS && (await mayStillRun(call))) || call !== this.#tracker.background
      if (goesOn) this.#watchBackground(2 * waitMs)
      await this.#tracker.catchUp(goesOn ? undefined : "background ends")
    }
    if (background) this.#timer = setTimeout(() => look(background).catch(this.#recordError), waitMs).unref()
  }

  /** Runs beside the calls, which do not wait for it. */
  #startUpkeep(): void {
    const config = this.#config
    // A limit that the user has mistyped must not fall back to the default, which may be lower.
    const limitOf = (key: "max_saves_mb" | "max_saves_days") =>
      config.isUnknown(key) ? Number.POSITIVE_INFINITY : config.value[key]
    if (this.#upkeep || this.#savedSinceUpkeep < UPKEEP_SHARE * config.value.max_saves_mb * 1e6) return
    this.#savedSinceUpkeep = 0
    this.#upkeep = migrateOldSaves()
      .catch(this.#recordError)
      .then(() => enforceQuota(limitOf("max_saves_mb") * 1e6, limitOf("max_saves_days")))
      .then((removed) => announceEviction(this.context, removed), this.#recordError)
      .finally(() => {
        this.#upkeep = undefined
        this.#startUpkeep()
      })
  }

  async onEvent(event: SafetyEvent): Promise<void> {
    const tracker = this.#tracker
    if (event.type === "prompt.opened") this.#hostPrompts.open(event.promptID, event.callID).catch(this.#recordError)
    if (event.type === "prompt.closed") this.#hostPrompts.close(event.promptID)
    if (event.type === "session.deleted") tracker.comparer.forget(event.sessionID)
    if (event.type === "human.message" && tracker.background) await tracker.catchUp("background ends")
    if (event.type === "turn.stopping" || event.type === "turn.ended") {
      // A host may never report a call's end.
      for (const [callID, call] of tracker.running) {
        if (call.sessionID !== event.sessionID || call.endedAt || event.type !== "turn.ended") continue
        await tracker.end(callID, true)
        this.#watchBackground(1000)
        for (const note of call.notes.splice(0)) this.context.tellModel(call.sessionID, note)
      }
      await tracker.catchUp("turn ends")
    }
    if (event.type !== "plugin.closing") return
    clearTimeout(this.#timer)
    await tracker.catchUp("turn ends")
    while (this.#upkeep) await this.#upkeep
    await tracker.close()
  }

  async restore(args: string, sessionID?: string): Promise<CommandResult> {
    const { runRestore } = await import("./restore/command.ts")
    while (this.#upkeep) await this.#upkeep
    await migrateOldSaves().catch(this.#recordError)
    await this.#tracker.catchUp("turn ends")
    // Within the tracker's turn, so that no look sees half of a restore.
    const result = await this.#tracker.inspect(() =>
      runRestore(args, this.root, this.context.host.directory, sessionID),
    )
    const waiting = this.#tracker.comparer.unsavedCount
    return waiting
      ? {
          ...result,
          reply: `${count(waiting, "loss", "losses")} could not be saved yet. Make room on the disk, and try again.\n${result.reply}`,
        }
      : result
  }

  health = () => healthOf(this.root, this.#config.value)
}
