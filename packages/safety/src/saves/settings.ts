import type { ConfigSpec } from "../platform/config/live-config.ts"

export interface SaveSettings {
  checkpoints: boolean
  checkpoint_exclude: string[]
  inspect_seconds: number
  max_saves_mb: number
  max_saves_days: number
}

export const saveSettings: ConfigSpec<SaveSettings> = {
  name: "rules",
  defaults: { checkpoints: true, checkpoint_exclude: [], inspect_seconds: 5, max_saves_mb: 2000, max_saves_days: 14 },
  shape: (z) => ({
    checkpoints: z
      .boolean()
      .describe("Look at the project before and after each call. If off, only visible deletes are saved."),
    checkpoint_exclude: z
      .array(z.string().min(1))
      .describe("Files and folders that checkpoints leave out, as patterns like those in .gitignore."),
    inspect_seconds: z
      .number()
      .positive()
      .max(600)
      .describe("How long to look at what a call would lose. After that, it asks."),
    max_saves_mb: z
      .number()
      .positive()
      .describe("The size of all saves together; routine versions go first. One project's checkpoint may take half."),
    max_saves_days: z.number().positive().describe("How long a save is kept."),
  }),
}

export const checkpointLimit = ({ max_saves_mb }: SaveSettings) => (max_saves_mb * 1e6) / 2

/** For copies of git's objects, beside the checkpoint's files. */
export const objectCopiesLimit = (settings: SaveSettings) => Math.min(50_000_000, checkpointLimit(settings) / 10)
