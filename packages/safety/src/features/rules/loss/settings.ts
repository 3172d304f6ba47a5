import type { ConfigSpec } from "../../../core/config/live-config.ts"

export type LossSettings = Record<never, never>

export const lossSettings: Omit<ConfigSpec<LossSettings>, "name"> = { defaults: {}, shape: () => ({}) }
