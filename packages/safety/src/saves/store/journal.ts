// What each call of a session changed, as comparisons showed it. Whose work something is follows from this.
import { appendFileSync } from "node:fs"
import { digest, PRIVATE_FILE } from "../../platform/locations.ts"
import { groupsOf, Pacer, readJsonLines, statsOf } from "../disk.ts"
import { absoluteIn, ancestry, relativeTo } from "../paths.ts"
import { foldersIn, foldersOfProject, openProjectFolder } from "./projects.ts"

export interface LoggedChange {
  /** Relative to the project, if it is inside. */
  path: string
  /** Versions. One is missing if the file was created or deleted. */
  from?: string
  to?: string
  /** The last version that was the user's. Without one, all that git does not have of it is the agent's. */
  usersVersion?: string
}

export interface JournalEntry {
  time: string
  sessionID: string
  files?: LoggedChange[]
  /** Folders that the agent made. */
  folders?: string[]
  /** `isAgents` is false if it may hold the user's work. Stashes have no subject. */
  commits?: { id: string; subject?: string; isAgents: boolean }[]
  /** Versions of the user's work that were moved or lost. They stay the user's wherever they turn up. */
  displaced?: string[]
  destroyed?: { save: string; command: string; summary: string }
}

const BATCH = 1000

export const journalNameOf = (rootSessionID: string) => `journal-${digest(rootSessionID).slice(0, 16)}.jsonl`

/** Of one session and its subagents. What it cannot show to be the agent's is the user's. */
export class Journal {
  readonly #files = new Map<string, LoggedChange>()
  readonly #created = new Set<string>()
  readonly #folders = new Set<string>()
  /** Commits and versions. */
  readonly #agents = new Set<string>()
  readonly #replaced = new Set<string>()
  readonly #displaced = new Set<string>()

  constructor(
    readonly root: string,
    readonly rootSessionID = "",
  ) {}

  async load(): Promise<this> {
    for (const folder of await foldersOfProject(this.root)) {
      const entries = await readJsonLines<JournalEntry>(`${folder}/${journalNameOf(this.rootSessionID)}`)
      await new Pacer().each(entries, (entry) => this.#learn(entry))
    }
    return this
  }

  #learn({ files = [], folders = [], commits = [], displaced = [] }: JournalEntry): void {
    for (const change of files) {
      if (!change.from) this.#created.add(change.path)
      if (change.from) this.#replaced.add(`${change.from} ${change.path}`)
      this.#files.set(change.path, change)
      if (change.to && !change.usersVersion) this.#agents.add(change.to)
    }
    for (const folder of folders) this.#folders.add(folder)
    for (const { id, isAgents } of commits) if (isAgents) this.#agents.add(id)
    for (const id of displaced) this.#displaced.add(id)
  }

  async add({ files = [], ...rest }: Omit<JournalEntry, "time">): Promise<void> {
    const time = new Date().toISOString()
    const entries: JournalEntry[] = [{ time, ...rest, files: files.slice(0, BATCH) }]
    for (let start = BATCH; start < files.length; start += BATCH)
      entries.push({ time, sessionID: rest.sessionID, files: files.slice(start, start + BATCH) })
    const pacer = new Pacer()
    await pacer.each(entries, (entry) => this.#learn(entry))
    const file = `${openProjectFolder(this.root)}/${journalNameOf(this.rootSessionID)}`
    await pacer.each(entries, (entry) => appendFileSync(file, `\n${JSON.stringify(entry)}`, PRIVATE_FILE))
  }

  /** The version of the user's that this one descends from by the agent's changes alone, or else this one itself. */
  usersVersionOf(path: string, id: string): string | undefined {
    const change = this.#files.get(relativeTo(this.root, path))
    return change?.to === id && !this.#displaced.has(id) ? change.usersVersion : id
  }

  isAgentsFile = (path: string, id: string) => this.usersVersionOf(path, id) === undefined
  /** Not only all its changes are the agent's, but the file itself. */
  isMadeByAgent = (path: string, version: () => string | undefined) =>
    this.#created.has(relativeTo(this.root, path)) && this.isAgentsFile(path, version() ?? "")
  lastCreated = (most: number) => [...this.#created].slice(-most).map((path) => absoluteIn(this.root, path))
  /** The outermost folder that the agent made, of the path and those above it. */
  agentsFolderOf = (path: string) =>
    [...ancestry(path)].findLast((folder) => this.#folders.has(relativeTo(this.root, folder)))
  /** For a commit, a stash or a staged content. */
  isAgents = (id: string) => this.#agents.has(id)
  wasReplaced = (path: string, id: string) => this.#replaced.has(`${id} ${relativeTo(this.root, path)}`)
  isDisplaced = (id: string) => this.#displaced.has(id)
}

/** The changes that any session's calls made to the project's files from `time` on, in order, by path. */
export async function changesSince(root: string, time: string): Promise<Map<string, LoggedChange[]>> {
  const files = (
    await Promise.all((await foldersOfProject(root)).map((folder) => foldersIn(folder, "journal-")))
  ).flat()
  const recent = files.filter((file) => (statsOf(file)?.mtimeMs ?? 0) > Date.parse(time) - 2000)
  const entries = (await Promise.all(recent.map(readJsonLines<JournalEntry>)))
    .flat()
    .filter((entry) => entry.time >= time)
  const changes = entries.sort((a, b) => a.time.localeCompare(b.time)).flatMap(({ files = [] }) => files)
  return groupsOf(changes, ({ path }) => path)
}
