// The agent may look at a secrets file that it has made, while no line of it can be a secret of the user's.
import { SessionMap } from "../../platform/session-map.ts"
import { type FileEffect, type Invocation, isSecret, realDisk, showsFiles, whyMayChange } from "../../policy/index.ts"
import type { Exemption } from "./sparing.ts"

const TEMPLATES = [".env.example", ".env.sample", ".env.template", ".env.dist"]
/** A setting whose value is nothing, a small number, a switch or an address on this machine. */
const PLAIN_SETTING =
  /^(?:export )?(?!\w*(?:key|secret|token|pass|pw|pin|code|salt))\w{1,60}=["']?(?:\d{0,5}|true|false|dev\w{0,8}|test|(?:https?:\/\/)?(?:localhost|127\.0\.0\.1)(?::\d+)?\/?)["']?$/i

const linesOf = (text = "") => text.split("\n").flatMap((line) => line.trim() || [])

const isAgentsWriting = ({ operation, exists, text, path, isRemote }: FileEffect) =>
  !isRemote && (text || (!exists && operation !== "read" && path && isSecret(path, undefined)))

/** What runs before it could put other lines there. */
function followsChange(reader: Invocation, all: readonly Invocation[]): boolean {
  const earlier = new Set(all.slice(0, all.indexOf(reader)))
  for (let outer = reader.parent; outer; outer = outer.parent) earlier.delete(outer)
  return earlier.values().some(whyMayChange)
}

export function ownSecrets(): Exemption {
  /** For each session, the files that it has made or written to, with the lines that it typed. */
  const typed = new SessionMap<Map<string, Set<string>>>()

  function noteLines(sessionID: string, { path = "", text }: FileEffect): void {
    const files = typed.ensure(sessionID, () => new Map())
    files.set(path, new Set([...(files.get(path) ?? []), ...linesOf(text)]))
  }

  function holdsNoSecret({ path = "", glob, isRemote, exists }: FileEffect, sessionID: string): boolean {
    const own = !glob && !isRemote && typed.get(sessionID)?.get(path)
    const text = own && exists ? realDisk.read(path) : ""
    if (!own || text === undefined) return false
    const known = new Set(TEMPLATES.flatMap((name) => linesOf(realDisk.read(path.replace(/[^/]*$/, name)))))
    return linesOf(text).every((line) => own.has(line) || known.has(line) || PLAIN_SETTING.test(line))
  }

  return {
    note({ analysis, sessionID }) {
      if (!analysis.invocations.some(({ effects }) => effects.some(isAgentsWriting))) return undefined
      const written = analysis.invocations.flatMap(({ effects }) => effects.filter(isAgentsWriting))
      return { beforeRun: () => void written.forEach((effect) => void noteLines(sessionID, effect)) }
    },
    spares: ({ rule, effects, invocation }, { sessionID, analysis }) =>
      rule === "secrets.read" &&
      (invocation.tool !== "bash" || showsFiles(invocation)) &&
      effects.every((effect) => holdsNoSecret(effect, sessionID)) &&
      !followsChange(invocation, analysis.invocations),
  }
}
