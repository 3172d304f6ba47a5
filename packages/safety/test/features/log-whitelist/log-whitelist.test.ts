import { describe, expect, spyOn, test } from "bun:test"
import { join } from "node:path"
import fc from "fast-check"
import { isErrorLine } from "../../../src/features/log-whitelist/error-lines.ts"
import { logWhitelist } from "../../../src/features/log-whitelist/index.ts"
import { rules } from "../../../src/features/rules/index.ts"
import { readAudit } from "../../../src/platform/audit.ts"
import { githubToken } from "../../secrets/fake-secrets.ts"
import { harness } from "../../support/harness.ts"
import { scratchFolder, writeConfig } from "../../support/scratch.ts"
import { SEED } from "../../support/seed.ts"

const lines = (amount, line) => Array.from({ length: amount }, (_, index) => line(index))
const shown = async (output, command = "npm test") =>
  (await harness([logWhitelist]).after("bash", { command }, { output })).output
const configure = (text) => writeConfig("log-whitelist", text)
const NOISY = `\x1b[32mok\x1b[0m\n${"waiting\n".repeat(40)}`

describe("by default", () => {
  test.each([
    ["\x1b[1;31mFAIL\x1b[0m \x1b]8;;http://a\x07a.ts\x1b]8;;\x07\n", "FAIL a.ts\n"],
    ["start\n 10%\r 50%\r100%\r\ndone", "start\n100% [2 redraws left out]\r\ndone"],
    ["one\x1b[2K\x1b[1Gtwo\r\x1b[Kthree\n", "three [2 redraws left out]\n"],
    ["wait |\b/\b-\bdone\n", "wait done\n"],
    ["top\na 1%\nb 1%\n\x1b[2Aa 99%\nb 99%\n", "top\na 99%\nb 99%\n[2 redrawn lines left out]\n"],
    ["a 1%\nb 1%\n\x1b[2Aa 99%\x1b[2Bdone\n", "a 99%\nb 1%\ndone\n[1 redrawn line left out]\n"],
    ["10%\rerror: disk full\r20%\n", "10%␍error: disk full␍20%\n"],
    ["error: no disk\n\x1b[1A1%\n\x1b[1A2%\n", "error: no disk\n2%\n[1 redrawn line left out]\n"],
    ["disk 40%\rmemory 80%\n", "disk 40%␍memory 80%\n"],
    ["10.1.0.0/16\r10.2.0.0/16\n", "10.1.0.0/16␍10.2.0.0/16\n"],
    ["2031-03-01 10:00:00\r2031-03-02 11:00:00\n", "2031-03-01 10:00:00␍2031-03-02 11:00:00\n"],
    ["Tax 7% on food\rTax 19% on wine\n", "Tax 7% on food␍Tax 19% on wine\n"],
    ["Counting: 50% (1/2)\rCounting: 100% (2/2), done.\n", "Counting: 100% (2/2), done. [1 redraw left out]\n"],
    ["D:\\\bin\n", "D:\\\bin\n"],
    ["5 MB a.txt\r7 MB b.txt\n", "5 MB a.txt␍7 MB b.txt\n"],
    ["  32,768 0% 1kB/s\r  4,292,608 71% 3MB/s\n", "  4,292,608 71% 3MB/s [1 redraw left out]\n"],
    [
      "\r  0  0  0 --:--:-- --:--:-- --:--:--  0\r100 58k 23k  0:00:02  0:00:02 --:--:-- 23k\n",
      "100 58k 23k  0:00:02  0:00:02 --:--:-- 23k [1 redraw left out]\n",
    ],
    ["host=cache\r port=6379\r up\n", "host=cache␍ port=6379␍ up\n"],
    ["year,share\r2020,5%\r2021,7%\r", "year,share␍2020,5%␍2021,7%\r"],
    ["1/2/2020 paid\r1/3/2020 open", "1/2/2020 paid␍1/3/2020 open"],
    ["\x1b]never closed\n\x1b[1merror\n", "\x1b]never closed\nerror\n"],
    [NOISY, "ok\nwaiting\n[the line above is repeated 39 more times]\n"],
  ])("%j becomes %j", async (output, tidy) => expect(await shown(output)).toBe(tidy))

  test("plain output stays byte for byte", async () => {
    for (const text of [
      "",
      "a\r\nb\r\n\r\n",
      "same\n".repeat(9),
      `[\n${'  "the same item",\n'.repeat(30)}]`,
      "0.000 0.000\n".repeat(30),
      "the \x1b[31mold\x1b[m\x1b[32mnew\x1b[m word\n",
      "\x1b[36m@@ -1 +1 @@\x1b[m\nan \x1b[32madded\x1b[m word\n",
      "\n".repeat(20),
      lines(1500, (n) => `line ${n}`).join("\n"),
    ])
      expect(await shown(text)).toBe(text)
  })

  test.each([
    "cat a.py",
    "cd src && nl -ba a.py | sed -n 1,80p",
    "sudo /usr/bin/grep -rn x .",
    "git -C app --no-pager diff --color",
    "npm run build; tail a.log",
    "for f in *.py; do head $f; done",
    "bash -c 'ls -R'",
    "sudo -u app cat a.py",
    "docker exec web cat a.py",
    "ssh web 'cat a.py'",
    "svn diff",
  ])("%s is a read", async (command) => expect(await shown(NOISY, command)).toBe(NOISY))

  test.each([
    "npm test 2>&1 | tail -50",
    "cat > a.py <<EOF\nls\nEOF\npython a.py",
    "sed -i s/a/b/ a && make",
    "git push",
  ])("%j is no read", async (command) => expect(await shown(NOISY, command)).not.toBe(NOISY))

  test("of other tools, only MCP tools that do not read are tidied", async () => {
    const plugin = harness([logWhitelist])
    const changed = []
    for (const tool of ["read", "grep", "webfetch", "edit", "task", "fs_read_file", "docs_getPage", "ci_run_build"])
      if ((await plugin.after(tool, {}, { output: NOISY })).output !== NOISY) changed.push(tool)
    expect(changed).toEqual(["ci_run_build"])
  })

  test("text between carriage returns is all kept, unless it reads as progress", async () => {
    const property = fc.asyncProperty(
      fc.array(fc.stringMatching(/^[a-z:.,\d][a-z:.,\d ]{0,6}$/), { minLength: 1 }),
      async (list) => {
        expect(await shown(list.join("\r"))).toBe(list.join("␍"))
      },
    )
    await fc.assert(property, { seed: SEED, numRuns: 200 })
  })

  test("no error line is lost, and tidying twice equals once", async () => {
    const pieces = ["\n", "\r", "\x1b[31m", "\x1b[1A", "\x1b[2K", " 5% ", "same\n".repeat(12), "\nerror: it broke\n"]
    const property = fc.asyncProperty(fc.array(fc.constantFrom(...pieces)), async (list) => {
      const tidy = await shown(list.join(""))
      expect(tidy.includes("error: it broke")).toBe(list.includes(pieces.at(-1)))
      expect(await shown(tidy)).toBe(tidy)
    })
    await fc.assert(property, { seed: SEED, numRuns: 300 })
  })
})

