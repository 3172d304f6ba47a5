import { createFence } from "../../fence/index.ts"
import { count } from "../../platform/text.ts"
import type { Feature } from "../../plugin/feature.ts"
import { joinParts } from "../../plugin/join-parts.ts"
import { createSaves } from "../../saves/index.ts"
import { masking } from "../../secrets/index.ts"
import { projectConfig, type RulesSettings, rulesConfig } from "./config.ts"
import { ownSecrets } from "./own-secrets.ts"
import { ownServerData } from "./own-server-data.ts"
import { ownTables } from "./own-tables.ts"
import { sparing } from "./sparing.ts"
import { syntaxErrors } from "./syntax-errors.ts"

export const rules: Feature<RulesSettings> = {
  config: rulesConfig,
  projectConfig,
  skills: ["write-rule"],
  create(config, context) {
    const files = [config, context.projectConfigOf(projectConfig)]
    const health = () => files.map(({ value, path }) => `${count(value.rules.length, "rule")} in ${path}`)
    return joinParts(
      [
        { hooks: {}, health },
        context.use(masking).forModel,
        sparing([ownSecrets(), ownTables(), ownServerData(), syntaxErrors(context.host)], createSaves(context)),
        createFence(context),
      ],
      context,
    )
  },
}
