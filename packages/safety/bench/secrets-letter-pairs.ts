// Usage: bun packages/safety/bench/secrets-letter-pairs.ts FOLDER...
// Prints the table in src/secrets/randomness.ts, from the words in the folders' source code and manuals.

import { globSync, readFileSync, statSync } from "node:fs"
import { join } from "node:path"

const EDGE = 26
/** A rarer word may be a piece of encoded data. */
const FEWEST_FILES = 8

const filesByWord = new Map<string, number>()
for (const folder of process.argv.slice(2)) {
  const paths = globSync("**/*.{ts,py,go,md}", { cwd: folder }).map((path) => join(folder, path))
  for (const path of paths.filter((path) => statSync(path).isFile())) {
    const text = readFileSync(path, "utf8").replace(/\S{40,}/g, "")
    const words = new Set(text.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g)?.map((word) => word.toLowerCase()))
    for (const word of words) filesByWord.set(word, (filesByWord.get(word) ?? 0) + 1)
  }
}

const counts = Array.from({ length: EDGE + 1 }, () => new Array<number>(EDGE + 1).fill(1))
for (const [word, files] of filesByWord) {
  if (files < FEWEST_FILES) continue
  let row = counts[EDGE] ?? []
  for (const next of [...Array.from(word, (letter) => letter.charCodeAt(0) - 97), EDGE]) {
    row[next] = (row[next] ?? 0) + Math.sqrt(files)
    row = counts[next] ?? []
  }
}
const rows = counts.map((row) => {
  const total = row.reduce((sum, count) => sum + count)
  return row.map((count) => Math.min(12, Math.round(Math.log2(total / count))).toString(16)).join("")
})
console.log(rows.join(" ").replace(/((?:\w+ ){3}\w+) /g, "$1\n"))