describe("each key by itself", () => {
  const output = "info a\nwarn b [pid 7]\ninfo c\nerror d\ninfo e\n[pid 8]\ninfo g\n"
  test.each([
    ["whitelist: ['^warn', '(?i)ERROR']", "warn b [pid 7]\nerror d\n... [5 more lines]\n"],
    ["blacklist: ^info", "warn b [pid 7]\nerror d\n[pid 8]\n... [4 more lines]\n"],
    ["whitelist: info\nblacklist: ' [ce]'", "info a\ninfo g\n... [5 more lines]\n"],
    ["suppress_patterns: ' ?\\[pid \\d+\\]'", "info a\nwarn b\ninfo c\nerror d\ninfo e\ninfo g\n... [1 more lines]\n"],
    ["max_kept_lines: 3", "info a\n... [2 more lines]\nerror d\n... [2 more lines]\ninfo g\n"],
    ["whitelist: error\ntruncate_marker: '<N cut, No more>'", "error d\n<6 cut, No more>\n"],
    ["whitelist: error\ntruncate_marker: '[snip]'", "error d\n[snip] [6 more lines]\n"],
    ["whitelist: absent", "... [7 more lines]\n"],
    ["whitelist: error\nenabled: false", output],
  ])("%j", async (settings, expected) => {
    configure(settings)
    expect(await shown(output)).toBe(expected)
  })

  test("reads are filtered only if they are of logs, or with filter_reads", async () => {
    configure("whitelist: error")
    expect(await shown(output, "cat a.ts")).toBe(output)
    expect(await shown(output, "cat build.log")).toStartWith("error d")
    configure("whitelist: error\nfilter_reads: true")
    expect((await harness([logWhitelist]).after("read", {}, { output })).output).toStartWith("error d")
  })

  test("a filter does not hide a timeout", async () => {
    configure("whitelist: error")
    expect(
      (await harness([logWhitelist]).after("bash", { command: "make" }, { output, cutShort: "timeout" })).output,
    ).toContain("timed out")
  })

  test("log_filtered_count", async () => {
    configure("whitelist: error")
    await shown(output)
    configure("whitelist: error\nlog_filtered_count: false")
    await shown(output)
    expect(readAudit()).toMatchObject([{ event: "filtered", count: 6 }])
  })
})

