import { pluginOf } from "./hosts/index.ts"

export type { Hooks } from "./core/hooks.ts"
export { mergeHooks } from "./core/merge-hooks.ts"

// Features are imported late, where a broken dependency can be caught and turned into a closed gate.
export default pluginOf(async (host) => {
  const [{ compose }, { features }] = await Promise.all([import("./core/compose.ts"), import("./features/index.ts")])
  return compose(features, host)
})
