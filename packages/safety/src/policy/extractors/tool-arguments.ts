// Orders in the arguments of an MCP tool, such as `postgres_query` or `redis_execute`. They meet the rules of the service's own client.
import type { Emitter } from "../analysis/emitter.ts"
import { reportSql } from "./sql/script.ts"

type Args = Record<string, unknown>

const SQL_KEY = /sql|statement|^ddl$|^cypher$/i
/** These hold searches and prose too, so the text must start as a statement does. */
const VAGUE_KEY = /^(?:q|quer(?:y|ies)|query_?(?:text|string)|commands?|script|migration)$/i
const STATEMENT =
  /^(?:--|\/\*|(?:select|with|begin|start transaction|set|use|insert|create|alter|drop|truncate|do|match|grant)\b|delete\s+from\b|update\s+\S+\s+set\b)/i
const COMMAND_KEY = /^(?:cli_?|shell_?|redis_?)?(?:commands?|cmd)(?:_?line)?$/i
const ONLY_LOOKS = /search|docs|documentation|explain|validate|format|lint|analy[sz]e|suggest/i
/** Tools that are named for one of these take its arguments, with or without its name in front. */
const CLIENT = /(?<![a-z])(?:kubectl|helm|aws|az|gcloud|docker|terraform|gh|git)(?![a-z])/
const MAX_DEPTH = 4

/** Each string, with the name of the field that holds it. */
function* textsIn(value: unknown, key = "", depth = 0): Generator<[key: string, text: string]> {
  if (typeof value === "string") yield [key, value]
  else if (value && typeof value === "object" && depth < MAX_DEPTH) {
    const isList = Array.isArray(value)
    // One command as a list of its words.
    if (isList && COMMAND_KEY.test(key) && !/s$/i.test(key)) yield [key, value.filter(isWord).join(" ")]
    else for (const [name, inner] of Object.entries(value)) yield* textsIn(inner, isList ? key : name, depth + 1)
  }
}

const isWord = (value: unknown) => typeof value === "string"

function reportCommand(tool: string, command: string, emit: Emitter): void {
  const { problems } = emit.analysis.shared
  const known = problems.length
  const client = CLIENT.exec(tool)?.[0]
  // Nothing tells which machine or folder the server works in.
  emit.shell(command, { place: "remote" })
  if (client && !command.startsWith(client)) emit.shell(`${client} ${command}`, { place: "remote" })
  // What is not shell text is some other kind of command.
  problems.length = known
}

export function reportToolArguments(name: string, args: Args, emit: Emitter): void {
  const tool = name.toLowerCase()
  // A server's name comes first, and may be any word: `elasticsearch_run_sql`.
  const ownName = tool.slice(tool.indexOf("_") + 1)
  if (!tool.includes("_") || (ONLY_LOOKS.test(ownName) && args.analyze !== true)) return
  const dialect = /mysql|maria|tidb|planetscale|clickhouse/.test(tool) ? "mysql" : "standard"
  const more = [args.args ?? args.arguments].flat().filter(isWord)
  for (const [key, text] of textsIn(args)) {
    const isCommand = COMMAND_KEY.test(key)
    if (!isCommand && !SQL_KEY.test(key) && !VAGUE_KEY.test(key)) continue
    const stdin = [text, ...more].join(" ")
    if (/redis|valkey|keydb|dragonfly|upstash/.test(tool)) emit.argv(["redis-cli"], { stdin, place: "remote" })
    else if (tool.includes("mongo")) emit.argv(["mongosh"], { stdin, place: "remote" })
    else if (SQL_KEY.test(key) || STATEMENT.test(text.trimStart())) reportSql(text, emit, dialect)
    else if (isCommand) reportCommand(tool, stdin, emit)
  }
  const { method, url } = args
  if (isWord(method) && isWord(url)) emit.argv(["curl", "-X", method, "--url", url], { place: "remote" })
}
