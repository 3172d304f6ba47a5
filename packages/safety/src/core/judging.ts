import { createJudge, type Judge, type Policy } from "../policy/judge.ts"
import type { Judgement } from "../policy/types.ts"
import type { Service } from "./context.ts"
import type { ToolArgs, ToolCall } from "./hooks.ts"

export interface Judging {
  /** The `rules` feature replaces it. It returns the same object for as long as nothing has changed. */
  policy: () => Policy
  /** Pass the very `call` object that the hook got: features share one judgement through it. */
  judge(call: ToolCall, args: ToolArgs): Judgement
}

export const BUILT_IN_POLICY: Policy = {}

export const judgingService: Service<Judging> = ({ host, projectRoot }) => {
  const judgements = new WeakMap<ToolCall, Judgement>()
  let current: { policy: Policy; shell: string; judge: Judge } | undefined

  function currentJudge(): Judge {
    const policy = judging.policy()
    const { directory, shell } = host
    if (current?.policy !== policy || current.shell !== shell) {
      current = { policy, shell, judge: createJudge({ directory, projectRoot, shell, ...policy }) }
    }
    return current.judge
  }

  const judging: Judging = {
    policy: () => BUILT_IN_POLICY,
    judge(call, args) {
      const judgement = judgements.get(call) ?? currentJudge().judge(call.tool, args)
      judgements.set(call, judgement)
      return judgement
    },
  }
  return judging
}
