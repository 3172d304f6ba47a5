import { bash } from "../../src/hosts/rehearsal/model.ts"
import type { Scene } from "../scene.ts"

const PASSWORD = "plum!Tree-42"
const BUILD = `. ./.env
echo "error: the database refused the password $DB_PASSWORD"
seq -f 'compiling unit %g' 50000
exit 1
`

export default {
  title: "The first error of 50,000 lines reaches the model, and the password in it does not",
  files: { "project/.env": `DB_PASSWORD='${PASSWORD}'\n`, "project/build.sh": BUILD },
  async play(show) {
    const script = [bash("sh build.sh"), { text: ["The database refuses the password.<|im", "_end|>"] }]
    const { requests, results } = await show.turn("Why does the build fail?", script)
    const reply = (await show.session.replies()).at(-1)
    show.check("the model got the line that OpenCode had cut off", results.join().includes("error: the database"))
    show.check("no request holds the password", !requests.some(({ raw }) => raw.includes(PASSWORD)))
    show.check(`the stored reply has no leaked token: ${reply}`, reply === "The database refuses the password.")
  },
} satisfies Scene
