import { bash } from "../../src/hosts/rehearsal/model.ts"
import type { Scene } from "../scene.ts"

export default {
  title: "A stuck agent is nudged, gets a stronger model, and gives it back",
  files: {
    "project/scripts/build.sh": "echo 'Built in 2 steps.'\n",
    "home/.config/SFFMC/auto-max.yaml": "model: mock/strong\n",
  },
  async play(show) {
    const guesses = ["build.sh", "bin/build.sh", "tools/build.sh", "build.sh"].map((path) => bash(`bash ${path}`))
    const script = [...guesses, bash("find . -name '*.sh'"), bash("bash scripts/build.sh"), { text: "It builds." }]
    const { requests } = await show.turn("Build the project.", script)
    const models = requests.map(({ model }) => model).join(" ")
    show.check(`the model's own record: ${models}`, models === "cheap cheap cheap cheap strong strong cheap")
  },
} satisfies Scene
