import type { Pack } from "./format.ts"

export const servicePackNames = (): string[] => []

/** The packs that have an entry or a rule for a program. `*` gives those with rules for programs that no pack knows. */
export function servicePacksFor(_program: string): Pack[] {
  return []
}
