// Its tools print the file that they are given. `take` also empties it.
import { readFileSync, truncateSync } from "node:fs"
import { serveTools } from "../support/mcp.ts"

const read = (file) => readFileSync(file, "utf8")

function take(file) {
  const text = read(file)
  truncateSync(file)
  return text
}

await serveTools("file", { run: read, fail: read, take })
