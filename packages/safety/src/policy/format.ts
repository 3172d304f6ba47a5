// The format of packs and of users' rules, as written in YAML. docs/rules.md describes it.
import type { Action, Fact, Operation, PathClass, Place, RequestKind, Risk } from "./types.ts"

export type OneOrMore<T> = T | T[]

export const listOf = <T>(value: OneOrMore<T> | undefined): T[] =>
  value === undefined ? [] : Array.isArray(value) ? value : [value]

export interface FileMatch {
  operation?: OneOrMore<Operation>
  class?: OneOrMore<PathClass>
  path?: OneOrMore<string>
  recursive?: boolean
  exists?: boolean
  /** Packs only. It lies in a tool's own dot-folder, and nothing runs it. */
  inert?: boolean
  /** Only in packs: it is a git hook, or in a folder of the user's own programs. */
  runs?: boolean
}

export interface Match {
  tool?: OneOrMore<string>
  program?: OneOrMore<string>
  subcommand?: OneOrMore<string>
  except?: OneOrMore<string>
  flags?: OneOrMore<string>
  without?: OneOrMore<string>
  operands?: OneOrMore<string>
  env?: OneOrMore<string>
  place?: OneOrMore<Place>
  files?: FileMatch
  command_match?: string
  path_outside?: string
  /** Users' rules only. The folders of the projects that the rule is limited to. */
  project?: OneOrMore<string>
  /** Packs only, in place of `program`: an order that an extractor found, such as an SQL statement. */
  request?: OneOrMore<RequestKind>
  /** Packs only. What an extractor must have found out. */
  fact?: Fact
  /** Packs only. What it must not have found out. */
  unless?: Fact
  /** Packs only. As in a rule, for this alternative alone. */
  clearable?: true
}

export interface Rule {
  /** A user's `allow` lifts the built-in rules that its id fits. */
  id?: string
  action: Action
  risk?: Risk
  reason?: string
  instead?: string
  /** In a pack, a list means any of them. */
  match: OneOrMore<Match>
  /** Packs only. Proof that nothing would be lost lifts it; with `own`, only proof that the agent made the files. */
  clearable?: boolean | "own"
  examples?: { match?: string[]; pass?: string[] }
}

/** How a wrapper names what it runs. */
export interface Wraps {
  /** Operands that come before the command, such as a host name or a duration. */
  skip?: number
  /** The command is the value of one of these flags, as shell text. With `skip`, it may follow the operands instead. */
  flag?: OneOrMore<string>
  /** The command's words are joined and given to a shell. */
  shell?: boolean
  /** The command starts after `--`; without one, nothing is run. */
  dashes?: boolean
  /** Words put before the command's own. */
  prefix?: string[]
  /** Flags whose value is the folder that the command runs in. */
  chdir?: OneOrMore<string>
  place?: Place
}

export interface Program {
  /** Other names of the same program. */
  names?: string[]
  /** Spelling to main spelling. */
  aliases?: Record<string, string>
  /** Flags that take a value. */
  values?: string[]
  /** Flags that are known to take none. */
  switches?: string[]
  /** `-destroy` is one flag, the same as `--destroy`. */
  single_dash?: boolean
  /** A long flag may be cut short, if it is listed in this entry. */
  abbreviations?: boolean
  /** Flags end at the first operand, as they do for a shell. */
  leading_flags?: boolean
  /** Subcommands with their other spellings: `uninstall|un|rm`. What is in brackets may be cut short: `unp[ublish]`. */
  commands?: string[]
  /** Flag patterns that make a call a dry run. Under a subcommand or another name, an empty list takes back the program's. */
  harmless?: string[]
  /** Packs only. With this flag it ignores its dry-run flags. */
  acts_with?: string
  /** Packs only. The ways in which it is asked for its help, if not both. */
  help?: ("--help" | "help")[]
  /** Packs only. With this flag it empties or overwrites the folder that follows `skip` operands. */
  scaffolds?: { flag: string; operation: "delete" | "write"; skip?: number }
  /** What it does to the files that its operands name. */
  files?: Operation
  /** What it does to the files that these flags name. */
  file_flags?: Record<string, Operation>
  wraps?: Wraps
  /** Packs only. It does nothing but run the command that it is given, unless this flag pattern fits. */
  only_wraps?: { unless?: string }
  extractor?: string
  /** Additions that hold after a subcommand word, or any of `a|b`. They nest. */
  subcommands?: Record<string, Program>
}

export interface Pack {
  /** What `packs` in rules.yaml switches. */
  name: string
  description: string
  /** It is off until `packs` in rules.yaml switches it on. */
  optional?: boolean
  /** A key is a program's name, or `a|b` for several that are spelled alike. */
  programs?: Record<string, Program>
  rules?: Rule[]
}

/** The names that a condition's rules are found by. A request's holds a slash, which no program's name can. */
export const lookupNamesOf = ({ program, request }: Match): string[] => [
  ...listOf(program).flatMap((names) => names.toLowerCase().split("|")),
  ...listOf(request).map((kind) => `request/${kind}`),
]
