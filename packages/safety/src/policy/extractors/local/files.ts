// Programs whose operands are not all files, or whose flags decide what happens to them.
import { UNKNOWN } from "../../../shell/unknown.ts"
import type { LocalExtractor } from "../../analysis/look-into.ts"
import { withHome } from "../../paths/spelling.ts"

export const chmod: LocalExtractor = ({ program, operands, flags }, emit) => {
  // A mode such as `-w` has been read as a flag.
  const startsWithMode = program !== "chmod" || /^(?:[0-7]+$|[ugoa]*[-+=]|\uE000$)/.test(operands[0] ?? "")
  const files = operands.slice(Number(startsWithMode && !flags.has("--reference")))
  for (const word of files) emit.file("chmod", word, { recursive: flags.has("--recursive") })
}

export const dd: LocalExtractor = ({ operands }, emit) => {
  const keepsRest = operands.some((word) => word.startsWith("oflag=append"))
  for (const word of operands) {
    if (word.startsWith("if=")) emit.file("read", word.slice(3))
    if (word.startsWith("of=")) emit.file(keepsRest ? "append" : "write", word.slice(3))
  }
}

export const deleteTree: LocalExtractor = ({ operands }, emit) => {
  for (const word of operands) emit.file("delete", word, { recursive: true })
}

export const mkdir: LocalExtractor = ({ operands }, emit) => {
  for (const word of operands) {
    emit.file("create", word)
    emit.analysis.changes.noteFolder(emit.resolve(word))
  }
}

export const tee: LocalExtractor = ({ operands, flags, stdin = UNKNOWN }, emit) => {
  for (const word of operands) {
    emit.file(flags.has("--append") ? "append" : "write", word)
    emit.text(word, stdin, flags.has("--append"))
  }
}

export const truncate: LocalExtractor = ({ operands, flags }, emit) => {
  const grows = /^[+>%]/.test(flags.get("--size")?.at(-1) ?? "")
  for (const word of operands) emit.file(grows ? "append" : "write", word)
}

/** `-check` and `-modulus` print the key too, unless `-noout` is given. */
export const opensslKey: LocalExtractor = ({ flags }, emit) => {
  const printsKey = flags.has("--text") || !(flags.has("--noout") || flags.has("--pubout"))
  if (printsKey) for (const word of flags.get("--in") ?? []) emit.file("read", word)
}

export const patch: LocalExtractor = ({ operands: [file] }, emit) => {
  if (file) emit.file("edit", file)
}

export const tar: LocalExtractor = ({ argv, operands, flags }, emit) => {
  // In `tar czf out.tgz src` the first operand holds the flags.
  const letters = argv[1] === operands[0] ? (operands[0] ?? "") : ""
  const members = operands.slice(Number(letters !== ""))
  const archive = flags.get("--file")?.[0] ?? (letters.includes("f") ? members.shift() : undefined)
  const folder = flags.get("--directory")?.at(-1)
  const onlyPrints = letters.includes("O") || flags.has("-O") || flags.has("--to-stdout")
  if (letters.includes("x") || flags.has("--extract"))
    return onlyPrints ? undefined : emit.file("append", folder ?? ".")
  if (!/[cru]/.test(letters) && !flags.has("--create")) return
  if (archive && archive !== "-") emit.file("write", archive)
  for (const member of members) {
    const word = folder && !member.startsWith("/") ? `${folder}/${member}` : member
    emit.file("read", word, { recursive: true })
    if (flags.has("--remove-files")) emit.file("delete", word, { recursive: true })
  }
}

export const zip: LocalExtractor = ({ argv, operands: [archive, ...members], flags }, emit) => {
  const excludedFrom = argv.findIndex((word) => word === "-x" || word === "--exclude")
  const excluded = new Set(excludedFrom < 0 ? [] : argv.slice(excludedFrom))
  if (archive) emit.file("edit", archive)
  for (const member of members) {
    if (!excluded.has(member)) emit.file(flags.has("-m") ? "move" : "read", member, { recursive: true })
  }
}

/** `curl -d @file`, `-F name=@file`, and HTTPie's `name@file`. */
export const upload: LocalExtractor = ({ argv }, emit) => {
  for (const word of argv) {
    const file = /^(?:-[dF]|--[\w-]+=)?(?:[\w-]*=?@|[\w-]+=<|file:\/\/)([^;]+)/.exec(word)?.[1]
    if (file && file !== "-") emit.file("read", withHome(file, emit.analysis.surroundings.landmarks.home))
  }
}

/** It asks before it replaces a key, so one is only lost if the answer is piped in. */
export const sshKeygen: LocalExtractor = ({ flags, stdin }, emit) => {
  const makesKey = flags.keys().every((flag) => /^-[tbNCfqmao]$/.test(flag))
  if (makesKey && stdin !== undefined) for (const word of flags.get("-f") ?? []) emit.file("write", word)
}
