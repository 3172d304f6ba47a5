// Records in which a secret's own field has no telling name.
import { looksSecret } from "../shapes.ts"
import { matchAt, type Span } from "../span.ts"

export const RECORD_HINTS = ["akia", "asia"]

/** Each is tried where a hint starts, and ends with the secret. */
const RECORD = new RegExp(
  [
    /(?<=random_)password"[\s\S]{0,1200}?"result": "((?:[^"\\\n]|\\.){1,400})/,
    // After its id, in the text output of AWS's command line and in its console's CSV file. A session token may follow.
    /A[KS]IA\w{16}[\w\t:+.-]{0,40}?[\t,]([A-Za-z\d+/]{40}(?!\w)(?:\t[A-Za-z\d+/]{100,}=*)?)/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "y",
)

function secretInRecord(text: string, at: number): Span[] {
  const [, password, awsKey, value = password ?? awsKey ?? ""] = matchAt(RECORD, text, at) ?? []
  const span = {
    start: RECORD.lastIndex - value.length,
    end: RECORD.lastIndex,
    name: awsKey ? "aws-secret-key" : "password",
  }
  return looksSecret(value, "password") ? [span] : []
}

const KIND = /(?<=kind"?: "?)Secret\b/y
const DATA = /\b(?:data|(stringData))"?:(?: \{)?\r?\n/g
const ENTRY = /[^\n]{0,300}? {2}"?([\w.-]{1,253})"?: ["']?([^\s"']*)([^\n]*)\n?/y

/** A ConfigMap in the same list holds plain words. */
const isBase64 = (value: string) => /^(?![a-z]+$|\d+$)[A-Za-z\d+/=]{8,}$/.test(value) && value.length % 4 === 0

/** Every value in a Kubernetes Secret's `data` or `stringData`. */
function secretData(text: string): Span[] {
  const spans: Span[] = []
  DATA.lastIndex = 0
  for (let data = DATA.exec(text); data; data = DATA.exec(text)) {
    ENTRY.lastIndex = DATA.lastIndex
    for (let entry = ENTRY.exec(text); entry; entry = ENTRY.exec(text)) {
      const { 0: line, 1: name = "", 2: value = "", 3: rest = "", index } = entry
      if (name === "kind") break
      DATA.lastIndex = ENTRY.lastIndex
      if (!/^["']?,?\r?$/.test(rest) || !(data[1] ? looksSecret(value, "password") : isBase64(value))) continue
      const start = index + line.lastIndexOf(value)
      spans.push({ start, end: start + value.length, name })
    }
  }
  return spans
}

/** `hints` holds every place where "pass", "secret" or one of `RECORD_HINTS` starts. */
export const findRecordSecrets = (text: string, hints: number[]): Span[] => [
  ...(hints.some((at) => matchAt(KIND, text, at)) ? secretData(text) : []),
  ...hints.filter((at) => matchAt(RECORD, text, at)).flatMap((at) => secretInRecord(text, at)),
]
