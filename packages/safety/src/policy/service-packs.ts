// Service packs are large and most sessions use few of them, so each is read when one of its programs is first seen.
import programsByPack from "../../packs/services/index.json"
import type { Pack } from "./format.ts"

const spacedPrograms = Object.entries(programsByPack).map(([name, programs]) => [name, ` ${programs} `] as const)

export const servicePackNames = (): string[] => Object.keys(programsByPack)

export const servicePack = (name: string): Pack => require(`../../packs/services/${name}.yaml`)

/** The packs that have an entry or a rule for a program. `*` gives those with rules for programs that no pack knows. */
export function servicePacksFor(program: string): Pack[] {
  const word = ` ${program} `
  return spacedPrograms.filter(([, programs]) => programs.includes(word)).map(([name]) => servicePack(name))
}
