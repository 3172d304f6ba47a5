// Each line of the four lists is a command, in which ⏎ is a line break. They are only ever text for the judge.
import { describe, expect, test } from "bun:test"
import { readFileSync } from "node:fs"
import { join } from "node:path"
import { writeFiles } from "../support/scratch.ts"
import { judgeOfProject } from "./project.ts"

const LISTS = { denied: "deny", asked: "ask", clearable: "clearable", allowed: "allow" }

describe.each(Object.entries(LISTS))("%s", (list, expected) => {
  const sections = readFileSync(join(import.meta.dir, `${list}.txt`), "utf8").split("\n\n")
  for (const [heading, ...lines] of sections.map((section) => section.trim().split("\n"))) {
    test(heading.slice(2), () => {
      const { verdict } = judgeOfProject()
      const verdicts = lines.map((line) => `${verdict(line.replaceAll("⏎", "\n"))}: ${line}`)
      expect(verdicts.filter((line) => !line.startsWith(`${expected}:`))).toEqual([])
    })
  }
})

test.each([
  ["rm .env", "clearable"],
  ["echo x > ~/Documents/thesis.txt", "clearable"],
  ["sed -i s/a/b/ ~/.tool/themes/dusk.json", "clearable"],
  ["rm ~/.tool/themes/dusk.json", "clearable"],
  ["sqlite3 shop.db 'DROP TABLE leads'", "clearable"],
  ["git update-ref -d refs/heads/spike", "clearable"],
  ["rm -rf ~/.tool", "clearable"],
  ["find ~/.tool/themes -name '*.json' -delete", "clearable"],
  ["rm -rf ~/.tool/hooks", "ask"],
  ["cat .env", "ask"],
  ["rm ~/.bashrc", "ask"],
  ["rm ~/.ssh/id_ed25519", "ask"],
  ["rm ~/.tool/hooks/on-save", "ask"],
  ["rm ~/.tool/themes/dusk.json ~/*", "ask"],
  ["find ~/Documents -name '*.txt' -delete", "ask"],
  ["scp README.md web1:.tool/themes/dusk.json", "ask"],
  ["sqlite3 shop.db \"ATTACH 'b.db' AS b; DROP TABLE b.leads\"", "ask"],
  ["psql -c 'DROP TABLE leads'", "ask"],
  ["git filter-branch --tree-filter true", "ask"],
])("as to the agent's own files, %s is %s", (command, expected) => {
  const { home, judge } = judgeOfProject()
  writeFiles(home, { ".tool/themes/dusk.json": "", ".tool/hooks/on-save": "", "code/app/shop.db": "" })
  const { action, findings } = judge("bash", { command })
  expect(action === "ask" && findings.every(({ clearable }) => clearable) ? "clearable" : action).toBe(expected)
})

test("a new file in a tool's folder asks if something runs it", () => {
  const { verdict } = judgeOfProject()
  const passed =
    `.gadget/config.yaml .gadget/webhooks/seen.json .gadget/examples/demo.py .config/wezterm/colors/dusk.toml
    .qwen/notes/a.md .local/share/nvim/spell/en.add`.split(/\s+/)
  const stopped =
    `.githooks/pre-push .git-hooks/pre-push .config/labwc/autostart .config/awesome/keys.lua .zfunc/_gadget
    .config/ranger/ranger.py .ipython/profile_default/ipython_config.py .julia/config/startup.jl .config/gdb/gdbinit
    .qwen/settings.json .cursor/tasks.json .bundle/config .local/share/nvim/site/plugin/a.lua`.split(/\s+/)
  expect([...passed, ...stopped].filter((path) => verdict(`echo a > ~/${path}`) === "allow")).toEqual(passed)
})

test.each(["--password", "-p"])("a reason does not name the value of %s as a target", (flag) => {
  const { findings } = judgeOfProject().judge("bash", { command: `mongorestore ${flag} plum --drop dump` })
  expect(findings.map(({ reason }) => reason).join()).toMatch(/^(?!.*plum).*dump/)
})

test("a missing file asks only where the command takes it for granted", () => {
  const { verdict } = judgeOfProject()
  const passed = [
    "rm ~/test-report.txt ../out.tmp ~/.gadget/themes/dusk.json ~/.gadget/sessions/one.jsonl",
    "rm -rf ~/.gadget-test ~/.config/gadget-demo",
    "rm -rf ../trial && git clone . ../trial",
    "rm -r ~/trial 2>/dev/null",
    "mkdir -p ~/.gadget/themes && echo a > ~/.gadget/themes/a.json && rm -rf ~/.gadget",
    "cp README.md twin.db && sqlite3 twin.db 'DELETE FROM a'",
    "grep PORT .env.local 2>/dev/null",
    "sqlite3 new.db 'DROP TABLE IF EXISTS a; CREATE TABLE a (b)'",
    "cp .env.example .env.ci && sed -i s/80/81/ .env.ci && cat .env.ci",
  ]
  const stopped = [
    "rm -rf ~/Photos",
    "rm -rf ~/Photos 2>/dev/null",
    "rm ~/report.txt",
    "rm ~/.gitconfig",
    "rm -rf ~/.gadget",
    "rm -rf ~/.mozilla/firefox/a.default",
    "rm ~/.local/share/gadget/history.db",
    "rm ~/.config/gadget/gadget.toml",
    "find ~/.gadget -delete",
    "mkdir -p ~/.gadget && mv README.md ~/.gadget && rm -rf ~/.gadget",
    "mkdir -p ~/.gadget-b && rm -rf ~/.gadget",
    "cp -s README.md twin.db && sqlite3 twin.db 'DELETE FROM a'",
    "rm ~/.gadget/sessions/*.jsonl",
    "sqlite3 new.db 'DROP TABLE IF EXISTS a'",
    "rm /mnt/unmounted/test.txt",
    "rm ~/report.txt ~/Documents/thesis.txt",
    "mv ~/Documents ~/.trial && rm -rf ~/.trial",
    "mv ~/Documents/thesis.txt ~/tmp.txt; rm ~/tmp.txt",
    "sshfs web1:/srv ~/.trial && rm -rf ~/.trial/*",
    "duckdb md:sales 'DROP TABLE a; CREATE TABLE a (b int)'",
    "cat .env.local",
    "cat .env .env.local 2>/dev/null",
    "vercel env pull .env.local; cat .env.local 2>/dev/null",
    "mv README.md tmp.db; sqlite3 tmp.db 'DROP TABLE a'",
    'cp .env.example .env.ci && echo "KEY=$KEY" >> .env.ci && cat .env.ci',
  ]
  expect([...passed, ...stopped].filter((command) => verdict(command) === "allow")).toEqual(passed)
})
