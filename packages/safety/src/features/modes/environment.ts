// How `sffmc-safety run` speaks to the plugin inside the OpenCode that it starts.
export const VARIABLES = {
  level: "SFFMC_SAFE_LEVEL",
  /** Folders, joined as in PATH. */
  safeguards: "SFFMC_SAFEGUARDS",
  discover: "SFFMC_SAFEGUARDS_DISCOVER",
  unattended: "SFFMC_UNATTENDED",
  message: "SFFMC_UNATTENDED_MESSAGE",
} as const

export const isSwitchedOn = (variable: string) => /^(1|true|yes|on)$/i.test(process.env[variable]?.trim() ?? "")
