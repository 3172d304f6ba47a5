/** From the strictest to no ceiling. Each level includes the ones before it. */
export const LEVELS = ["safe", "caution", "warning", "danger"] as const
export type Level = (typeof LEVELS)[number]

export const LEVEL_MEANINGS: Record<Level, string> = {
  safe: "read-only",
  caution: "reversible changes",
  warning: "recoverable deletes",
  danger: "no ceiling",
}

export const isAbove = (risk: Level, level: Level) => LEVELS.indexOf(risk) > LEVELS.indexOf(level)

export const parseLevel = (text: string) => LEVELS.find((level) => level === text.trim().toLowerCase())

export const notALevel = (text: string) => `"${text}" is not a level; use ${LEVELS.join(", ")}`
