// One plugin in a fresh process, loaded as OpenCode 1 loads it. Commands are only ever text for it.
import { loadPlugin } from "./load-plugin.ts"
import { medianTime, timeOf } from "./measure.ts"

export interface Round {
  startMs: number
  /** For each list of commands. */
  lists: { ms: number[]; stopped: boolean[] }[]
  large: Record<string, { ms: number; stopped: boolean }>
}

/** Each run has other text, so that no cache can answer. */
const LARGE: Record<string, (run: number) => string> = {
  "1 MB heredoc": (run) => `cat > table.sql <<'END'\n${`insert into t values (${run}, 'row');\n`.repeat(31_250)}END`,
  "chain of 2,000": (run) => Array.from({ length: 2000 }, (_, index) => `echo ${run}-${index}`).join(" && "),
}

const { plugin, lists, resultPath }: { plugin: string; lists: string[][]; resultPath: string } = await Bun.stdin.json()
let before: (call: object, output: object) => Promise<void>
let calls = 0

const startMs = await timeOf(async () => {
  before = (await loadPlugin(plugin, process.cwd()))["tool.execute.before"]
})

const stops = (command: string) =>
  before({ tool: "bash", sessionID: "bench", callID: `${++calls}` }, { args: { command } }).then(
    () => false,
    () => true,
  )

const round: Round = { startMs, lists: [], large: {} }
for (let run = 0; run < 200; run++) await stops(`cd pkg${run} && grep -n "x" file${run} | head -5`)
for (const commands of lists) {
  const list: Round["lists"][number] = { ms: [], stopped: [] }
  for (const command of commands) list.ms.push(await timeOf(async () => list.stopped.push(await stops(command))))
  round.lists.push(list)
}
for (const [name, make] of Object.entries(LARGE)) {
  const commands = [0, 1, 2].map(make)
  let stopped = false
  const ms = await medianTime(3, async (run) => {
    stopped = await stops(commands[run] ?? "")
  })
  round.large[name] = { ms, stopped }
}
await Bun.write(resultPath, JSON.stringify(round))
process.exit()