test.each([
  ["src/a.c:3:1: error: expected ';'", true],
  ["error[E0308]: mismatched types", true],
  ["a.ts(1,2): error TS2304: no such name", true],
  ["TypeError: x is not a function", true],
  ["npm ERR! code 1", true],
  ["--- FAIL: TestA (0.00s)", true],
  ["E   assert 1 == 2", true],
  ["make[1]: *** [all] Killed", true],
  ["sh: 1: tsc: not found", true],
  ["12 passed, 0 failed, errors: 0", false],
  ["cc -Werror -c src/error.c lib/errors/a.c", false],
  ["test_error_handling ... ok", false],
])("%s is an error line: %p", (line, expected) => expect(isErrorLine(line)).toBe(expected))

describe("output that the host cut", () => {
  const build = () => lines(50_000, (n) => `compiling unit ${n}`)

  async function recovered(all, features = [logWhitelist]) {
    const fullOutputPath = join(scratchFolder({ saved: `${all.join("\n")}\n` }), "saved")
    const tail = all.slice(-2000).join("\n").slice(-51_200)
    const { output } = await harness(features).after("bash", { command: "make" }, { output: tail, fullOutputPath })
    expect(Buffer.byteLength(output)).toBeLessThanOrEqual(Buffer.byteLength(tail))
    expect(output.split("\n").length).toBeLessThanOrEqual(Math.max(24, tail.split("\n").length))
    expect(output).toContain(fullOutputPath)
    return output
  }

  function accountedLines(output) {
    const counts = output.split("\n").map((line) => /^\.\.\. \[(\d+) more lines\]$/.exec(line)?.[1] ?? 1)
    return counts.reduce((sum, amount) => sum + Number(amount), 0) - 1
  }

  test("gives the head, the error with its context, the tail and true counts", async () => {
    const output = await recovered(build().with(7000, "\x1b[31mé.c:1: error:\x1b[0m it broke"))
    expect(output).toStartWith("compiling unit 0\n")
    expect(output).toContain("compiling unit 6999\né.c:1: error: it broke\ncompiling unit 7001\n")
    expect(output).toContain("compiling unit 49999\n")
    expect(accountedLines(output)).toBe(50_000)
  })

  test("a flood of one error does not crowd out another", async () => {
    const output = await recovered(lines(50_000, (n) => `error: retry ${n}`).with(30_000, "fatal: the cause"))
    expect(output).toContain("fatal: the cause")
    expect(accountedLines(output)).toBe(50_000)
  })

  test("an error inside a huge line", async () => {
    const filler = "data ".repeat(200_000)
    expect(await recovered([`${filler}error: it broke ${filler}`, ...build()])).toContain("error: it broke")
    const alone = await recovered([`${filler}error: it broke ${filler}the end`])
    expect(alone).toContain("error: it broke")
    expect(alone).toContain(`${"data ".repeat(9000)}the end`)
  })

  test("the user's keys apply to the whole text", async () => {
    configure("whitelist: 'unit 7000$'")
    expect(await recovered(build())).toStartWith("compiling unit 7000\n... [49999 more lines]\n")
    configure("truncate_marker: '({count} cut)'")
    expect(await recovered(build())).toMatch(/\n\(\d+ cut\)\n/)
    configure("max_kept_lines: 10")
    const output = await recovered(build().with(7000, "error: it broke"))
    expect(output.split("\n").filter((line) => /^(compiling|error)/.test(line))).toHaveLength(10)
    expect(output).toContain("error: it broke")
    expect(accountedLines(output)).toBe(50_000)
  })

  test("recovered lines are masked", async () => {
    const output = await recovered(build().with(7000, `error: bad token ${githubToken()}`), [logWhitelist, rules])
    expect(output).toContain("error: bad token [masked:github-token:")
  })

  test("when time runs out, the model is told what was not searched", async () => {
    let now = 0
    const clock = spyOn(performance, "now").mockImplementation(() => (now += 2000))
    const output = await recovered(build()).finally(() => clock.mockRestore())
    expect(output).toMatch(/at least \d+ more lines.*unit 49999\n.*Too long to search/s)
  })

  test("if the file is gone, the host's text stays", async () => {
    const result = { output: "tail", fullOutputPath: join(scratchFolder(), "gone") }
    expect((await harness([logWhitelist]).after("bash", {}, result)).output).toBe("tail")
  })
})

test.each(["cmd/main.go:3:2: undefined: run", "  ✕ adds numbers (3 ms)"])(
  "an error with no such word in it is recovered from long output: %s",
  async (error) => {
    const all = lines(20_000, (n) => (n === 7000 ? error : `unit ${n}`))
    const fullOutputPath = `${scratchFolder({ saved: all.join("\n") })}/saved`
    const result = { output: all.slice(-2000).join("\n"), fullOutputPath }
    expect((await harness([logWhitelist]).after("bash", { command: "make" }, result)).output).toContain(error)
  },
)
