import { existsSync } from "node:fs"
import { discoverFolders } from "./discover.ts"
import { fileWithProblem, findSafeguardsFile, readSafeguardsFile, type SafeguardsFile } from "./file.ts"

export interface Sources {
  folders: string[]
  discover: boolean
}

function readNamed(folder: string): SafeguardsFile {
  const path = findSafeguardsFile(folder)
  if (path) return readSafeguardsFile(path)
  return existsSync(folder)
    ? fileWithProblem(folder, "warning", "this folder has no SAFEGUARDS.md")
    : fileWithProblem(folder, "error", "there is no such folder")
}

export function loadSafeguards({ folders, discover }: Sources, projectRoot: string): SafeguardsFile[] {
  const named = folders.map(readNamed)
  const found = discover ? discoverFolders(projectRoot).flatMap((folder) => findSafeguardsFile(folder) ?? []) : []
  const files = [...named, ...found.map(readSafeguardsFile)]
  return [...new Map(files.map((file) => [file.path, file])).values()]
}
