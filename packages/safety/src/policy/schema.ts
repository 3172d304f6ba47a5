// The rule format as zod schemas, for users' files and for the tests of the packs.
import type { z } from "zod"
import type { Zod } from "../platform/config/live-config.ts"
import { patternSchema } from "../platform/user-pattern.ts"
import type { Match, Pack, Program, Rule } from "./format.ts"
import { FACTS, OPERATIONS, PATH_CLASSES, REQUESTS } from "./types.ts"

const PLACES = ["local", "remote", "throwaway"] as const

/** Also tells the reader of config files that no key here may be dropped. */
const CONDITIONS = { minProperties: 1 }

// Config files turn a lone value into a list before validation; packs are validated as written.
const oneOrMore = <Item extends z.ZodType>(z: Zod, item: Item) => z.union([z.array(item).min(1), item])
const texts = (z: Zod) => oneOrMore(z, z.string().min(1))

/** `more` holds the keys that only packs, or only users, may write. */
function matchSchema(z: Zod, more: z.ZodRawShape, moreOfFiles: z.ZodRawShape = {}): z.ZodType<Match> {
  const files = z.strictObject({
    operation: oneOrMore(z, z.enum(OPERATIONS)).describe("What is done to the file."),
    class: oneOrMore(z, z.enum(PATH_CLASSES)).describe("The kind of place that it is in."),
    path: texts(z).describe(
      "Globs, relative to the project unless they start with / or ~. A bare name is found anywhere.",
    ),
    recursive: z.boolean().describe("Whether a folder goes with all that it holds."),
    exists: z.boolean().describe("Whether the file is there before the call."),
    ...moreOfFiles,
  })
  return z
    .strictObject({
      tool: texts(z).describe("Tool names, such as bash, write or github_delete_*."),
      program: texts(z).describe("Program names, with no folder."),
      subcommand: texts(z).describe(
        "What the operands start with: a|b is either, * any text, ** any words, $ the end.",
      ),
      except: texts(z).describe("Subcommands that the rule leaves alone."),
      flags: texts(z).describe("Flags that must all be there, such as --force|-f or --replicas=0."),
      without: texts(z).describe("Flags that must not be there."),
      operands: texts(z).describe("Patterns, one of which must fit an operand after the subcommand."),
      env: texts(z).describe("Variables that the command line must set, such as RAILS_ENV=prod*."),
      place: oneOrMore(z, z.enum(PLACES)).describe("Where the program runs."),
      files: files.partial().meta(CONDITIONS).describe("A file that the call touches."),
      command_match: patternSchema(z).describe("A regular expression (RE2) to find in the command."),
      path_outside: z.string().min(1).describe("The call touches a file outside this folder, such as PROJECT_ROOT."),
      ...more,
    })
    .partial()
    .refine((match) => Object.keys(match).length > 0, "needs at least one condition, such as program or tool")
    .meta(CONDITIONS)
}

function ruleShape(z: Zod) {
  const examples = z.strictObject({
    match: z.array(z.string()).describe("Commands that the rule must match."),
    pass: z.array(z.string()).describe("Commands that it must not match."),
  })
  return {
    id: z.string().min(1).optional().describe("Shown in prompts. An allow lifts the built-in rules that its id names."),
    action: z.enum(["allow", "ask", "deny"]).describe("What happens to a call that matches."),
    risk: z.enum(["safe", "caution", "warning", "danger"]).optional().describe("Its risk level, for safe mode."),
    reason: z.string().optional().describe("Why, for the user and the model. {target} stands for what was matched."),
    instead: z.string().optional().describe("A safe alternative, for the model."),
    examples: examples.partial().optional().describe("Checked when the file loads."),
  }
}

export function ruleSchema(z: Zod): z.ZodType<Rule> {
  const folder = z.string().regex(/^(?:~|\$\{?HOME\}?|[A-Za-z]:)?[\\/]/, "a project's folder starts with / or ~/")
  const project = oneOrMore(z, folder).describe("The folders of the projects that the rule is limited to.")
  return z.strictObject({
    ...ruleShape(z),
    match: matchSchema(z, { project }).describe("Conditions that must all hold."),
  })
}

function programShape(z: Zod) {
  const flags = z.array(z.string().regex(/^-/, "a flag starts with -"))
  const wraps = z.strictObject({
    skip: z.number().int().min(0).describe("How many operands come before the command."),
    flag: texts(z).describe("Flags whose value is the command, as shell text."),
    shell: z.boolean().describe("The command's words are joined and given to a shell."),
    dashes: z.boolean().describe("The command starts after --."),
    prefix: z.array(z.string()).describe("Words put before the command's own."),
    chdir: texts(z).describe("Flags whose value is the folder that the command runs in."),
    place: z.enum(PLACES).describe("Where the command runs."),
  })
  return {
    names: z.array(z.string()).describe("Other names of the program."),
    aliases: z.record(z.string(), z.string()).describe("Each spelling of a flag, with its main spelling."),
    values: flags.describe("Flags that take a value."),
    switches: flags.describe("Flags that take none."),
    single_dash: z.boolean().describe("-name is one flag, the same as --name."),
    abbreviations: z.boolean().describe("Long flags may be cut short."),
    leading_flags: z.boolean().describe("Flags end at the first operand."),
    commands: z
      .array(z.string().min(1))
      .describe("Subcommands with their other spellings, such as uninstall|rm. dep[loy] may be cut short to dep."),
    harmless: flags.describe("Flags that make a call a dry run. Under a subcommand, [] takes back the program's."),
    files: z.enum(OPERATIONS).describe("What it does to the files that its operands name."),
    file_flags: z.record(z.string(), z.enum(OPERATIONS)).describe("What it does to the files that these flags name."),
    wraps: wraps.partial().describe("It runs another command, which is judged too."),
  }
}

export function programSchema(z: Zod): z.ZodType<Program> {
  const shape = programShape(z)
  const subcommands = z
    .record(z.string(), z.strictObject(shape).partial())
    .describe("Additions that hold after a subcommand.")
  return z.strictObject({ ...shape, subcommands }).partial()
}

export function packSchema(z: Zod): z.ZodType<Pack> {
  const subcommands = z.lazy(() => z.record(z.string(), program))
  const program: z.ZodType<Program> = z
    .strictObject({
      ...programShape(z),
      extractor: z.string(),
      acts_with: z.string(),
      help: z.array(z.enum(["--help", "help"])),
      scaffolds: z.strictObject({
        flag: z.string(),
        operation: z.enum(["delete", "write"]),
        skip: z.number().optional(),
      }),
      only_wraps: z.strictObject({ unless: z.string().optional() }),
      subcommands,
    })
    .partial()
  const ofPacks = {
    clearable: z.literal(true),
    request: oneOrMore(z, z.enum(REQUESTS)),
    fact: z.enum(FACTS),
    unless: z.enum(FACTS),
  }
  const rule = z.strictObject({
    ...ruleShape(z),
    match: oneOrMore(z, matchSchema(z, ofPacks, { inert: z.boolean(), runs: z.boolean() })),
    clearable: z.literal([true, "own"]).optional(),
  })
  return z.strictObject({
    name: z.string(),
    description: z.string(),
    optional: z.boolean().optional(),
    programs: z.record(z.string(), program).optional(),
    rules: z.array(rule).optional(),
  })
}
