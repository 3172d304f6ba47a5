// What simple programs print, so that `$(…)` and pipes can be followed.
import { DOWNLOAD, isKnown, TOKEN, UNKNOWN } from "../../shell/unknown.ts"
import { hasWildcard, narrowed } from "../../shell/wildcard.ts"
import { nameOf, parentOf } from "../paths/spelling.ts"
import type { Invocation } from "../types.ts"
import type { Emitter } from "./emitter.ts"

type Printer = (invocation: Invocation, emit: Emitter) => string | undefined

const ESCAPES: Record<string, string> = { n: "\n", t: "\t", 0: "\n", "\\": "\\" }
const unescaped = (text: string) => text.replace(/\\([nt0\\])/g, (_, letter) => ESCAPES[letter] ?? "")
const lines = (words: readonly string[]) => `${words.join("\n")}\n`

const echo: Printer = ({ argv }) => {
  const hasOptions = /^-[neE]+$/.test(argv[1] ?? "")
  const text = argv.slice(hasOptions ? 2 : 1).join(" ")
  return `${hasOptions && argv[1]?.includes("e") ? unescaped(text) : text}\n`
}

const printf: Printer = ({ argv }, { analysis }) => {
  const [format = "", ...values] = argv.slice(argv[1] === "--" ? 2 : 1)
  let output = ""
  let used = 0
  do {
    analysis.shared.budget.spend(0, format.length)
    output += unescaped(format).replace(/%[-\d.]{0,9}[a-z%]/g, (slot) => (slot === "%%" ? "%" : (values[used++] ?? "")))
  } while (used > 0 && used < values.length)
  return output
}

const cat: Printer = ({ operands, stdin }, emit) => {
  let output = ""
  for (const word of operands.length ? operands : ["-"])
    output += (word === "-" ? stdin : emit.contentOf(word)) ?? UNKNOWN
  emit.analysis.shared.budget.spend(0, output.length)
  return output
}

const mktemp: Printer = ({ flags, operands: [template] }, emit) => {
  const inTemp = template === undefined || flags.has("-t") || flags.has("--tmpdir")
  const folder = flags.get("-p")?.[0] ?? flags.get("--tmpdir")?.[0] ?? (inTemp ? "/tmp" : ".")
  const name = template ?? "tmp.XXXXXXXXXX"
  const path = emit.resolve(name.startsWith("/") ? name : `${folder}/${name}`)
  emit.analysis.changes.noteFolder(path)
  return path
}

const ls: Printer = ({ operands, flags }, emit) => {
  if (flags.has("-l") || flags.has("-R")) return undefined
  const isListed = (word: string) => !flags.has("-d") && emit.disk && emit.analysis.changes.isFolder(emit.resolve(word))
  return lines(operands.length ? operands.map((word) => (isListed(word) ? "?*" : word)) : ["*"])
}

/** Leaves some of a listing. */
const filter: Printer = ({ stdin, flags, operands, program }) => {
  const passesLines = !flags.has("-o") && !flags.has("-c") && operands.length <= Number(program === "grep")
  if (passesLines && stdin === TOKEN) return stdin
  if (!passesLines || !stdin || stdin.length > 1000 || !hasWildcard(stdin)) return undefined
  return narrowed(stdin)
}

const base64: Printer = ({ flags, stdin = UNKNOWN }) => {
  if (!flags.has("-d") && !flags.has("-D") && !flags.has("--decode")) return undefined
  return isKnown(stdin) ? Buffer.from(stdin, "base64").toString() : stdin === DOWNLOAD ? stdin : undefined
}

/** `date +%F`, as it stands in the names of backups. A script file may run it much later. */
const date: Printer = ({ argv, script, place, env }) => {
  const [, format] = argv
  if (argv.length !== 2 || !format?.startsWith("+") || script || place !== "local" || env.has("TZ")) return undefined
  const now = new Date()
  const [F = "", T = ""] = new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().split(/[T.]/)
  const [[Y, m, d], [H, M, S]] = [F.split("-"), T.split(":")]
  const fields: Record<string, string | undefined> = { F, T, Y, m, d, H, M, S, s: String(now.getTime()).slice(0, -3) }
  return format.slice(1).replace(/%(.?)/g, (_, letter) => fields[letter] ?? UNKNOWN)
}

/** A download is still one after these. */
const converted: Printer = ({ stdin }) => (stdin === DOWNLOAD ? DOWNLOAD : undefined)
const fromForge: Printer = ({ operands }) => (operands[0] === "api" ? DOWNLOAD : undefined)
const selected: Printer = ({ stdin }) => (stdin === TOKEN ? TOKEN : undefined)
const unchanged: Printer = ({ stdin }) => stdin
const firstOperand = (change: (word: string, emit: Emitter) => string): Printer => {
  return ({ operands }, emit) => (operands.length === 1 && operands[0] ? change(operands[0], emit) : undefined)
}
const absolute = firstOperand((word, emit) => emit.resolve(word))
const programPath = firstOperand((name) => `/usr/bin/${name}`)

const PRINTERS: ReadonlyMap<string, Printer> = new Map(
  Object.entries<Printer>({
    "": unchanged,
    echo,
    printf,
    cat,
    mktemp,
    ls,
    base64,
    curl: () => DOWNLOAD,
    wget: () => DOWNLOAD,
    http: () => DOWNLOAD,
    gh: fromForge,
    glab: fromForge,
    gunzip: converted,
    zcat: converted,
    tr: converted,
    sed: converted,
    dos2unix: converted,
    date,
    tee: unchanged,
    jq: selected,
    yq: selected,
    sort: unchanged,
    uniq: unchanged,
    grep: filter,
    head: filter,
    tail: filter,
    pwd: (_, emit) => emit.cwd,
    realpath: absolute,
    readlink: (invocation, emit) => (invocation.flags.has("-f") ? absolute(invocation, emit) : undefined),
    dirname: firstOperand((word) => (word.includes("/") ? parentOf(word) : isKnown(word) ? "." : UNKNOWN)),
    basename: firstOperand(nameOf),
    which: programPath,
    command: ({ argv }) => `/usr/bin/${argv.at(-1)}`,
  }),
)

export const outputOf = (invocation: Invocation, emit: Emitter): string =>
  PRINTERS.get(invocation.program)?.(invocation, emit) ?? UNKNOWN
