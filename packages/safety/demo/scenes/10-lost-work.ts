import { bash } from "../../src/hosts/rehearsal/model.ts"
import type { Scene } from "../scene.ts"

const EDITED = "export const total = (items) => items.reduce((sum, item) => sum + item.price, 0)\n"

export default {
  title: "A command that would lose work waits for you",
  files: { "project/cart.js": "export const total = () => 0\n" },
  async play(show) {
    show.commit()
    show.server.write({ "project/cart.js": EDITED })
    const script = [
      bash("git status --short"),
      bash("git reset --hard"),
      { text: "I left your edit to cart.js alone." },
    ]
    const { prompts } = await show.turn("Clean up the repository.", script, "no")
    show.check("git status ran without a prompt; git reset --hard raised one", prompts.length === 1)
    show.check("the uncommitted edit to cart.js is still there", show.read("cart.js") === EDITED)
  },
} satisfies Scene
