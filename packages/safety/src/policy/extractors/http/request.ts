import type { Invocation } from "../../types.ts"

export interface Request {
  /** In lower case. */
  method: string
  urls: readonly string[]
  body: string
  /** The operation, for APIs that name it in a header. */
  operation?: string
}

const BODY_FLAGS =
  "--data --data-raw --data-binary --data-urlencode --json --form --post-data --body-data --field".split(" ")
const METHOD_OVERRIDE = /^x-(?:http-)?method(?:-override)?:\s*(\w+)/i
const AWS_TARGET = /^x-amz-target:.*\.(\w+)/i
const HTTPIE_METHOD = /^(?:get|head|options|post|put|patch|delete|purge)$/i

/** For clients that name the method with a flag, which their `programs` entry spells `--method`. */
export function flaggedRequest({ program, flags, operands, stdin }: Invocation): Request {
  const values = (flag: string) => flags.get(flag) ?? []
  const fields = BODY_FLAGS.flatMap(values)
  const override = values("--header").map((header) => METHOD_OVERRIDE.exec(header)?.[1])
  const usual = fields.length > 0 && !flags.has("--get") ? "post" : "get"
  const method = override.find(Boolean) ?? values("--method").at(-1) ?? usual
  // In `gh api PATH` and `az rest`, the first operand is the subcommand.
  const urls = [...operands.slice(program === "curl" || program === "wget" ? 0 : 1), ...values("--url")]
  const operation = values("--header")
    .map((header) => AWS_TARGET.exec(header)?.[1])
    .find(Boolean)
  return { method: method.toLowerCase(), urls, body: [...fields, stdin ?? ""].join("\n"), operation }
}

/** `http [METHOD] URL [ITEM...]` */
export function httpieRequest({ operands, stdin }: Invocation): Request {
  const at = operands.findIndex((word) => HTTPIE_METHOD.test(word))
  const [url = "", ...items] = operands.slice(at + 1)
  const sends = stdin !== undefined || items.some((item) => item.includes("=") && !item.includes("=="))
  const method = operands[at]?.toLowerCase() ?? (sends ? "post" : "get")
  return { method, urls: [url.startsWith(":") ? `localhost${url}` : url], body: [...items, stdin ?? ""].join("\n") }
}
