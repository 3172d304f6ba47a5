// Usage: bun packages/safety/bench/checkpoints.ts [--host 1|2] [--steps N] [--only step|stall] [FILES...]
// What a step costs on the real OpenCode with no plugin, with checkpoints, and with OpenCode's own snapshots.
// Then, in this process: the longest stall of the event loop, and a 500 MB save beside a plain copy.
import { copyFileSync, rmSync, symlinkSync } from "node:fs"
import { join } from "node:path"
import { parseArgs } from "node:util"
import { table } from "../src/platform/table.ts"
import { count } from "../src/platform/text.ts"
import { COMMIT_ALL, open, sh, YES } from "../test/saves/project.ts"
import { bash, OPENCODE_1, OPENCODE_2, stageOf } from "../test/support/real-hosts.ts"
import { freshHome, removeScratch, scratchFolder, writeFiles } from "../test/support/scratch.ts"
import { formatMs, mean, median, timeOf } from "./measure.ts"

const text = { type: "string" } as const
const { values, positionals } = parseArgs({ options: { host: text, steps: text, only: text }, allowPositionals: true })
const sizes = positionals.length ? positionals.map(Number) : [1000, 20_000, 100_000]
const ROUNDS = 3
const STEPS = Math.ceil(Number(values.steps ?? 90) / ROUNDS)

const tree = (top: string, size: number) =>
  Object.fromEntries(Array.from({ length: size }, (_, n) => [`${top}/${Math.floor(n / 20)}/${n}.ts`, `${top} ${n}\n`]))

/** Committed files, with a little uncommitted work as every project has. */
function repositoryOf(size: number): string {
  const directory = scratchFolder({ ...tree("src", size), ".gitignore": ".env\n" })
  // Git rereads files that are as new as its index, so let a second pass.
  sh(directory, `git config --global gc.auto 0; ${COMMIT_ALL} && git repack -qad && sleep 1.1 && git status`)
  return writeFiles(directory, { ...tree("src", 5), ...tree("drafts", 10), "src/0/0.ts": "edited\n", ".env": "A=1\n" })
}

const SETUPS = {
  nothing: { plugins: [] },
  "checkpoints off": { files: { "home/.config/SFFMC/rules.yaml": "checkpoints: false" } },
  checkpoints: {},
  snapshots: { plugins: [], config: { snapshot: true } },
}

/** The setups take turns, so that a busy machine slows them alike. A step is the time from one request to the next. */
async function measureSteps(directory: string, size: number): Promise<string[]> {
  const host = values.host === "2" ? OPENCODE_2 : OPENCODE_1
  // Tests switch the host's optimising compiler off, and users do not.
  const stages = Object.values(SETUPS).map((options) => stageOf(host, { ...options, env: { BUN_JSC_useDFGJIT: "1" } }))
  try {
    const runs = []
    for (const stage of stages) {
      rmSync(stage.project, { recursive: true })
      symlinkSync(directory, stage.project)
      runs.push({ server: await stage.serve(), times: [] as number[] })
    }
    for (let round = 0; round <= ROUNDS; round++) {
      for (const { server, times } of runs) {
        let last = 0
        const step = (n: number) => () => {
          if (round && n > 1) times.push(performance.now() - last)
          last = performance.now()
          return bash(`echo ${round} ${n} >> drafts/log-${n % 3}.txt`)
        }
        // The first round only warms up, and so does the first step of each turn.
        await (await server.session()).prompt(Array.from({ length: round ? STEPS + 2 : 2 }, (_, n) => step(n)))
      }
    }
    const [nothing = 0, off = 0, ours = 0, theirs = 0] = runs.map(({ times }) => median(times))
    const added = (time: number) => `+${formatMs(Math.max(0, time - nothing))}`
    const share = `${Math.round((100 * (ours - nothing)) / (theirs - nothing))}%`
    return [count(size, "file"), formatMs(nothing), added(off), added(ours), added(theirs), share]
  } finally {
    await Promise.all(stages.map((stage) => stage.close()))
  }
}

/** The time that our hooks take around `act`, and the longest stall of the event loop within them. */
async function measureCall(gate: ReturnType<typeof open>, title: string, command: string, act = () => {}, runs = 1) {
  let [longest, last] = [0, 0]
  const tick = () => {
    longest = Math.max(longest, performance.now() - last)
    last = performance.now()
  }
  const watch = async (work: () => unknown) => {
    last = performance.now()
    const timer = setInterval(tick, 1)
    const time = await timeOf(work)
    tick()
    clearInterval(timer)
    return time
  }
  const [before, after]: [number[], number[]] = [[], []]
  for (let run = 0; run < runs; run++) {
    let end: (error?: string) => unknown = () => {}
    before.push(
      await watch(async () => {
        end = await gate.start("bash", { command })
      }),
    )
    act()
    after.push(await watch(() => end()))
  }
  return [title, formatMs(mean(before)), formatMs(mean(after)), formatMs(longest)]
}

async function measureStalls(directory: string, size: number): Promise<string[][]> {
  const gate = open(directory, YES)
  const files = count(size, "file")
  const rows = [
    await measureCall(gate, `${files} in git, first call`, "make"),
    await measureCall(gate, "  later calls", "make", undefined, 5),
  ]
  await gate.emit({ type: "plugin.closing" })
  rmSync(join(directory, ".git"), { recursive: true })
  freshHome()
  const bare = open(directory, YES)
  rows.push(await measureCall(bare, `${files} and no git, first call`, "make"))
  rows.push(await measureCall(bare, "  rm -r of them all", "rm -r src", () => sh(directory, "rm -r src")))
  await bare.emit({ type: "plugin.closing" })
  return rows
}

async function measureLargeFile(): Promise<string[][]> {
  const directory = scratchFolder()
  sh(directory, "head -c 500000000 /dev/urandom > data.bin")
  const target = join(scratchFolder(), "copy.bin")
  const timeCopy = () => timeOf(() => copyFileSync(join(directory, "data.bin"), target)).finally(() => rmSync(target))
  // The first copy pays for getting the memory.
  const copying = await timeCopy().then(timeCopy)
  const gate = open(directory, YES)
  return [
    ["500 MB, a plain copy", formatMs(copying), "", ""],
    await measureCall(gate, "  not named, so linked", "make"),
    await measureCall(gate, "  overwritten, so copied", "echo > data.bin", () => sh(directory, "echo > data.bin")),
  ]
}

freshHome()
try {
  const steps = [["", "A STEP", "PLUGIN, NO CHECKPOINTS", "PLUGIN", "SNAPSHOTS", "OURS / THEIRS"]]
  const stalls = [["", "BEFORE", "AFTER", "LONGEST STALL"]]
  for (const size of sizes) {
    writeFiles(process.env.HOME, { ".gitconfig": "" })
    const directory = repositoryOf(size)
    if (values.only !== "stall") steps.push(await measureSteps(directory, size))
    if (values.only !== "step") stalls.push(...(await measureStalls(directory, size)))
  }
  if (values.only !== "step") stalls.push(...(await measureLargeFile()))
  console.log(
    [steps, stalls]
      .filter((rows) => rows.length > 1)
      .map(table)
      .join("\n\n"),
  )
} finally {
  removeScratch()
}
