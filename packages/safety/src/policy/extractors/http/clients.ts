import { UNKNOWN } from "../../../shell/unknown.ts"
import type { Emit, Extractor } from "../../extractor.ts"
import { destructiveSql } from "../sql/script.ts"
import { flaggedRequest, httpieRequest, type Request } from "./request.ts"

const READING_METHODS = new Set(["get", "head", "options"])
/** The ports that web frameworks choose by default, on this machine. */
const DEVELOPMENT_SERVER =
  /^(?:https?:\/\/)?(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\]):(?:300\d|3333|4000|4200|4321|500[01]|5173|8000|8080|8787|8888)\//
/** Jenkins, Grafana and Flipt listen on those ports too. */
const SERVICE_NOUNS = new Set([
  "job",
  "computer",
  "datasources",
  "dashboards",
  "alert-notifications",
  "flags",
  "segments",
])
const RECORD_ID = new RegExp(`^(?:\\d+|[\\da-f-]{24,36}|${UNKNOWN})$`, "i")
const SQL_ENDPOINT = /:8123|clickhouse|\/(?:query|sql|exec)\b/
const NAMED_ACTION =
  /(?:^|[?&\n])(?:action|_method|op)=(\w+)|<(delete)>|\bmutation\b[^{]{0,300}\{(?:\s|\\n){0,80}(\w+)|\b(force|archived)"?(?:=|: ?)true/gi
const WORD = /[A-Z]?[a-z]+|[A-Z]+/g

export const http: Extractor = (invocation, emit) => report(flaggedRequest(invocation), emit)
export const httpie: Extractor = (invocation, emit) => report(httpieRequest(invocation), emit)

function report({ method, urls, body }: Request, emit: Emit): void {
  if (READING_METHODS.has(method)) return
  for (const url of urls) {
    const [path = "", query = ""] = url.split("?", 2)
    const segments = path
      .replace(/^\w+:\/\//, "")
      .split("/")
      .slice(1)
      .filter(Boolean)
    const isTrial = DEVELOPMENT_SERVER.test(url) && isOwnApi(method, segments)
    if (isTrial) continue
    emit.argv(["http-request", method, url])
    for (const word of actionWords(segments, `${query}\n${body}`)) emit.argv(["http-action", word, url])
    if (SQL_ENDPOINT.test(path)) reportSql([body, ...new URLSearchParams(`${query}&${body}`).values()], emit)
  }
}

/** Whether this looks like trying out the application that is being written. */
function isOwnApi(method: string, segments: string[]): boolean {
  if (segments.some((segment) => SERVICE_NOUNS.has(segment))) return false
  return method !== "delete" || RECORD_ID.test(segments.at(-1) ?? "")
}

/** The words that say what a request does: `/jobs/7/doDelete`, `/delete/7`, `?Action=DeleteQueue`, `mutation { deleteX`, `force=true`. */
function actionWords(segments: string[], parameters: string): Set<string> {
  const named = Array.from(parameters.matchAll(NAMED_ACTION), (match) => match.slice(1).join(""))
  const words = [segments.at(-1) ?? "", ...named].flatMap((name) => name.match(WORD) ?? [])
  return new Set([...words, ...segments.slice(-2, -1)].map((word) => word.toLowerCase()))
}

function reportSql(texts: string[], emit: Emit): void {
  for (const text of texts) for (const action of destructiveSql(text)) emit.argv(["sql", ...action])
}
