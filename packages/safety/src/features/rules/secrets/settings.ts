import type { ConfigSpec } from "../../../core/config/live-config.ts"

export type SecretSettings = Record<never, never>

export const secretSettings: Omit<ConfigSpec<SecretSettings>, "name"> = { defaults: {}, shape: () => ({}) }
