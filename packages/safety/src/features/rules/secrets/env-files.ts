import { readdirSync } from "node:fs"
import { readdir } from "node:fs/promises"
import { basename, join } from "node:path"
import { ABSENT, fileStamp } from "../../../core/config/live-config.ts"
import { type Assignment, assignmentsIn } from "./dotenv.ts"
import { readSmallFile, resolveTyped } from "./small-file.ts"
import { positionsOf } from "./span.ts"

const ENV_FILE = /^\.env(?:rc)?(?:[._-]|$)|\.env$|^\.dev\.vars|^\.flaskenv$/
const TEMPLATE_FILE = /example|sample|template|\.(?:dist|tpl|schema|[cm]?[jt]s)$/
const FOREIGN_FOLDER =
  /^(?:node_modules|vendor|target|dist|build|coverage|venv|site-packages|__pycache__|Pods|Library|\.(?:git|hg|venv|tox|cache|next|nuxt|gradle|terraform|npm|cargo|local))$/

const MAX_FILE_BYTES = 1_000_000
const MAX_FOLDERS = 10_000
const FOLDERS_AT_ONCE = 32
const MAX_MENTIONS = 200

const isEnvFile = (name: string) => ENV_FILE.test(name) && !TEMPLATE_FILE.test(name)

function mentionsIn(text: string): Set<string> {
  const paths = new Set<string>()
  for (const at of positionsOf(".env", text)) {
    if (text.endsWith("process", at) || text.endsWith("import.meta", at) || text.startsWith("iron", at + 4)) continue
    const before = text.slice(Math.max(0, at - 300), at).split(/[\s"'`<>=(,;|]/)
    const path = `${before.at(-1)}${/^[\w.-]*/.exec(text.slice(at, at + 40))?.[0]}`
    if (isEnvFile(basename(path)) && paths.add(path).size >= MAX_MENTIONS) break
  }
  return paths
}

/** The `.env` files that have been met, each read again when it changes. */
export class EnvFiles {
  private readonly files = new Map<string, string>()
  private readonly folders: Map<string, string>

  /** A new file directly in one of `folders` is seen at once; others when they are mentioned or searched for. */
  constructor(
    folders: string[],
    private readonly onAssignment: (assignment: Assignment) => void,
  ) {
    this.folders = new Map(folders.map((folder) => [folder, ABSENT]))
  }

  get count(): number {
    return this.files.size
  }

  /** Costs one `stat` for each file and folder when nothing has changed. */
  refresh() {
    for (const [folder, known] of this.folders) {
      const stamp = fileStamp(folder)
      if (stamp === known) continue
      this.folders.set(folder, stamp)
      for (const name of this.namesIn(folder)) if (isEnvFile(name)) this.read(join(folder, name))
    }
    for (const path of this.files.keys()) this.read(path)
  }

  /** Reads the files that `text` names, as in a command or in the output of `grep -r`. */
  readMentioned(text: string, folders: string[]) {
    for (const path of mentionsIn(text)) for (const folder of folders) this.read(resolveTyped(folder, path))
  }

  /** Nearest folders first, without blocking, and through no symlinked folder. */
  async search(root: string) {
    const queue = [root]
    const visit = async (folder: string) => {
      for (const entry of await readdir(folder, { withFileTypes: true }).catch(() => [])) {
        if (!entry.isDirectory()) isEnvFile(entry.name) && this.read(join(folder, entry.name))
        else if (queue.length < MAX_FOLDERS && !FOREIGN_FOLDER.test(entry.name)) queue.push(join(folder, entry.name))
      }
    }
    for (let visited = 0; visited < queue.length; ) {
      const batch = queue.slice(visited, visited + FOLDERS_AT_ONCE)
      visited += batch.length
      await Promise.all(batch.map(visit))
    }
  }

  private namesIn(folder: string): string[] {
    try {
      return readdirSync(folder).sort()
    } catch {
      return []
    }
  }

  private read(path: string) {
    const stamp = fileStamp(path)
    if (stamp === (this.files.get(path) ?? ABSENT)) return
    this.files.set(path, stamp)
    for (const assignment of assignmentsIn(readSmallFile(path, MAX_FILE_BYTES) ?? "")) this.onAssignment(assignment)
  }
}
