import type { Invocation } from "../types.ts"

type Test = (invocation: Invocation) => boolean

const without =
  (...names: string[]): Test =>
  ({ flags }) =>
    !names.some((name) => flags.has(name))

const runsInline: Test = ({ flags, operands }) => flags.has("-c") || operands.length === 0
const execs: Test = ({ operands }) => operands[0] === "exec" || (operands[0] === "compose" && operands[1] === "exec")
const runsNoLocalCommand: Test = ({ argv }) => !argv.some((word) => /(proxy|local|knownhosts)command/i.test(word))

const PLAIN = "sudo doas env timeout nice ionice stdbuf xargs command builtin exec eval watch".split(" ")

/** Left out on purpose: `npx` and the like install, `docker run` creates, `nohup` writes a file. */
const WRAPPERS = new Map<string, Test[]>([
  ...PLAIN.map((name): [string, Test[]] => [name, []]),
  ...["sh", "bash", "dash", "zsh"].map((name): [string, Test[]] => [name, [runsInline]]),
  ["time", [without("-o", "--output")]],
  ["ssh", [without("-E", "-F", "-f"), runsNoLocalCommand]],
  ["docker", [execs]],
  ["kubectl", [execs]],
])

/** Whether a wrapper does nothing but run the invocations that are listed after it. */
export function wrapperOnlyPassesOn(invocation: Invocation): boolean {
  return WRAPPERS.get(invocation.program)?.every((test) => test(invocation)) ?? false
}
