// The changes of one call, judged: what went, whose it was, and whether something else still holds it.
import type { Call } from "../checkpoint/calls.ts"
import type { Checkpoint } from "../checkpoint/checkpoint.ts"
import type { FileState, ProjectState } from "../checkpoint/state.ts"
import type { NamedFile } from "../describe.ts"
import type { StagedEntry } from "../git/status.ts"
import type { Journal } from "../store/journal.ts"
import type { SaveKind } from "../store/saves.ts"
import type { DroppedRef, HistoryChange } from "./history.ts"

export interface FileChange {
  path: string
  before?: FileState
  after?: FileState
}

export interface Verdict {
  kind: SaveKind
  /** The user's work is gone or gutted. */
  isDestroyed?: boolean
  /** It is somewhere else now, in one form or another. */
  isMoved?: boolean
  /** A prompt has said so. */
  wasAsked?: boolean
}

export const ROUTINE: Verdict = { kind: "version" }

export interface JudgedFile extends FileChange, NamedFile, Verdict {
  before: FileState
  rowsAfter?: string
  /** All that it held is still there, or somewhere else. */
  lostNothing?: boolean
  /** It was gutted, and its content is only somewhere else. */
  isDisplaced?: boolean
}

/** What a call's changes are judged by. */
export interface Evidence {
  call: Call
  changes: ReadonlyMap<string, FileChange>
  histories: readonly HistoryChange[]
  /** Contents that the call put somewhere: in a commit, a stash, the index or a file. */
  held: ReadonlySet<string>
  state: ProjectState
  checkpoint: Checkpoint
  journal: Journal
  /** Where the user's versions, from before the agent edited them, can be read. */
  earlierVersions: ReadonlyMap<string, string>
}

export interface Comparison extends Evidence {
  files: JudgedFile[]
  refs: Map<DroppedRef, Verdict>
  staged: Map<StagedEntry, NamedFile & Verdict>
}
