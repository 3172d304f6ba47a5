// A command line's own commands, and which of them can set its exit code. Invocations do not say that.
import { forEachChild, parse, type SyntaxNode } from "unbash"

export interface OutlinedCommand {
  /** Not expanded. `[[ … ]]` is `["[["]`. */
  words: string[]
  /** The words from the program that really runs: past `sudo -u app`, `timeout 9`, `xargs` and the like. */
  unwrapped: string[]
  /** Its standard output goes to a file. */
  writesFile: boolean
  /** It reads the output of the command before it. */
  readsPipe: boolean
  /** If the whole line failed, this may be the command that did. */
  setsExit: boolean
}

type Command = Extract<SyntaxNode, { type: "Command" }>

function writesFile({ redirects }: Command): boolean {
  return redirects.some((redirect) => {
    if (redirect.type !== "Redirect" || redirect.descriptor) return false
    return [">", ">>", ">|"].includes(redirect.operator) && !redirect.target?.value.startsWith("/dev/")
  })
}

function wordsOf({ name, args }: Command): string[] {
  return [name, ...args].flatMap((word) => (word?.type === "Word" ? [word.value] : []))
}

const WRAPPERS = new Set(["sudo", "env", "time", "timeout", "nice", "xargs"])
/** An option, an assignment, a number or a placeholder. */
const WRAPPER_ARGUMENT = /^[-\d{]|=/

function unwrap(words: string[]): string[] {
  const isSkipped = (word: string, at: number) =>
    WRAPPERS.has(word) || WRAPPER_ARGUMENT.test(word) || words[at - 1] === "-u"
  const start = words.findIndex((word, at) => !isSkipped(word, at))
  return start < 0 ? [] : words.slice(start)
}

function visit(node: SyntaxNode, setsExit: boolean, found: OutlinedCommand[], readsPipe = false): void {
  switch (node.type) {
    case "Word":
    case "HereDoc":
      return
    case "Command": {
      const words = wordsOf(node)
      found.push({ words, unwrapped: unwrap(words), writesFile: writesFile(node), readsPipe, setsExit })
      return
    }
    case "TestCommand":
      found.push({ words: ["[["], unwrapped: ["[["], writesFile: false, readsPipe, setsExit })
      return
    case "Script":
    case "CompoundList":
    case "Pipeline":
    case "AndOr": {
      // Any command of a closing `&&` chain can end it; elsewhere only the last one counts.
      const first = node.type === "AndOr" ? node.operators.lastIndexOf("||") + 1 : node.commands.length - 1
      for (const [index, child] of node.commands.entries()) {
        visit(child, setsExit && index >= first, found, readsPipe || (node.type === "Pipeline" && index > 0))
      }
      return
    }
    default:
      forEachChild(node, (child) => visit(child, setsExit, found, readsPipe))
  }
}

/** In source order, without the commands inside substitutions. */
export function outline(commandLine: string): OutlinedCommand[] {
  const found: OutlinedCommand[] = []
  visit(parse(commandLine), true, found)
  return found
}
