import type { LocalExtractor } from "../../analysis/look-into.ts"
import { inlineScript } from "../inline-scripts.ts"
import { cmd, powerShell } from "../windows-shells.ts"
import { copy } from "./copying.ts"
import * as files from "./files.ts"
import { fd, find } from "./find.ts"
import { git } from "./git.ts"
import * as launchers from "./launchers.ts"
import { applyPatch } from "./patch.ts"
import { cut, grep, textProgram } from "./text-tools.ts"
import { parallel, xargs } from "./xargs.ts"

/** By the name that a program's entry gives as its `extractor`. */
export const localExtractors: Record<string, LocalExtractor> = {
  copy,
  chmod: files.chmod,
  dd: files.dd,
  "delete-tree": files.deleteTree,
  mkdir: files.mkdir,
  "ssh-keygen": files.sshKeygen,
  tar: files.tar,
  tee: files.tee,
  truncate: files.truncate,
  "openssl-key": files.opensslKey,
  patch: files.patch,
  upload: files.upload,
  zip: files.zip,
  find,
  fd,
  git,
  "package-bin": launchers.packageBin,
  script: launchers.script,
  "script-runner": launchers.scriptRunner,
  shell: launchers.shell,
  source: launchers.source,
  "command-list": launchers.commandList,
  "unlisted-program": launchers.unlistedProgram,
  "apply-patch": applyPatch,
  cut,
  grep,
  "text-program": textProgram,
  parallel,
  xargs,
  python: inlineScript("python"),
  javascript: inlineScript("javascript"),
  ruby: inlineScript("ruby"),
  perl: inlineScript("perl"),
  php: inlineScript("php"),
  lua: inlineScript("lua"),
  awk: inlineScript("awk"),
  powershell: powerShell,
  cmd,
}
