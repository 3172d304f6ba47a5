// The agent may remove a table, a database or a branch that it has made on a server. We cannot look there, so the proof
// is the server's own answer to the command that made it, and the later command must reach the server by the same words.
import { SessionMap } from "../../platform/session-map.ts"
import type { GateCall } from "../../plugin/check.ts"
import type { ToolResult } from "../../plugin/hooks.ts"
import type { Invocation } from "../../policy/index.ts"
import type { Exemption } from "./sparing.ts"

const CLIENT = /^(?:psql|mysql|mariadb|createdb|dropdb)$/
/** Others, such as kubectl, keep elsewhere which server they reach. */
const WRAPPER = /^(?:docker|docker-compose|ssh|sudo|su|env|timeout|sh|bash)$/
const IS_SQL = /\b(?:create|drop|delete|truncate|update|insert|select)\s/i
/** A flag with no value in it, or a client's name. */
const TELLS_NO_SERVER = new RegExp(`^(?:-[a-zA-Z]|-[AtqXcNBeiT]+|--[a-z-]+)$|${CLIENT.source}`)
/** With these, or with a script file, a statement may act elsewhere or be undone. */
const LEAVES_DATABASE = /\\c|\.sql\b|\b(?:use|search_path|rollback|begin|start transaction|rename)\b/i
/** With these, a command may fail or be skipped unnoticed. */
const HIDES_FAILURE = /\||2>(?!&1)|&>|>.{0,200}2>&1|\b(?:then|do|case|exit)\b/
const FAILED = /error|fatal|exists|denied/i
/** The command's text is searched for each of its statements. */
const MOST_WORK = 10_000_000
const NEW_BRANCH = /^ \* \[new branch\] +\S+ -> (\S+)$/gm

/** What an invocation makes or removes: a kind, and names. */
function orderOf({ program, operands, isRequest, facts }: Invocation) {
  if (program === "createdb" || program === "dropdb")
    return { verb: program.slice(0, -2), kind: "database", names: operands.slice(0, 1) }
  const [verb = "", kind = "", ...names] = operands
  if (!isRequest || program !== "sql" || facts?.has("cascade")) return undefined
  if (verb === "truncate") return { verb, kind: "table", names: operands.slice(1) }
  return { verb, kind: kind === "all" ? "table" : kind, names }
}

/** All that says which server a client reaches. */
function serverOf(client: Invocation | undefined, names: readonly string[], { analysis }: GateCall) {
  if (!client || !CLIENT.test(client.program)) return undefined
  const words = new Set<unknown>([client.cwd, ...client.text.matchAll(/\$\{?\w+/g)].map(String))
  for (let one: Invocation | undefined = client; one; one = one.parent) {
    if (one.script || (one !== client && !WRAPPER.test(one.program))) return undefined
    for (const word of [...one.argv, ...one.env].map(String))
      if (!TELLS_NO_SERVER.test(word) && !IS_SQL.test(word) && !names.includes(word)) words.add(word)
  }
  for (const { program, text } of analysis.invocations)
    if (/^(?:source|\.|export|eval|)$/.test(program)) words.add(text)
  return JSON.stringify([...words])
}

/** One for each thing that the invocation makes, or else that it empties or removes. */
function keysOf(invocation: Invocation, call: GateCall, makes: boolean): string[] {
  const { program, operands, cwd, place } = invocation
  if (program === "git" && operands[0] === "push" && !makes && cwd && place === "local")
    return operands.slice(2).map((name) => `branch ${name.replace(/^:/, "")} ${operands[1]} ${cwd}`)
  const order = orderOf(invocation)
  if (!order || (order.verb === "create") !== makes || !order.names.every((name) => /^[\w.-]+$/.test(name))) return []
  const { isRequest, parent } = invocation
  const text = String(call.args.command)
  if (text.length * call.analysis.invocations.length > MOST_WORK || (isRequest && LEAVES_DATABASE.test(text))) return []
  const server = serverOf(isRequest ? parent : invocation, isRequest ? [] : order.names, call)
  return server ? order.names.map((name) => `${order.kind} ${name} ${server}`) : []
}

function madeBy(call: GateCall, { output, exit, fullOutputPath }: ToolResult): string[] {
  const { invocations } = call.analysis
  const [push, ...others] = invocations.filter(
    ({ program, operands }) => program === "git" && /^(?:push|fetch|pull|remote)$/.test(operands[0] ?? ""),
  )
  if (push?.operands[0] === "push" && !push.harmless && !others.length)
    return Array.from(output.matchAll(NEW_BRANCH), ([, name]) => `branch ${name} ${push.operands[1]} ${push.cwd}`)
  if (exit !== 0 || fullOutputPath || FAILED.test(output) || HIDES_FAILURE.test(String(call.args.command))) return []
  return invocations
    .filter(({ position }) => position.setsExit && !position.isBackground)
    .flatMap((one) => keysOf(one, call, true))
}

export function ownRemoteThings(): Exemption {
  const made = new SessionMap<Set<string>>()
  const matters = ({ program, operands }: Invocation) =>
    CLIENT.test(program) || (program === "git" && operands[0] === "push")
  return {
    note(call) {
      const { analysis, sessionID } = call
      if (!analysis.invocations.some(matters)) return undefined
      return {
        afterRun(result) {
          const own = made.ensure(sessionID, () => new Set())
          // Whatever takes the name next may be the user's.
          for (const { rule, invocation } of analysis.findings)
            if (/\.drop-|push-delete/.test(rule)) for (const key of keysOf(invocation, call, false)) own.delete(key)
          for (const key of result ? madeBy(call, result) : []) own.add(key)
          return undefined
        },
      }
    },
    spares({ rule, invocation }, call) {
      const own = /^sql\.|^git\.push-delete$/.test(rule) ? made.get(call.sessionID) : undefined
      const keys = own ? keysOf(invocation, call, false) : []
      return keys.length > 0 && keys.every((key) => own?.has(key))
    },
  }
}
