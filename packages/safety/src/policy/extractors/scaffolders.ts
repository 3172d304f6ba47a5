import type { LocalExtractor } from "../analysis/look-into.ts"
import { Arguments } from "../matching/arguments.ts"
import { flagTest } from "../matching/patterns.ts"
import { followLinks } from "../paths/disk.ts"
import { within } from "../paths/spelling.ts"

/** `npm create vite@latest app -- --overwrite` runs `create-vite app --overwrite`. */
export const createPackage: LocalExtractor = ({ argv, operands: [, name] }, emit) => {
  if (!name || !/^[\w-]+(?:@[^/]*)?$/.test(name)) return
  emit.argv([`create-${name}`, ...argv.slice(argv.indexOf(name, 2) + 1).filter((word) => word !== "--")])
}

/** Reports the folder that a program's `scaffolds` entry says it would empty or overwrite. */
export const scaffold: LocalExtractor = ({ program, argv, flags }, emit) => {
  const { catalogue, surroundings, changes } = emit.analysis
  const { grammar, operands, subcommandEnd } = new Arguments(argv, catalogue.entryOf(program).grammar)
  if (!grammar.scaffolds || !flagTest(grammar.scaffolds.flag, grammar.canonicalFlag)(flags)) return
  const { operation, skip = 0 } = grammar.scaffolds
  // `name=value` answers one of a template's questions.
  const folders = operands.slice(subcommandEnd + skip).filter((word) => !word.includes("="))
  const named = flags.get("--output") ?? flags.get("--name") ?? folders
  // With no folder named, uv takes .venv, and the others take the working folder or ask for one.
  for (const word of named.length ? named : [program === "uv" ? ".venv" : "."]) {
    const folder = followLinks(emit.resolve(word), surroundings.disk)
    if (emit.disk && !changes.isFolder(folder)) continue
    // Starting afresh in the project's own folder is a thing that people do mean, so it asks and is not denied.
    const isProject = within(folder, surroundings.projectRoot) === ""
    emit.file(operation, isProject ? `${word}/?*` : `${word}/`, { recursive: true })
  }
}
