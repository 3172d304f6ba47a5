// A call, as checkpoints follow it.
import type { Invocation } from "../../policy/index.ts"
import type { OpenCall } from "./checkpoint.ts"

export class Call implements OpenCall {
  readonly sessionID: string
  readonly rootSessionID: string
  readonly command: string
  invocations: readonly Invocation[] = []
  /** The whole command, and the scripts that it runs. */
  texts: readonly string[] = []
  /** It may change any file, whatever it names. A file tool may not. */
  isUnbounded = true
  /** Files and folders that it names, and may change. */
  named = new Set<string>()
  /** Those of them that it deletes or replaces. */
  readonly replaced = new Set<string>()
  /** Those that it may write into, so that a link to them would not do. */
  written = new Set<string>()
  /** Those that it edits, where losing a little text is the point. */
  readonly edited = new Set<string>()
  /** Those that it moves, and where to. */
  readonly moved = new Set<string>()
  readonly destinations: string[] = []
  /** Those of which no copy may stay. */
  readonly shredded = new Set<string>()
  /** Those in the temp folder, which are saved without a word. */
  readonly temporary = new Set<string>()
  /** What the user has said yes to: paths, and stamps as in `Finding.losses`. */
  approved = new Set<string>()
  /** The roots of repositories in which it discards something. */
  readonly repositories: string[] = []
  popsStash = false
  /** It writes to a path that is only known when it runs. */
  writesAnywhere = false

  startedAt = Date.now()
  endedAt?: number
  /** The host is asking the user about it, so it has yet to start. */
  isWaiting = false
  /** It stands for what a call left running. */
  isBackground = false
  /** It stands for whatever happened while no call ran. */
  isBetweenCalls = false
  /** It stands for a call whose end no process saw. */
  isCutShort = false
  /** What it made may then hold that work. */
  tookUsersWork = false
  /** For the model. */
  readonly notes: string[] = []

  constructor({ sessionID, rootSessionID, command }: OpenCall) {
    this.sessionID = sessionID
    this.rootSessionID = rootSessionID
    this.command = command
  }
}

/** Stands for changes that come after a call has ended. */
export const aftermathOf = (call: OpenCall, more?: Partial<Call>) =>
  Object.assign(new Call(call), { isBackground: true }, more)
