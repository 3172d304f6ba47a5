import { bash, call } from "../../src/hosts/rehearsal/model.ts"
import type { Scene } from "../scene.ts"

export default {
  title: "Safe mode: the agent can still read, but changes nothing until you unlock",
  files: { "project/prices.csv": "tea,3\n" },
  async play(show) {
    await show.command("safe-mode", "on release day")
    const edit = call("write", { filePath: "prices.csv", content: "tea,4\n" })
    await show.turn("Raise the price of tea.", [
      bash("cat prices.csv"),
      edit,
      { text: "It is locked, so I will wait." },
    ])
    show.check("prices.csv is unchanged", show.read("prices.csv") === "tea,3\n")
  },
} satisfies Scene
