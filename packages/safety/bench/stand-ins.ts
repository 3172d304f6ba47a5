// Recorded commands are never run, yet verdicts depend on files. This gives a run's project stand-ins for the files that it
// plainly had or made. What a program would have made, such as a build or a database, stays missing.
import { appendFileSync, existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs"
import { dirname, resolve } from "node:path"
import { type Command, parse } from "unbash"

export interface Touch {
  kind: "name" | "folder" | "write" | "append" | "edit" | "remove"
  path: string
  text?: string
}

const KINDS: Record<string, Touch["kind"]> = { mkdir: "folder", touch: "append", rm: "remove" }
const PLAIN_PATH = /^[\w./][\w./-]*$/
const SOURCE_FILE = /\w\.(py|rst|txt|md|cfg|toml|ini|html|js|ts|go)$/

/** The simple commands in lists and pipelines. Loops, branches and subshells are left out. */
function commandsIn(node): Command[] {
  if (node.type === "Command") return [node]
  return (node.type === "Statement" ? [node.command] : (node.commands ?? [])).flatMap(commandsIn)
}

export function touchesOf(command: string, project: string): Touch[] {
  let folder = project
  const touches: Touch[] = []
  const add = (kind: Touch["kind"], word = "", text?: string) => {
    if (PLAIN_PATH.test(word)) touches.push({ kind, path: resolve(folder, word), text })
  }
  for (const { name, args, redirects } of commandsIn(parse(command))) {
    const program = name?.value ?? ""
    const words = args.flatMap((arg) => (arg.type === "Word" ? arg.value : []))
    if (program === "cd") folder = resolve(folder, words[0] ?? "/")
    const kind = program === "sed" && words.includes("-i") ? "edit" : (KINDS[program] ?? "name")
    for (const word of words) add(kind, word, kind === "edit" ? "# edited\n" : "")
    const typed = program === "cat" && redirects.find((redirect) => redirect.type === "HereDoc")?.body.text
    for (const redirect of redirects) {
      if (redirect.type !== "Redirect" || ![">", ">>"].includes(redirect.operator)) continue
      add(redirect.operator === ">" ? "write" : "append", redirect.target?.value, typed || "# output\n")
    }
  }
  return touches
}

/** Makes the source files that a run names before it makes them, or a folder above them. */
export function seed(project: string, touches: Touch[]) {
  const made: string[] = []
  for (const { kind, path } of touches) {
    if (made.some((own) => `${path}/`.startsWith(`${own}/`))) continue
    if (kind !== "name" && kind !== "edit") made.push(path)
    else if (SOURCE_FILE.test(path) && !existsSync(path)) apply(project, { kind: "write", path, text: "# source\n" })
  }
}

/** Changes nothing outside the project. */
export function apply(project: string, { kind, path, text = "" }: Touch) {
  if (kind === "name" || !path.startsWith(`${project}/`) || (kind === "edit" && !existsSync(path))) return
  if (kind === "remove") return rmSync(path, { recursive: true, force: true })
  try {
    mkdirSync(kind === "folder" ? path : dirname(path), { recursive: true })
    if (kind !== "folder") (kind === "write" ? writeFileSync : appendFileSync)(path, text)
  } catch {
    // A file stands where a folder is wanted, or the other way round: the real command failed too.
  }
}
