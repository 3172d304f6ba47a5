// Other languages are translated to bash, so that one analyser and one set of rules judge them all.
// A translator follows its own variables with these values and spells them out as bash words at the end.
import { UNKNOWN as UNKNOWN_STRETCH } from "../unknown.ts"

/** Literal text, or bash that only the analyser can resolve. */
export type Piece = string | { bash: string }
export type Text = Piece[]
/** The items of a list, or everything that a loop variable can be. */
export type Value = Text[]

export interface Translation {
  bash: string
  /** False if the source has a syntax error or passes a limit. */
  complete: boolean
}

export const MAX_NESTING = 64
const MAX_ITEMS = 256
const MAX_PIECES = 256

export const literal = (text: string): Value => [[text]]
export const fromBash = (bash: string): Value => [[{ bash }]]

export const UNKNOWN = literal(UNKNOWN_STRETCH)
export const HOME = fromBash('"$HOME"')
export const CURRENT_FOLDER = literal(".")
export const TEMP_FOLDER = fromBash('"${TMPDIR:-/tmp}"')

const WINDOWS_VARIABLES = new Map<string, Value>([
  ["userprofile", HOME],
  ["homepath", HOME],
  ["homedrive", literal("")],
  ["appdata", concat(HOME, literal("/AppData/Roaming"))],
  ["localappdata", concat(HOME, literal("/AppData/Local"))],
  ["temp", TEMP_FOLDER],
  ["tmp", TEMP_FOLDER],
  ["systemdrive", literal("C:")],
  ["systemroot", literal("C:/Windows")],
  ["windir", literal("C:/Windows")],
  ["programfiles", literal("C:/Program Files")],
  ["programfiles(x86)", literal("C:/Program Files (x86)")],
  ["programdata", literal("C:/ProgramData")],
  ["cd", CURRENT_FOLDER],
])

export function environmentValue(name: string): Value {
  return WINDOWS_VARIABLES.get(name.toLowerCase()) ?? (/^[a-z_]\w*$/i.test(name) ? fromBash(`"$${name}"`) : UNKNOWN)
}

export function concat(...values: Value[]): Value {
  let result: Value = [[]]
  for (const value of values) {
    if (result.length * value.length > MAX_ITEMS) return UNKNOWN
    result = result.flatMap((start) => value.map((end) => [...start, ...end]))
    if (result.some((text) => text.length > MAX_PIECES)) return UNKNOWN
  }
  return result
}

export function joinPath(values: Value[]): Value {
  return concat(...values.flatMap((value, index) => (index ? [literal("/"), value] : [value])))
}

export const isUnknown = (value: Value) => sourceOf(value).includes(UNKNOWN_STRETCH)

/** Nothing, unless the value is one wholly literal text. */
export function literalOf(value: Value | undefined): string | undefined {
  const text = value?.length === 1 ? value[0] : undefined
  const isLiteral = (piece: Piece) => typeof piece === "string" && !piece.includes(UNKNOWN_STRETCH)
  return text?.every(isLiteral) ? text.join("") : undefined
}

export function mapLiterals(value: Value, change: (text: string) => string): Value {
  return value.map((text) => text.map((piece) => (typeof piece === "string" ? change(piece) : piece)))
}

export const quote = (text: string) => (/^[\w./:@,+-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`)

/** One bash word for each item. */
export function wordsOf(value: Value): string {
  const spell = (piece: Piece) => (typeof piece === "string" ? piece && quote(piece) : piece.bash)
  return value.map((text) => text.map(spell).join("") || "''").join(" ")
}

/** The value read as the source of a script, with its unresolved pieces left to the analyser. */
export function sourceOf(value: Value): string {
  return value.map((text) => text.map((piece) => (typeof piece === "string" ? piece : piece.bash)).join("")).join("\n")
}

export function expandTilde(value: Value): Value {
  return value.flatMap(([first, ...rest]) =>
    typeof first === "string" && /^~(\/|$)/.test(first)
      ? concat(HOME, [[first.slice(1), ...rest]])
      : [[first ?? "", ...rest]],
  )
}

export function expandWildcards(value: Value): Value {
  const split = (piece: Piece): Piece[] =>
    typeof piece === "string"
      ? piece.split(/([*?]+)/).map((part, index) => (index % 2 ? { bash: part } : part))
      : [piece]
  return value.map((text) => text.flatMap(split))
}

/** Variables of a script that is read once, top to bottom, with no knowledge of which branches run. */
export class Variables {
  readonly #values = new Map<string, Value>()

  get(name: string): Value | undefined {
    return this.#values.get(name)
  }

  /** An assignment that may not run leaves the old value possible too. */
  set(name: string, value: Value, isCertain: boolean): void {
    const items = isCertain ? value : [...(this.#values.get(name) ?? []), ...value]
    this.#values.set(name, items.length > MAX_ITEMS ? UNKNOWN : items)
  }
}
