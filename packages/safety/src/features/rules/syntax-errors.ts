// A command that the shell itself rejects needs no human: the model will see the error. The lines before the error
// do run, and have been judged. If only our parser rejects it, what it does is unknown, and it asks.
import { spawnSync } from "node:child_process"
import type { Exemption } from "./sparing.ts"

/** With -n, bash reads the text and runs none of it. */
const rejects = (bash: string, input: string) =>
  spawnSync(bash, ["-n", "-O", "extglob"], { input, env: { PATH: process.env.PATH }, timeout: 1000 }).status === 2

export const syntaxErrors = (host: { shell: string }): Exemption => ({
  spares: ({ rule }, { analysis, args }) =>
    rule === "gate.incomplete" &&
    analysis.onlySyntaxErrors === true &&
    /(?:^|\/)bash$/.test(host.shell) &&
    rejects(host.shell, String(args.command)),
})
