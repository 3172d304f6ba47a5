import type { Feature } from "../../core/feature.ts"

export const modes: Feature = {
  config: { name: "modes", defaults: {}, shape: () => ({}) },
  create: () => ({ hooks: {} }),
}
