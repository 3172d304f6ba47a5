import { readFileSync } from "node:fs"
import { join } from "node:path"
import { listOf, type Pack } from "../src/policy/format.ts"

export const PACKS_FOLDER = join(import.meta.dir, "../packs")

/** The packs whose files fit a glob under packs/, in order of file name. */
export function readPacks(glob = "**/*.yaml"): Pack[] {
  const files = [...new Bun.Glob(glob).scanSync(PACKS_FOLDER)].sort()
  return files.map((file) => Bun.YAML.parse(readFileSync(join(PACKS_FOLDER, file), "utf8")) as Pack)
}

/** Every program that a pack has an entry or a rule for, by all of its names. */
export function programsOf({ programs = {}, rules = [] }: Pack): string[] {
  const entries = Object.entries(programs).flatMap(([name, { names = [] }]) => [name, ...names])
  const matched = rules.flatMap((rule) => listOf(rule.match)).flatMap((match) => listOf(match.program))
  return [...new Set([...entries, ...matched].flatMap((names) => names.split("|")))].sort()
}

/** The text of packs/services/index.json, which tells the gate which pack to read for a program. */
export function serviceIndex(): string {
  const entries = readPacks("services/*.yaml").map((pack) => [pack.name, programsOf(pack).join(" ")])
  return `${JSON.stringify(Object.fromEntries(entries), null, 2)}\n`
}
