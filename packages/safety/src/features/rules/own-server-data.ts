// The agent may drop or empty a scratch table or database that it has made on a server. Nothing there is saved and we
// cannot look, so the server's answer must show that it was new, and the later command must reach it by the same words.
// Any other name may be one that an application has started to fill.
import { SessionMap } from "../../platform/session-map.ts"
import type { GateCall } from "../../plugin/check.ts"
import type { ToolResult } from "../../plugin/hooks.ts"
import { type Invocation, isScratchName } from "../../policy/index.ts"
import { mayMoveDataInto, textOf } from "./moved-data.ts"
import type { Exemption } from "./sparing.ts"

interface Thing {
  kind: string
  name: string
  /** All that says which server and database the client reaches. */
  server: string
}

const CLIENT = /^(?:psql|mysql|mariadb|createdb|dropdb)$/
/** Others, such as kubectl, keep elsewhere which server they reach. */
const WRAPPER = /^(?:docker|docker-compose|ssh|sudo|su|env|timeout|sh|bash)$/
/** SQL, a client's name, or a flag that has no say in where it connects. */
const tellsNoServer = (word: string) =>
  /\b(?:create|drop|delete|truncate|update|insert|select)\s/i.test(word) ||
  /^(?:-[AtqcNBeiT]+|--if-exists|--force)$/.test(word) ||
  CLIENT.test(word)
/** After these, the same words may name another server. */
const SETS_VARIABLES = /^(?:source|\.|eval|read)$/
/** With these, or with a script file, a statement may act elsewhere, do nothing or be undone. */
const UNCERTAIN = /\\[cr]|\.sql\b|\b(?:use|search_path|role|rollback|begin|start\s+transaction|not\s+exists)\b/i
/** With these, a command may fail or be skipped unnoticed. */
const HIDES_FAILURE = /\||2>|&>|\b(?:then|do|case|exit)\b/
/** Keeps the time linear. */
const MOST_INVOCATIONS = 100

function serverOf(client: Invocation | undefined, names: readonly string[]): string | undefined {
  if (!client || !CLIENT.test(client.program)) return undefined
  const words: unknown[] = [client.cwd, client.text.match(/\$\{?\w+/g)]
  for (let one: Invocation | undefined = client; one; one = one.parent) {
    if (one.script || one.harmless || (one !== client && !WRAPPER.test(one.program))) return undefined
    const last = one.argv.findLastIndex((word) => names.includes(word))
    words.push([...one.env], ...one.argv.filter((word, at) => at !== last && !tellsNoServer(word)))
  }
  return JSON.stringify(words)
}

/** What the invocation creates, or else what it empties or removes. Nothing, if any of it is in doubt. */
function thingsOf(invocation: Invocation, { args, analysis }: GateCall, creates: boolean): Thing[] {
  const { program, operands, isRequest, parent, facts } = invocation
  const isTool = program === "createdb" || program === "dropdb"
  if (!isTool && (!isRequest || program !== "sql" || facts?.has("cascade"))) return []
  const words = isTool ? [program.slice(0, -2), "database", ...operands.slice(0, 1)] : operands
  const [verb, kind = "", ...names] = words[0] === "truncate" ? words.toSpliced(1, 0, "table") : words
  const { invocations } = analysis
  if ((verb === "create") !== creates || invocations.length > MOST_INVOCATIONS) return []
  if (!names.every((name) => /^[\w.-]+$/.test(name) && isScratchName(name))) return []
  if (!isTool && UNCERTAIN.test(String(args.command))) return []
  if (invocations.some((one) => SETS_VARIABLES.test(one.program) || one.position.isCaptured)) return []
  const server = isTool ? serverOf(invocation, names) : serverOf(parent, [])
  return server ? names.map((name) => ({ kind: kind === "all" ? "table" : kind, name, server })) : []
}

function madeBy(call: GateCall, { output, exit }: ToolResult): Thing[] {
  if (exit !== 0 || /error/i.test(output) || HIDES_FAILURE.test(String(call.args.command))) return []
  const { invocations } = call.analysis
  // psql goes on after an error, which it may report in any language. Its word for success is always the same.
  const ofPsql = invocations.filter(({ operands, parent }) => operands[0] === "create" && parent?.program === "psql")
  if ((output.match(/^CREATE (?:TABLE|DATABASE)\r?$/gm)?.length ?? 0) < ofPsql.length) return []
  return invocations
    .filter(({ position }) => position.setsExit && !position.isBackground)
    .flatMap((one) => thingsOf(one, call, true))
}

export function ownServerData(): Exemption {
  const made = new SessionMap<Thing[]>()
  const isUntouched = (text: string) => (thing: Thing) => !mayMoveDataInto(thing.name, text, thing.kind)
  return {
    note(call) {
      const { analysis, sessionID } = call
      if (!made.get(sessionID)?.length && !analysis.invocations.some(({ program }) => CLIENT.test(program)))
        return undefined
      return {
        afterRun(result) {
          const text = textOf(call)
          // Whatever takes the name after a drop may be the user's.
          const isDropped = ({ name }: Thing) => text.includes("drop") && text.includes(name.toLowerCase())
          const before = made.ensure(sessionID, () => [])
          const added = result ? madeBy(call, result) : []
          made.set(
            sessionID,
            [...before, ...added].filter((thing) => !isDropped(thing) && isUntouched(text)(thing)),
          )
          return undefined
        },
      }
    },
    spares({ rule, invocation }, call) {
      const own = rule.startsWith("sql.") ? made.get(call.sessionID) : undefined
      const things = own?.length ? thingsOf(invocation, call, false) : []
      const isOwn = (thing: Thing) => own?.some((other) => JSON.stringify(other) === JSON.stringify(thing))
      return things.length > 0 && things.every(isOwn) && things.every(isUntouched(textOf(call)))
    },
  }
}
