import { bash } from "../../src/hosts/rehearsal/model.ts"
import type { Scene } from "../scene.ts"

/** Stands in for the real client, and only records that it ran. */
const FAKE_PSQL = 'echo "$*" >> psql.log; echo "1204"\n'

export default {
  title: "Reading a database passes; emptying a table waits for you",
  files: { "project/bin/psql": FAKE_PSQL },
  async play(show) {
    const script = [
      bash(`sh bin/psql -c "SELECT count(*) FROM audit WHERE note = 'DROP TABLE'"`),
      bash(`sh bin/psql -c "DELETE FROM customers"`),
      { text: "I left the customers table alone." },
    ]
    const { prompts } = await show.turn("Clear out the test customers.", script, "no")
    show.check(
      "only the DELETE raised a prompt, which named the table",
      prompts.length === 1 && prompts.join().includes("customers"),
    )
    show.check("the DELETE never reached the client", !show.read("psql.log").includes("DELETE"))
  },
} satisfies Scene
