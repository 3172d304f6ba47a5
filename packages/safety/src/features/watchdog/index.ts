import type { Feature } from "../../core/feature.ts"

export const watchdog: Feature = {
  config: { name: "watchdog", defaults: {}, shape: () => ({}) },
  create: () => ({ hooks: {} }),
}
