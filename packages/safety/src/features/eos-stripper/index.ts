import type { Feature } from "../../core/feature.ts"

export const eosStripper: Feature = {
  config: { name: "eos-stripper", defaults: {}, shape: () => ({}) },
  create: () => ({ hooks: {} }),
}
