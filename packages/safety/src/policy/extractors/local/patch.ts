import type { LocalExtractor } from "../../analysis/look-into.ts"
import type { Emit } from "../../extractor.ts"

const HEADER = /^[ \t]*\*\*\* (Add File|Update File|Delete File|Move to):(.*)/gm

/** The patch format of both hosts. */
export function addPatch(patch: string, emit: Emit): void {
  let updated = ""
  for (const [, kind, rest = ""] of patch.matchAll(HEADER)) {
    const path = rest.trim()
    if (kind === "Move to") {
      emit.file("move", updated)
      emit.file("write", path, { from: updated })
    } else {
      emit.file(kind === "Add File" ? "write" : kind === "Delete File" ? "delete" : "edit", path)
      updated = path
    }
  }
}

export const applyPatch: LocalExtractor = ({ argv, stdin }, emit) => addPatch(argv[1] ?? stdin ?? "", emit)
