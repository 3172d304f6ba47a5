// What code outside the policy may use of its knowledge of paths.
export { checkoutsOf, gitFolderOf } from "./checkouts.ts"
export { placeOf } from "./classify.ts"
export { followLinks, followParent, realDisk } from "./disk.ts"
export { globTest } from "./glob.ts"
export { isSecret } from "./secrets.ts"
export { childOf, isInside, nameOf, parentOf, resolveWord, withHome, within } from "./spelling.ts"
