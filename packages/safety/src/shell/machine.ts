import type { Function as FunctionNode } from "unbash"
import type { Budget } from "./limits.ts"
import type { Scope } from "./scope.ts"

export interface Redirection {
  mode: "read" | "write" | "append"
  word: string
  /** It takes the command's standard output. */
  takesOutput: boolean
}

/** A command with its words expanded. It has no words if it only assigns or redirects. */
export interface SimpleCommand {
  argv: readonly string[]
  redirections: readonly Redirection[]
  env: ReadonlyMap<string, string>
  /** A word, which may hold `UNKNOWN`. */
  cwd: string
  stdin: string | undefined
  text: string
}

/** What all the shells of one call share. */
export interface Session {
  budget: Budget
  exported: Set<string>
  functions: Map<string, { node: FunctionNode; source: string }>
  /** Each runs when its shell ends, with the variables as they are by then. */
  traps: { action: string; scope: Scope }[]
  /** Why the analysis is incomplete. */
  problems: string[]
}

/** Where a script runs. The shell knows no programs and no files: it asks this. */
export interface Machine {
  session: Session
  /** Takes note of a command, and returns what it would print. */
  run(command: SimpleCommand): string
  /** The value of a variable that the command line has not set. */
  variable(name: string): string
  isUnset(name: string): boolean
  resolve(word: string, cwd: string): string
  /** Whether `cd` can be trusted to get there. */
  isFolder(path: string): boolean
  /** The shell keeps a path here while it walks a branch that runs only if that file does not exist. */
  absent: string[]
  /** What the command line itself has put in a file. */
  contentOf(path: string): string
  /** The name of a pipe that yields this text. */
  pipeOf(text: string): string
}
