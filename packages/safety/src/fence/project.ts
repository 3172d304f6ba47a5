// The folders that make up a project.
import { existsSync } from "node:fs"
import { dirname, join, resolve } from "node:path"
import { homeFolder } from "../platform/locations.ts"
import { checkoutsOf, gitFolderOf, isInside, realDisk } from "../policy/index.ts"
import { real } from "./folders.ts"

/** Often links to another disk, or shared between worktrees. */
const BUILD_FOLDERS = ["node_modules", ".venv", "venv", "target", "build"]

/** The files that make a folder the root of a workspace, by what they must say. */
const WORKSPACE_FILES = Object.entries({
  "package.json": '"workspaces"',
  "pnpm-workspace.yaml": "packages",
  "Cargo.toml": "[workspace]",
  "go.work": "use",
  "pyproject.toml": "[tool.uv.workspace]",
})

/** With no repository to mark it, a package's workspace is found as its tools find it. */
function workspaceAbove(folder: string): string[] {
  const parent = dirname(folder)
  if (existsSync(join(folder, ".git")) || isInside(parent, real(homeFolder()))) return []
  const isRoot = WORKSPACE_FILES.some(([name, text]) => realDisk.read(join(parent, name))?.includes(text))
  return isRoot ? [parent] : workspaceAbove(parent)
}

/** The remotes that are bare repositories on this machine. */
export function localRemotes(root: string): string[] {
  const config = realDisk.read(join(gitFolderOf(root), "config")) ?? ""
  return [...config.matchAll(/^\s*(?:push)?url = (?:file:\/\/)?([./].*)$/gm)]
    .map(([, path = ""]) => resolve(root, path))
    .filter((path) => existsSync(join(path, "objects")))
}

/** The project, its workspace, its git folder wherever that is, and its other worktrees. */
export function projectFolders(root: string): string[] {
  const common = gitFolderOf(root)
  const links = BUILD_FOLDERS.map((name) => join(root, name)).filter((path) => realDisk.kindOf(path) === "link")
  return [root, ...workspaceAbove(root), common, ...checkoutsOf(common), ...links]
}
