import type { Extractors } from "../extractor.ts"

const scripts = (): typeof import("./inline-scripts.ts") => require("./inline-scripts.ts")
const shells = (): typeof import("./windows-shells.ts") => require("./windows-shells.ts")

export const languageExtractors: Extractors = {
  python: () => scripts().inlineScript("python"),
  javascript: () => scripts().inlineScript("javascript"),
  ruby: () => scripts().inlineScript("ruby"),
  perl: () => scripts().inlineScript("perl"),
  php: () => scripts().inlineScript("php"),
  lua: () => scripts().inlineScript("lua"),
  awk: () => scripts().inlineScript("awk"),
  powershell: () => shells().powerShell,
  cmd: () => shells().cmd,
}
