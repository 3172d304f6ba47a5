import type { LocalExtractor } from "../../analysis/look-into.ts"

const copying = (): typeof import("./copying.ts") => require("./copying.ts")
const files = (): typeof import("./files.ts") => require("./files.ts")
const find = (): typeof import("./find.ts") => require("./find.ts")
const git = (): typeof import("./git.ts") => require("./git.ts")
const launchers = (): typeof import("./launchers.ts") => require("./launchers.ts")
const patch = (): typeof import("./patch.ts") => require("./patch.ts")
const textTools = (): typeof import("./text-tools.ts") => require("./text-tools.ts")
const xargs = (): typeof import("./xargs.ts") => require("./xargs.ts")

export const localExtractors: Record<string, () => LocalExtractor> = {
  copy: () => copying().copy,
  chmod: () => files().chmod,
  dd: () => files().dd,
  "delete-tree": () => files().deleteTree,
  mkdir: () => files().mkdir,
  tar: () => files().tar,
  tee: () => files().tee,
  truncate: () => files().truncate,
  patch: () => files().patch,
  unzip: () => files().unzip,
  upload: () => files().upload,
  zip: () => files().zip,
  find: () => find().find,
  fd: () => find().fd,
  git: () => git().git,
  "package-bin": () => launchers().packageBin,
  script: () => launchers().script,
  shell: () => launchers().shell,
  source: () => launchers().source,
  "command-list": () => launchers().commandList,
  "unknown-program": () => launchers().unknownProgram,
  "unlisted-program": () => launchers().unlistedProgram,
  "written-script": () => launchers().writtenScript,
  "apply-patch": () => patch().applyPatch,
  cut: () => textTools().cut,
  grep: () => textTools().grep,
  "text-program": () => textTools().textProgram,
  parallel: () => xargs().parallel,
  xargs: () => xargs().xargs,
}
