import type { Context } from "../../../core/context.ts"
import type { Done, HistoryText, ModelRequest, ToolArgs, ToolCall, ToolResult } from "../../../core/hooks.ts"
import { count } from "../../../core/text.ts"
import { createKeyedHash, type KeyedHash } from "./mask-key.ts"
import { isBlocked, WITHHELD_BY_PATTERN, withMasks } from "./masker.ts"
import { PutBackRecord } from "./put-back-record.ts"
import { Secrets } from "./secrets.ts"
import type { SecretSettings } from "./settings.ts"
import { replaceSpans, type Span } from "./span.ts"
import { WriteBack } from "./write-back.ts"

const SEARCH_EVERY_MS = 120_000
const LONGEST_WAIT_MS = 1000
const MAX_REMEMBERED = 50_000
const MASK_NOTE =
  "[Secrets above are masked. When you edit a file, leave its masks as they are: the values are put back.]"

/** Keeps secrets out of what goes to the model. */
export class SecretFilter {
  private readonly secrets: Secrets
  private readonly hash: KeyedHash
  private readonly record: PutBackRecord
  private readonly writeBack: WriteBack
  /** What each text of the history became, by its hash: nothing if it stayed as it was. */
  private readonly history = new Map<number | bigint, string | undefined>()
  private historyBasis: [SecretSettings?, number?] = []
  private searchedAt = 0
  private firstSearch?: Promise<void>

  constructor(
    private readonly context: Context,
    private readonly settings: () => SecretSettings,
  ) {
    this.secrets = new Secrets(context.host.directory, context.projectRoot, settings)
    this.hash = createKeyedHash((error) => queueMicrotask(() => context.recordError("the key for masks", error)))
    this.record = new PutBackRecord(this.hash)
    this.writeBack = new WriteBack(context, this.secrets, this.hash, this.record)
  }

  /** Starts the search for nested `.env` files when it is due. Only the first is worth waiting for, and not for long. */
  searchInBackground(): Done {
    if (Date.now() - this.searchedAt < SEARCH_EVERY_MS || !this.settings().mask_secrets) return this.firstSearch
    const isFirst = this.searchedAt === 0
    this.searchedAt = Date.now()
    const search = this.secrets.search().catch((error) => this.context.recordError("the search for .env files", error))
    if (!isFirst) return
    const patience = new Promise((resolve) => setTimeout(resolve, LONGEST_WAIT_MS).unref())
    this.firstSearch = Promise.race([search, patience]).then(() => {
      this.firstSearch = undefined
    })
    return this.firstSearch
  }

  redact(text: string): string {
    this.secrets.envFiles.refresh()
    return withMasks(text, this.secrets.find(text), this.hash)
  }

  putBack(call: ToolCall, args: ToolArgs) {
    this.secrets.envFiles.refresh()
    this.writeBack.apply(call, args)
  }

  maskResult({ tool, sessionID, args }: ToolCall & { args: ToolArgs }, result: ToolResult) {
    const { output } = result
    this.secrets.envFiles.refresh()
    this.secrets.readSources(output, args)
    const spans = this.secrets.find(output)
    const shown = this.shown(output, spans)
    result.copies = result.copies.map((copy) => (copy === output ? shown : this.shown(copy, this.secrets.find(copy))))
    result.output = shown
    if (!spans.length) return
    this.log(sessionID, tool, spans)
    if (shown === WITHHELD_BY_PATTERN) return
    if (tool === "read" && typeof args.filePath === "string") this.writeBack.read(args.filePath)
    if (tool === "read" || tool === "bash") result.output += `${shown.endsWith("\n") ? "" : "\n"}${MASK_NOTE}`
  }

  maskRequest(sessionID: string, request: ModelRequest) {
    this.secrets.envFiles.refresh()
    this.record.refresh()
    // Whatever can be learned comes first, since it may mask any of the texts.
    const keys = request.texts.map((entry) => this.study(entry))
    this.forgetStaleHistory()
    for (const [index, entry] of request.texts.entries())
      entry.text = this.fromHistory(sessionID, entry, keys[index] ?? 0)
    request.notes.splice(0, request.notes.length, ...request.notes.map((note) => this.redact(note)))
  }

  async health(): Promise<string> {
    await this.secrets.search()
    return `masks key formats, and secrets from the environment and ${count(this.secrets.envFiles.count, ".env file")}`
  }

  private shown(text: string, spans: Span[]): string {
    const canBlock = this.settings().output_patterns.length > 0
    return canBlock && isBlocked(text, spans) ? WITHHELD_BY_PATTERN : withMasks(text, spans, this.hash)
  }

  private study({ source, text }: HistoryText) {
    const key = Bun.hash(text, source === "tool-input" ? 1 : 0)
    if (this.history.has(key)) return key
    if (source !== "tool-input") this.secrets.readSources(text)
    for (const { start, end, mask } of this.record.placesIn(text) ?? []) {
      this.secrets.known.add(mask.split(":")[1] ?? "", text.slice(start, end))
    }
    return key
  }

  private forgetStaleHistory() {
    const [settings, version] = this.historyBasis
    this.historyBasis = [this.settings(), this.secrets.known.version]
    const isStale = settings !== this.settings() || version !== this.secrets.known.version
    if (isStale || this.history.size > MAX_REMEMBERED) this.history.clear()
  }

  private fromHistory(sessionID: string, { source, text }: HistoryText, key: number | bigint): string {
    if (this.history.has(key)) return this.history.get(key) ?? text
    const masked = source === "tool-input" ? this.maskInput(text) : this.maskOutput(sessionID, source, text)
    this.history.set(key, masked === text ? undefined : masked)
    return masked
  }

  /** The model made up any other key in its own call, or was given it, and may need it again. */
  private maskInput(text: string): string {
    const places = this.record.placesIn(text)
    if (places) return replaceSpans(text, places, ({ mask }) => mask)
    return withMasks(text, this.secrets.findKnown(text), this.hash)
  }

  private maskOutput(sessionID: string, source: string, text: string): string {
    const spans = this.secrets.find(text)
    if (spans.length && !this.logged.has(Bun.hash(text))) this.log(sessionID, source, spans)
    if (spans.length) this.logged.add(Bun.hash(text))
    return this.shown(text, spans)
  }

  private readonly logged = new Set<number | bigint>()

  private log(sessionID: string, subject: string, spans: Span[]) {
    for (const [rule, same] of Map.groupBy(spans, ({ name }) => name)) {
      const event = same[0]?.blocks ? "withheld" : "masked"
      this.context.audit.write({ feature: "rules", event, sessionID, rule, subject, count: same.length })
    }
  }
}
