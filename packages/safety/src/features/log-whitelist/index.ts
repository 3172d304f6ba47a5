import type { Feature } from "../../core/feature.ts"

export const logWhitelist: Feature = {
  config: { name: "log-whitelist", defaults: {}, shape: () => ({}) },
  create: () => ({ hooks: {} }),
}
