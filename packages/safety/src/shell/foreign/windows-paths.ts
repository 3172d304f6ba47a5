import { expandTilde, expandWildcards, mapLiterals, type Text, type Value, wordsOf } from "./values.ts"

/** On Windows `*` also matches names that start with a dot, such as `.git`. */
function withDotNames(path: Text): Text[] {
  const last = path.at(-1)
  if (typeof last !== "string" || !/(^|\/)\*$/.test(last)) return [path]
  return [path, [...path.slice(0, -1), last.slice(0, -1), { bash: ".[!.]*" }]]
}

/** Windows paths as bash words. There, programs expand wildcards themselves, whatever the quoting. */
export function pathWords(paths: Value, wildcards = true): string {
  const slashed = expandTilde(mapLiterals(paths, (text) => text.replaceAll("\\", "/").replace(/^\/\/\?\//, "")))
  if (!wildcards) return wordsOf(slashed)
  return wordsOf(expandWildcards(mapLiterals(slashed, (text) => text.replace(/\*\.\*$/, "*")).flatMap(withDotNames)))
}

/** `C:\Tools\Git.EXE` is `git`. A script that is run by a relative path keeps it. */
export function programWord(program: Value): string {
  const name = mapLiterals(program, (text) => text.toLowerCase().replace(/\.(exe|com|cmd)$/, ""))
  // The empty quotes keep a name such as `do` from being one of bash's keywords.
  return `''${pathWords(name, false)}`
}
