import type { Position } from "../shell/machine.ts"
import type { Location } from "../shell/source.ts"

export type Action = "allow" | "ask" | "deny"
export type Risk = "safe" | "caution" | "warning" | "danger"

/** `remote` is another machine or a running container; `throwaway` is a container made for this one command. */
export type Place = "local" | "remote" | "throwaway"

export const OPERATIONS = ["read", "create", "append", "edit", "write", "move", "delete", "chmod"] as const
/**
 * `read` shows or copies the content, `create` leaves an existing file alone, `edit` changes it in place,
 * `write` replaces the content, `move` is the source of a rename, and `chmod` covers owners too.
 */
export type Operation = (typeof OPERATIONS)[number]

export const PATH_CLASSES = [
  "root",
  "system",
  "device",
  "home",
  "dotfile",
  "project-root",
  "project",
  "git",
  "temp",
  "cache",
  "secret",
  "guard",
  "outside",
  "remote",
  "unknown",
] as const
/** Each is described in docs/rules.md. */
export type PathClass = (typeof PATH_CLASSES)[number]

export interface FileEffect {
  operation: Operation
  /** Absolute, with symlinks followed as the operation would. With `glob`, the folder that the pattern starts in. */
  path: string | undefined
  /** A pattern relative to `path` that covers at least what would be touched. `find` becomes `**` and its name test. */
  glob?: string
  class: PathClass
  /** Folders go with all that they hold. */
  recursive: boolean
  /** Whether `path` was there before the call. Assumed when it cannot be looked at. */
  exists: boolean
  /** It is on another machine or in a container, whatever its class. */
  isRemote?: boolean
  /** The word that named it. */
  word: string
  /** For the destination of a move or copy: the word that named the source. */
  from?: string
  /** For a file that is named as secrets files are: the text that the call itself spells out for it. */
  text?: string
}

export const FACTS = [
  "names-files", // `git checkout` is given files, not just a branch
  "ordinary-verb", // the first verb destroys nothing, as in `functions deploy delete-account`
  "test-database", // the database is the one that a framework keeps for tests, or a scratch file
  "unfiltered", // it selects every record, container or process
  "wildcard", // it selects by a pattern or a search
  "cascade", // what depends on the target goes with it
] as const
/** What only code can work out about an invocation. Packs match on these, and nothing typed can stand for one. */
export type Fact = (typeof FACTS)[number]

export const REQUESTS = [
  "sql",
  "redis",
  "mongodb",
  "orm",
  "sdk",
  "http-request",
  "http-action",
  "line",
  "transfer",
  "downloaded-script",
  "shown-token",
] as const
/** A kind of order found in a program's arguments or input, such as an SQL statement. */
export type RequestKind = (typeof REQUESTS)[number]

/** One program that would run, or one call of another tool. Words may hold `UNKNOWN`, and globs are not expanded. */
export interface Invocation {
  /** `bash` for all that comes from a command line. */
  tool: string
  /** Lower case, with no folder or `.exe`, by its main name. Empty for a bare redirection and for other tools. */
  program: string
  /** The program as typed, then its arguments. */
  argv: readonly string[]
  /** The words that are not flags or their values, subcommands included. */
  operands: readonly string[]
  /** Indexes of operands that follow an undeclared flag, and so may really be its value. */
  doubtful: readonly number[]
  /** How many operands came before `--`, if there was one. */
  dashesAt?: number
  /** By their main spelling, each with the values it was given. `--no-x` removes an earlier `--x`. */
  flags: ReadonlyMap<string, readonly string[]>
  /** What the command line has assigned so far, exported or not. */
  env: ReadonlyMap<string, string>
  /** The names that it exports, anywhere on the line. */
  exported?: ReadonlySet<string>
  /** Missing when it is not known. */
  cwd: string | undefined
  place: Place
  /** The text on standard input, when the command line tells. */
  stdin: string | undefined
  /** Its source text, or that of the command it was found in. */
  text: string
  /** Redirections included. */
  effects: FileEffect[]
  /** What git does to the paths that it is given, or SQL to its database file. Of file rules, only users' see these. */
  pathspecs?: FileEffect[]
  facts?: ReadonlySet<Fact>
  /** It is not a program but an order to its `parent`. `program` is its `RequestKind`, and all words are operands. */
  isRequest?: boolean
  /** The wrapper or client that it was found in. */
  parent: Invocation | undefined
  /** What it runs is listed after it, as invocations of their own. */
  wraps: boolean
  /** It does nothing but run those invocations. */
  onlyWraps: boolean
  position: Position
  /** Where it stands, if that is in a script file. Such an invocation is listed only if a rule matched it. */
  script?: Location
  /** `--help` or a dry run: built-in rules about the program pass it, and only its redirections have effects. */
  harmless: boolean
}

/** A reason to ask about a call or to deny it. Rules, modes and every other check report these. */
export interface Finding {
  rule: string
  action: Action
  /** The part of the call that it is about: one invocation, or an operation and its file. */
  subject: string
  reason: string
  /** A safe alternative. */
  instead?: string
  /** What it would act on, where the subject's wording may differ from call to call. "Allow always" is tied to it. */
  target?: string
  /** One stamp for each piece of the user's work that would go. "Allow always" covers no other work. */
  losses?: readonly string[]
}

/** A finding that comes from a pack's rule or a user's. */
export interface RuleMatch extends Finding {
  risk: Risk
  origin: "built-in" | "user" | "project"
  /** Proof that nothing would be lost for good clears it. Only ever set on a built-in `ask` about this machine. */
  clearable: boolean
  invocation: Invocation
  /** The effects that the rule matched. Empty for a rule that is not about files. */
  effects: readonly FileEffect[]
}

/** All that reading a call has found. */
export interface AnalysedCall {
  /** The strictest action among the findings, before anything is cleared. */
  action: Action
  /** In the order they would run; a wrapper comes before what it runs. */
  invocations: readonly Invocation[]
  /** Every rule that matched. One that the user lifted has the action `allow` and keeps its risk. */
  findings: readonly RuleMatch[]
  /** False after a syntax error or a limit, which also gives a finding that asks. */
  complete: boolean
  /** It is not complete, but has passed no limit. */
  onlySyntaxErrors?: boolean
  /** The text of each script file that was looked for, by its path. */
  scripts?: ReadonlyMap<string, string | undefined>
}
