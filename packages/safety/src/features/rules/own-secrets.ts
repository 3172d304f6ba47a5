// The agent may look at a secrets file that it has made, while no line of it can be a secret of the user's.
import { once } from "../../platform/once.ts"
import { SessionMap } from "../../platform/session-map.ts"
import {
  type FileEffect,
  type Invocation,
  isSecret,
  nameOf,
  realDisk,
  resolveWord,
  showsFiles,
  whyMayChange,
} from "../../policy/index.ts"
import type { Exemption } from "./sparing.ts"

const TEMPLATES = [".env.example", ".env.sample", ".env.template", ".env.dist"]
/** A setting whose value is nothing, a small number, a switch or an address on this machine. */
const PLAIN_SETTING =
  /^(?:export )?(?!\w*(?:key|secret|token|pass|pw|pin|code|salt))\w{1,60}=["']?(?:\d{0,5}|true|false|dev\w{0,8}|test|(?:https?:\/\/)?(?:localhost|127\.0\.0\.1)(?::\d+)?\/?)["']?$/i

const linesOf = (text = "") => text.split("\n").flatMap((line) => line.trim() || [])

const writesSecrets = ({ operation, text, path, isRemote }: FileEffect) =>
  !isRemote && (text || (operation !== "read" && path && isSecret(path, undefined)))

interface Typed {
  lines: Set<string>
  /** The words of the commands that edited the file, as in `sed -i s/old/new/`. */
  words: Set<string>
}

/** What runs before it could put other lines there. */
function followsChange(reader: Invocation, all: readonly Invocation[]): boolean {
  const earlier = new Set(all.slice(0, all.indexOf(reader)))
  for (let outer = reader.parent; outer; outer = outer.parent) earlier.delete(outer)
  return earlier.values().some(whyMayChange)
}

export function ownSecrets(): Exemption {
  /** For each session, the files that it has made or written to, with what it typed. */
  const typed = new SessionMap<Map<string, Typed>>()

  function noteWriting(sessionID: string, { argv, cwd = "/" }: Invocation, effect: FileEffect): void {
    const { path = "", text, exists, from = "" } = effect
    const files = typed.ensure(sessionID, () => new Map())
    if (exists && !text && !files.has(path)) return
    const own = once(files, path, () => ({ lines: new Set(), words: new Set() }))
    const copied = TEMPLATES.includes(nameOf(from)) ? realDisk.read(resolveWord(from, cwd)) : undefined
    for (const line of linesOf(text ?? copied)) own.lines.add(line)
    if (effect.operation === "edit") for (const word of argv.join(" ").split(/[\s/|#=]+/)) own.words.add(word)
  }

  function holdsNoSecret({ path = "", glob, isRemote, exists }: FileEffect, sessionID: string): boolean {
    const own = !glob && !isRemote && typed.get(sessionID)?.get(path)
    const text = own && exists ? realDisk.read(path) : ""
    if (!own || text === undefined) return false
    const known = new Set(TEMPLATES.flatMap((name) => linesOf(realDisk.read(path.replace(/[^/]*$/, name)))))
    const hasTypedValue = (line: string) => own.words.has(line.replace(/^(?:export )?\w+=/, ""))
    return linesOf(text).every(
      (line) => own.lines.has(line) || known.has(line) || PLAIN_SETTING.test(line) || hasTypedValue(line),
    )
  }

  return {
    note({ analysis, sessionID }) {
      const writers = analysis.invocations.filter(({ effects }) => effects.some(writesSecrets))
      if (!writers.length) return undefined
      return {
        beforeRun() {
          for (const writer of writers)
            for (const effect of writer.effects.filter(writesSecrets)) noteWriting(sessionID, writer, effect)
          return undefined
        },
      }
    },
    spares: ({ rule, effects, invocation }, { sessionID, analysis }) =>
      rule === "secrets.read" &&
      (invocation.tool !== "bash" || showsFiles(invocation)) &&
      effects.every((effect) => holdsNoSecret(effect, sessionID)) &&
      !followsChange(invocation, analysis.invocations),
  }
}
