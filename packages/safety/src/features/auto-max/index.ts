import type { Feature } from "../../core/feature.ts"

export const autoMax: Feature = {
  config: { name: "auto-max", defaults: {}, shape: () => ({}) },
  create: () => ({ hooks: {} }),
}
