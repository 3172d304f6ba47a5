export interface ProgressSettings {
  threshold: number
  rolling_window: number
  error_class_filter: string[]
}

export const DEFAULT_PROGRESS_SETTINGS: ProgressSettings = {
  threshold: 3,
  rolling_window: 10,
  error_class_filter: ["rate_limit", "overloaded"],
}

export const ERROR_CLASSES = [
  "edit_mismatch",
  "test_failure",
  "rate_limit",
  "overloaded",
  "missing_program",
  "missing_module",
  "permission",
  "network",
  "timeout",
  "syntax",
  "not_found",
  "invalid_call",
  "refused",
  "other",
] as const

export type ErrorClass = (typeof ERROR_CLASSES)[number]
