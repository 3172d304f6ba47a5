// Every decision is made on a whole line and on the cleaned lines before it. So the result does not depend on how the
// text was cut into chunks, and cleaning it again changes nothing.
import type { TextStream } from "../../plugin/feature.ts"
import { afterClosingFence, type Fence, openedFence, withoutInlineCode, withoutQuotations } from "./code.ts"
import { CLOSER_OF, THINKING_TAGS, type Tokens } from "./tokens.ts"

/** Beyond this, the rest of the line is waited for rather than looked at again with each chunk. */
const LONGEST_HELD = 200
/** No reply ends in such a word, or in the middle of a sentence about tokens, so a token there belongs to the sentence. */
const UNFINISHED_SENTENCE = /(?:\s(?:with|by|the|an|of|and|or)|(?:[Tt]oken|marker)[^.!?<[]{0,60}) $/

export class Stripper implements TextStream {
  private removed = 0
  private fence?: Fence
  /** The closing tags whose opening ones have been seen. */
  private readonly openedThinking = new Set<string>()
  private readonly expectedClosers = new Map<string, number>()
  /** The current line: the part that was passed on, which no removal can reach, and the rest. */
  private sent = ""
  private held = ""
  private waitsForLineEnd = false
  /** Ambiguous tokens and blanks that go only if nothing else follows. */
  private ending = ""

  constructor(
    private readonly tokens: Tokens,
    private readonly onRemoved?: (amount: number) => void,
  ) {}

  push(chunk: string): string {
    const pieces = chunk.split("\n")
    const unfinished = pieces.pop() ?? ""
    const lines = pieces.map((piece) => this.finishLine(`${piece}\n`))
    return lines.join("") + this.passOn(unfinished)
  }

  end(): string {
    const last = this.finishLine("")
    this.removed += this.ending.match(this.tokens.atEnd)?.length ?? 0
    if (this.removed) this.onRemoved?.(this.removed)
    return last + this.ending.replace(this.tokens.atEnd, "")
  }

  private passOn(piece: string): string {
    this.held += piece
    this.waitsForLineEnd ||= this.ending !== "" || this.held.search(this.tokens.all) >= 0
    if (this.waitsForLineEnd) return ""
    const safe = this.held.slice(0, this.startOfPossibleToken())
    this.sent += safe
    this.held = this.held.slice(safe.length)
    this.waitsForLineEnd = this.held.length > LONGEST_HELD
    return safe
  }

  /** Where a token may have begun, even one with another inside it. */
  private startOfPossibleToken(): number {
    const { held, tokens } = this
    let start = held.length
    for (let index = held.length - 1; tokens.characters.has(held.charAt(index)); index--) {
      if (tokens.firstCharacters.has(held.charAt(index))) start = index
    }
    return start
  }

  private finishLine(rest: string): string {
    const sentLength = this.sent.length
    const raw = this.sent + this.held + rest
    this.sent = this.held = ""
    this.waitsForLineEnd = false

    const isCode = this.fence !== undefined && !this.closesFence(raw, this.fence)
    const line = isCode ? raw : this.withoutTokens(raw)
    if (!isCode) this.fence = this.fence ? undefined : openedFence(line)
    const prose = this.fence ? undefined : withoutInlineCode(line)
    for (const tag of THINKING_TAGS) if (prose?.includes(`<${tag}>`)) this.openedThinking.add(`</${tag}>`)

    const endingStart = prose === undefined ? line.length : this.startOfEnding(prose)
    if (this.ending && line.slice(0, endingStart).trim() === "") {
      this.ending += line
      return ""
    }
    const passed = this.ending + line.slice(sentLength, endingStart)
    this.ending = line.slice(endingStart)
    return passed
  }

  private closesFence(line: string, fence: Fence): boolean {
    return afterClosingFence(line, fence)?.replace(this.tokens.all, "").trim() === ""
  }

  /** Removing a token can join two halves of another, so this goes on until nothing changes. */
  private withoutTokens(raw: string): string {
    let line = raw
    for (let previous = ""; line !== previous; ) {
      previous = line
      const prose = withoutQuotations(withoutInlineCode(line))
      const isThinkingMarkup = this.thinkingMarkupIn(prose)
      line = line.replace(this.tokens.anywhere, (token, index: number) => {
        if (!prose.startsWith(token, index) || isThinkingMarkup(token, index)) return token
        this.removed++
        return ""
      })
    }
    return line
  }

  /** A closing tag stays if it closes an opening one, or stands as a word in a sentence. */
  private thinkingMarkupIn(prose: string): (token: string, index: number) => boolean {
    const openings = new Map(THINKING_TAGS.map((tag) => [`</${tag}>`, prose.indexOf(`<${tag}>`)]))
    return (token, index) => {
      const opening = openings.get(token)
      if (opening === undefined) return false
      const around =
        prose.slice(Math.max(0, index - 2), index) + prose.slice(index + token.length, index + token.length + 2)
      return this.openedThinking.has(token) || (opening >= 0 && opening < index) || /^\p{L} {2}\p{Ll}$/u.test(around)
    }
  }

  /** Where the line's last run of ambiguous tokens that close nothing starts; its length if it ends otherwise. */
  private startOfEnding(prose: string): number {
    let start: number | undefined
    let end = 0
    for (const { 0: token, index } of prose.matchAll(this.tokens.atEnd)) {
      if (prose.slice(end, index).trim()) start = undefined
      end = index + token.length
      const isSpokenOf = UNFINISHED_SENTENCE.test(prose.slice(Math.max(0, index - 80), index))
      start = this.isMarkup(token) || isSpokenOf ? undefined : (start ?? index)
    }
    return start === undefined || prose.slice(end).trim() ? prose.length : start
  }

  private isMarkup(token: string): boolean {
    const closer = CLOSER_OF[token] ?? token
    const expected = (this.expectedClosers.get(closer) ?? 0) + (closer === token ? -1 : 1)
    if (expected >= 0) this.expectedClosers.set(closer, expected)
    return expected >= 0
  }
}
