import { DEFAULT_ASK_SETTINGS } from "../../core/approvals.ts"
import type { ConfigSpec, Zod } from "../../core/config/live-config.ts"
import type { Program, Rule } from "../../policy/format.ts"
import { type LossSettings, lossSettings } from "./loss/settings.ts"
import { type SecretSettings, secretSettings } from "./secrets/settings.ts"

/** All that a project's `.sffmc/rules.yaml` may say: each key can only tighten. */
export interface ProjectSettings extends Pick<SecretSettings, "output_patterns"> {
  version: number
  rules: Rule[]
  denylist: string[]
}

export interface RulesSettings extends ProjectSettings, LossSettings, SecretSettings {
  programs: Record<string, Program>
  packs: Record<string, boolean>
  trust_auto_approve: boolean
  ask_timeout_seconds: number
}

// Both are needed only when a file exists.
const schemas = (): typeof import("../../policy/schema.ts") => require("../../policy/schema.ts")
const reviews = (): typeof import("./review.ts") => require("./review.ts")

const sharedDefaults = { version: 1, rules: [], denylist: [] }

const sharedShape = (z: Zod) => ({
  version: z.number().min(1).max(1).describe("The version of the file's format."),
  rules: z.array(schemas().ruleSchema(z)).describe("Your own rules."),
  denylist: z.array(z.string().min(1)).describe("Tools that are always refused, by name; * is any text."),
})

export const rulesConfig: ConfigSpec<RulesSettings> = {
  name: "rules",
  defaults: {
    ...sharedDefaults,
    programs: {},
    packs: {},
    trust_auto_approve: DEFAULT_ASK_SETTINGS.trustAutomatic,
    ask_timeout_seconds: DEFAULT_ASK_SETTINGS.timeoutMs / 1000,
    ...lossSettings.defaults,
    ...secretSettings.defaults,
  },
  shape: (z) => ({
    ...sharedShape(z),
    programs: z
      .record(z.string(), schemas().programSchema(z))
      .describe("How your own programs spell their flags, which files they touch and what they run."),
    packs: z.record(z.string(), z.boolean()).describe("Built-in packs to switch off, as `name: false`."),
    trust_auto_approve: z.boolean().describe("Let an automatic approval, as under --auto, answer an ask."),
    ask_timeout_seconds: z
      .number()
      .positive()
      .max(86_400)
      .describe("How long a prompt waits before the call is refused with a code."),
    ...lossSettings.shape(z),
    ...secretSettings.shape(z),
  }),
  review: (settings) => reviews().reviewUserFile(settings),
}

export const projectConfig: ConfigSpec<ProjectSettings> = {
  name: "rules",
  defaults: { ...sharedDefaults, output_patterns: [] },
  shape: (z) => ({ ...sharedShape(z), output_patterns: secretSettings.shape(z).output_patterns }),
  review: (settings) => reviews().reviewProjectFile(settings),
}
