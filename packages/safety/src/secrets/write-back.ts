// A mask in a write gets its value from the file being written, so no value has to be stored and none can travel.

import { existsSync, realpathSync } from "node:fs"
import { once } from "../platform/once.ts"
import { messageOf } from "../platform/text.ts"
import type { Context } from "../plugin/context.ts"
import type { ToolArgs, ToolCall } from "../plugin/hooks.ts"
import type { Finding } from "../policy/index.ts"
import { MASK, MASK_REMAINS, MASK_WORD, nameInMask, SHORTENED_MASK } from "./mask-text.ts"
import type { Masker } from "./masker.ts"
import type { PutBack, PutBackRecord } from "./put-back-record.ts"
import type { Secrets } from "./secrets.ts"
import { isDistinctive } from "./shapes.ts"
import { readSmallFile, resolveTyped } from "./small-file.ts"

const MAX_FILE_BYTES = 50_000_000
const FILE_TEXTS: Record<string, string[]> = {
  write: ["content"],
  edit: ["oldString", "newString"],
  apply_patch: ["patchText"],
}
const PATCH_HEADER = /^(?=\*\*\* (?:Add File|Update File|Delete File|Move to):)/m

/** A stretch of an argument, and the file that it goes into. */
type Section = { text: string; path: unknown }

const deny = (subject: string, reason: string, instead: string): Finding => {
  return { action: "deny", rule: "secrets.mask", subject, reason, instead }
}

function sectionsOf(tool: string, args: ToolArgs, text: string): Section[] {
  if (tool !== "apply_patch") return [{ text, path: args.filePath }]
  return text.split(PATCH_HEADER).map((text) => ({ text, path: /^\*\*\* [\w ]+:(.*)/.exec(text)?.[1]?.trim() }))
}

export class WriteBack {
  /** By file and mask id. It outlasts an edit that takes a value out, so that the next can put it back in. */
  private readonly valuesByFile = new Map<string, Map<string, string>>()

  constructor(
    private readonly context: Context,
    private readonly secrets: Secrets,
    private readonly masker: Masker,
    private readonly record: PutBackRecord,
  ) {}

  /** Notes the secrets that a file holds now. */
  read(typedPath: string) {
    const path = resolveTyped(this.context.host.directory, typedPath)
    const file = existsSync(path) ? realpathSync(path) : path
    const text = readSmallFile(file, MAX_FILE_BYTES) ?? ""
    const values = once(this.valuesByFile, file, () => new Map<string, string>())
    this.secrets.readSources("", { filePath: path })
    for (const { start, end } of this.secrets.find(text)) {
      const value = text.slice(start, end)
      values.set(this.masker.idOf(value), value)
    }
    return { text, values }
  }

  /** Puts the values into `args`, or says why not and leaves `args` as they were. */
  apply(call: ToolCall, args: ToolArgs): Finding | undefined {
    const keys = Object.hasOwn(FILE_TEXTS, call.tool) ? FILE_TEXTS[call.tool] : undefined
    if (!keys) {
      const text = JSON.stringify(args)
      const [mask] = text.match(MASK_REMAINS) ?? text.match(SHORTENED_MASK) ?? []
      if (!mask) return
      const reason = `[${mask}] is a mask that stands for a secret. Used here, it would take the place of the real value.`
      const instead =
        "Name the variable, load its file or pass on the output that holds it ($NAME, --env-file, $(command)). To change that file, use the edit tool."
      return deny(call.tool, reason, instead)
    }

    const restored = keys.flatMap((key) => {
      const text = args[key]
      return typeof text === "string" ? [{ key, ...this.restore(sectionsOf(call.tool, args, text)) }] : []
    })
    const foreign = restored.find(({ foreign }) => foreign)?.foreign
    if (foreign) {
      const reason = `[${foreign.mask}] is a mask that stands for a secret. Its value is put back only where the whole mask is written to the file that it came from.`
      const instead = "Have the code read the value from its variable or file, or ask the user to fill it in."
      return deny(`${call.tool} ${foreign.path}`, reason, instead)
    }
    const changed = restored.filter(({ places }) => places.length)
    try {
      for (const { text, places } of changed) this.record.add(text, places)
    } catch (error) {
      const reason = `The masked value cannot be put back safely, as the plugin's state cannot be written: ${messageOf(error)}`
      return deny(call.tool, reason, "Edit only text that holds no mask.")
    }
    for (const { key, text } of changed) args[key] = text
    if (!changed.length) return
    const subject = typeof args.filePath === "string" ? args.filePath : undefined
    const { sessionID, tool } = call
    this.context.audit.write({ feature: "rules", event: "put-back", sessionID, tool, subject })
  }

  /** A value that only the output around it, or the command, gave away. A word may be in any file by chance. */
  private shownValue({ text, values }: ReturnType<WriteBack["read"]>, mask: string, id: string) {
    const value = this.masker.valueBehind(id)
    if (!value || !text.includes(value)) return undefined
    if (!isDistinctive(value) && text.trim() !== value && !text.includes(nameInMask(mask))) return undefined
    values.set(id, value)
    return value
  }

  /** `foreign` is a mask whose value is not in the file that it would be written to. */
  private restore(sections: Section[]): { text: string; places: PutBack[]; foreign?: { path: unknown; mask: string } } {
    const places: PutBack[] = []
    let text = ""
    for (const section of sections) {
      const hasMask = section.text.includes(MASK_WORD)
      const file = hasMask && typeof section.path === "string" ? this.read(section.path) : undefined
      let growth = text.length
      const restored = section.text.replace(MASK, (mask, id: string, index: number) => {
        const value = file && (file.values.get(id) ?? this.shownValue(file, mask, id))
        if (value === undefined || file?.text.includes(mask)) return mask
        places.push({ start: index + growth, end: index + growth + value.length, mask })
        growth += value.length - mask.length
        return value
      })
      // A file may hold the very text of a mask, as a manual about masks does.
      const shortened = file?.values.size ? (restored.match(SHORTENED_MASK) ?? []) : []
      const foreign = [...(restored.match(MASK_REMAINS) ?? []), ...shortened].find((mask) => !file?.text.includes(mask))
      if (foreign) return { text, places, foreign: { path: section.path, mask: foreign } }
      text += restored
    }
    return { text, places }
  }
}
