// With no mode on, only this file's imports are loaded. Each mode loads its own code when it is first needed.
import type { Command, Feature } from "../../core/feature.ts"
import type { Hooks } from "../../core/hooks.ts"
import { judgingService } from "../../core/judging.ts"
import { outcomes } from "../../core/outcomes/index.ts"
import { spend } from "../../core/spend.ts"
import { ceilingOf } from "./ceiling.ts"
import { isSwitchedOn, type ModesSettings, modesConfig, VARIABLES } from "./config.ts"
import { Flags } from "./flags.ts"
import type { Modes } from "./modes.ts"
import type { Unattended } from "./unattended/unattended.ts"

const lock = (): typeof import("./lock/lock.ts") => require("./lock/lock.ts")
const restrictions = (): typeof import("./restrictions.ts") => require("./restrictions.ts")

function loadUnattended(modes: Modes): Unattended {
  const { Unattended }: typeof import("./unattended/unattended.ts") = require("./unattended/unattended.ts")
  modes.unattended ??= new Unattended(modes)
  return modes.unattended
}

function hooksOf(modes: Modes): Hooks {
  const { config, flags, outcomes } = modes
  let wasLocked = false

  function watchFailures(sessionID: string) {
    const { failure, recurring } = outcomes.of(sessionID)
    const { lock_after } = config.value
    if (!failure || !lock_after || recurring < lock_after) return
    lock().lockAfterFailures(modes, sessionID)
    wasLocked = true
  }

  return {
    "tool.execute.before"(call, { args }) {
      const hasFlags = flags.mayExist()
      const locked = hasFlags && flags.isSet("lock.json")
      // Unlocking resets the counter, also when it was done from another process.
      if (wasLocked && !locked) outcomes.reset()
      wasLocked = locked
      const confirm = hasFlags && flags.isSet("confirm")
      const ceiling = ceilingOf(config, hasFlags ? flags.read("level") : undefined)
      const unattended = modes.unattended?.isUnwatched(call.sessionID) ?? false
      if (locked || confirm || unattended || ceiling.level !== "danger")
        return restrictions().enforce(modes, { locked, confirm, ceiling, unattended }, call, args)
    },
    "tool.execute.after"(call) {
      watchFailures(call.sessionID)
      modes.unattended?.afterCall(call)
    },
    event({ event }) {
      if (event.type === "tool.failed") watchFailures(event.sessionID)
      return modes.unattended?.onEvent(event)
    },
    "experimental.chat.system.transform": ({ sessionID }, { system }) =>
      modes.unattended?.beforeRequest(sessionID, system),
  }
}

const commandsOf = (modes: Modes): Command[] => [
  {
    name: "safe-mode",
    description: "Lock, confirm or limit changes: on [reason] | off | status | confirm [on|off] | level LEVEL",
    run: async (args, sessionID) => (await import("./commands.ts")).safeMode(modes, args, sessionID),
  },
  {
    name: "mode",
    description: "Let the agent work on alone: get | unattended [message] | default",
    async run(args, sessionID = "") {
      const { modeCommand } = await import("./unattended/command.ts")
      return modeCommand(loadUnattended(modes), modes.config.value, args, sessionID)
    },
  },
  {
    name: "postmortem",
    description: "Have the agent find the root cause of the failures that locked the project",
    run: async (args, sessionID) => (await import("./commands.ts")).postmortem(modes, args, sessionID),
  },
]

export const modes: Feature<ModesSettings> = {
  config: modesConfig,
  create(config, context) {
    const modes: Modes = {
      config,
      context,
      flags: new Flags(context.projectRoot),
      judging: context.use(judgingService),
      outcomes: context.use(outcomes),
      spend: context.use(spend),
    }
    if (isSwitchedOn(VARIABLES.unattended)) loadUnattended(modes)
    const health = (): typeof import("./health.ts") => require("./health.ts")
    return {
      hooks: hooksOf(modes),
      commands: commandsOf(modes),
      problems: () => health().problemsOf(modes),
      health: () => health().linesOf(modes),
    }
  },
}
