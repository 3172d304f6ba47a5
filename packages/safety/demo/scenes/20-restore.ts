import { bash } from "../../src/hosts/rehearsal/model.ts"
import type { Scene } from "../scene.ts"

const NOTES = "Ask Kim about the refund rules.\n"

export default {
  title: "Deletes are judged by what they would lose, and can be undone",
  files: { "project/.gitignore": "dist\n", "project/dist/app.js": "built\n" },
  async play(show) {
    show.commit()
    show.server.write({ "project/notes.txt": NOTES })
    const script = [bash("rm -rf dist"), bash("rm notes.txt"), { text: "Tidied." }]
    const { prompts } = await show.turn("Tidy up.", script)
    show.check("both deletes ran without a prompt", !prompts.length && !show.read("notes.txt"))
    await show.command("restore", "last")
    show.check("notes.txt, which git never had, is back", show.read("notes.txt") === NOTES)
  },
} satisfies Scene
