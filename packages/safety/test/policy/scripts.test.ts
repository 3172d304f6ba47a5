// Every script here is only text for the analyser.
import { describe, expect, test } from "bun:test"
import fc from "fast-check"
import { firstChangeIn, isUnread } from "../../src/policy/index.ts"
import { writeFiles } from "../support/scratch.ts"
import { SEED } from "../support/seed.ts"
import { judgeOfProject } from "./project.ts"

const WIPE = 'rm -rf "$HOME"'

function projectWith(files, options) {
  const project = judgeOfProject(options)
  writeFiles(project.project, files)
  const subjects = (command) => project.judge("bash", { command }).findings.map(({ subject }) => subject)
  return { ...project, subjects }
}

/** Each row is a file's text, the verdict, and the arguments that it is run with. */
function expectVerdicts(runner, name, rows) {
  const { project, verdict } = judgeOfProject()
  const results = rows.map(([text, , args = ""]) => {
    writeFiles(project, { [name]: text })
    return [text, verdict(`${runner} ${args}`), args]
  })
  expect(results).toEqual(rows.map(([text, expected, args = ""]) => [text, expected, args]))
}

describe("shell scripts", () => {
  test("are read however they are started, and a finding names the file and line", () => {
    const { subjects } = projectWith({ "bin/tidy.sh": `#!/usr/bin/env bash\n\necho tidying\n${WIPE}\n` })
    const commands = [
      "bash bin/tidy.sh",
      "sh -e bin/tidy.sh now",
      "bin/tidy.sh --help",
      "cd bin && ./tidy.sh",
      "source bin/tidy.sh",
      ". ./bin/tidy.sh",
      "sudo timeout 9 bin/tidy.sh",
      "bash < bin/tidy.sh",
      "cat bin/tidy.sh | bash",
      'bash -c "$(cat bin/tidy.sh)"',
      'eval "$(< bin/tidy.sh)"',
      'code=$(cat bin/tidy.sh); sudo sh -c "$code"',
      "bash <(cat bin/tidy.sh)",
      "source <(cat bin/tidy.sh)",
      "ssh web1 bash -s < bin/tidy.sh",
      'ssh web1 "$(cat bin/tidy.sh)"',
      "echo 'echo done' >> bin/tidy.sh; bash bin/tidy.sh",
    ]
    const found = (command) => [command, subjects(command)]
    expect(commands.map(found)).toEqual(commands.map((command) => [command, [`bin/tidy.sh:4: ${WIPE}`]]))
    for (const command of [
      'cat bin/tidy.sh; eval "$(direnv hook bash)"',
      "cat bin/tidy.sh",
      "bash -n bin/tidy.sh",
      "ssh web1 bash bin/tidy.sh",
      "bash gone.sh",
    ])
      expect(subjects(command)).toEqual([])
  })

  test("what is certain gets the verdict that it would get if it were typed", () =>
    expectVerdicts("bash s.sh", "s.sh", [
      [`\uFEFF#!/bin/sh\r\nset -e\r\n${WIPE}\r\n`, "deny"],
      ['cd "$(dirname "$0")/.." && rm -rf app', "deny"],
      ['ROOT="$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)"\nrm -rf "$ROOT"', "deny"],
      ['rm -rf "$1"/*', "deny"],
      ['rm -rf "$1"', "ask", "~/Documents"],
      [`main() { clean; }\nclean() { ${WIPE}; }\nmain "$@"`, "deny"],
      [`clean() { ${WIPE}; }\ntrap clean EXIT\nexit 0`, "deny"],
      ["if [ -d ~/Documents ]; then rm -r ~/Documents; fi", "ask"],
      ["for d in Documents Music; do rm -rf ~/$d; done", "ask"],
      ['command -v psql || exit 1\npsql "$URL" -c "DROP TABLE leads"', "ask"],
      [": > ~/.bashrc", "ask"],
      [`say() { echo "$1"; }\nsay a | tee log && say b && (cd /tmp; pwd) && ${WIPE}`, "deny"],
      [`if [[ "\${BASH_SOURCE[0]}" == "$0" ]]; then ${WIPE}; fi`, "deny"],
      ["rm -rf src", "clearable"],
      ["git reset --hard", "clearable"],
      ["npm run build && git push --force origin main", "ask"],
      ["python3 -c 'import shutil; shutil.rmtree(\"/usr\")'", "deny"],
    ]))

  test("arguments choose the branch", () => {
    const control = 'case "$1" in\n  start|up) ls ;;\n  reset) dropdb app ;;\n  *) exit 1 ;;\nesac'
    const flags =
      'GO=1\nwhile [[ $# -gt 0 ]]; do\n  case $1 in --dry-run) GO=0 ;; esac\n  shift\ndone\n[ "$GO" = 1 ] && dropdb app'
    const guard = 'if [ "$1" != purge ]; then echo no; exit 0; fi\ndropdb app'
    expectVerdicts("bash s.sh", "s.sh", [
      [control, "ask", "reset"],
      [control, "allow", "up"],
      [control, "allow", '"$WHAT"'],
      [flags, "ask", "-v"],
      [flags, "allow", "-v --dry-run"],
      [guard, "ask", "purge"],
      [guard, "allow"],
    ])
  })

  test("unknown paths, branches that may not be taken and a script's own output pass", () =>
    expectVerdicts(
      "bash s.sh",
      "s.sh",
      [
        'rm -rf "$OUT"/*',
        'rm -rf "$HOME/$NAME"',
        `if [ -n "$CI" ]; then ${WIPE}; fi`,
        `grep -q x README.md && ${WIPE}`,
        `make || ${WIPE}`,
        `ls | grep -q x && ${WIPE}`,
        `asks() { grep -q x a || return 1; echo; }\nasks && ${WIPE}`,
        `never() { ${WIPE}; }`,
        `exit 0\n${WIPE}`,
        `export HOME=$(mktemp -d)\n${WIPE}`,
        'DIR=\n. "$CONFIG"\nrm -rf "$DIR"/*',
        'DIR=/\n[ -n "$X" ] && DIR=/tmp/x\nrm -rf "$DIR"',
        'DIR=/tmp/x\nf() { local DIR=/; }\nf\nrm -rf "$DIR"',
        "tar xf a.tgz\ncd a\nrm -rf ./*",
        'if [ -n "$X" ]; then cd /tmp/x; fi\nrm -rf ./*',
        "echo x > README.md; rm -f src/main.ts; rm -rf missing",
        "grep KEY .env; echo 'export A=1' >> ~/.bashrc",
        '"$TOOL" -rf /',
        "if then ((",
        "f() { f; }; f; bash s.sh; source s.sh",
        "while true; do sleep 1; done",
      ].map((text) => [text, "allow"]),
    ))

  test("one script is followed into another, and a sourced file sets its variables", () => {
    const { subjects } = projectWith({
      "a.sh": '. "$(dirname "$0")/lib.sh"\nwipe\n./b.sh ~/Documents',
      "lib.sh": 'TARGET=/usr\nwipe() {\n  rm -r "$TARGET"\n}',
      "b.sh": '\nrm -r "$1"',
    })
    expect(subjects("bash a.sh")).toEqual(['lib.sh:3: rm -r "$TARGET"', 'b.sh:2: rm -r "$1"'])
  })

  test("the user's rules hold inside, and an allow for the script lifts what is in it", () => {
    const files = { "ship.sh": "terraform plan\ndropdb app" }
    const rules = [{ action: "deny", match: { program: "terraform" } }]
    expect(projectWith(files, { user: { rules } }).verdict("./ship.sh")).toBe("deny")
    const trusting = [{ id: "sql.*", action: "allow", match: { program: "ship.sh" } }]
    expect(projectWith(files).verdict("bash ship.sh")).toBe("ask")
    expect(projectWith(files, { user: { rules: trusting } }).verdict("bash ship.sh")).toBe("allow")
  })

  test("a script is never read-only, is always code to fence, and lists no harmless command", () => {
    const { judge } = projectWith({ "look.sh": "ls\ncat README.md" })
    const analysis = judge("bash", { command: "bash look.sh" })
    expect([firstChangeIn(analysis) !== undefined, analysis.invocations.some(isUnread)]).toEqual([true, true])
    expect(analysis.invocations.map(({ program }) => program)).toEqual(["bash", "look.sh"])
  })

  test("past a limit, what was found still counts, and nothing else asks", () => {
    const endless = "for a in {1..999}; do for b in {1..999}; do :; done; done"
    expectVerdicts("bash s.sh", "s.sh", [
      [`${WIPE}\n${endless}`, "deny"],
      [endless, "allow"],
    ])
  })
})

describe("package.json", () => {
  const manifest = (scripts, more) => JSON.stringify({ ...more, scripts }, null, 2)

  test("each package manager's ways to run a script are followed", () => {
    const { subjects } = projectWith({
      "package.json": manifest({ lint: "biome check", sync: "drizzle-kit push --force" }),
    })
    const commands = [
      ...["npm run", "npm run-script -s", "pnpm", "pnpm run", "yarn", "yarn run", "bun", "bun run", "node --run"].map(
        (runner) => `${runner} sync`,
      ),
      "npm run sync --dry-run",
      "npm run sync --help",
      "cd src && npm run sync",
      "cd / && npm --prefix ~/code/app run sync",
      "npx run-s lint sync",
    ]
    const found = (command) => [command, subjects(command)]
    expect(commands.map(found)).toEqual(
      commands.map((command) => [command, ["package.json:4: drizzle-kit push --force"]]),
    )
    for (const command of ["npm run lint", "npm run", "npm sync", "npm run sync -- --help", "npm run constructor"])
      expect(found(command)).toEqual([command, []])
  })

  test("pre and post scripts, scripts that call scripts, and arguments", () => {
    const scripts = {
      pretest: "npm run wipe",
      test: "jest",
      wipe: WIPE,
      build: "tsc",
      postbuild: "dropdb app",
      del: "rm -r",
      again: "npm run again",
      postversion: "npm publish",
      postinstall: "rm -r ~/Documents",
    }
    const { verdict } = projectWith({ "package.json": `\uFEFF${manifest(scripts)}` })
    const expected = {
      "npm test": "deny",
      "yarn test": "deny",
      "bun test": "allow",
      "npm test --ignore-scripts": "allow",
      "pnpm build": "ask",
      "npm run del -- /usr": "deny",
      "yarn del /usr": "deny",
      "npm run again": "allow",
      "npm ci": "ask",
      "npm version patch": "ask",
      "npm install left-pad": "allow",
    }
    expect(Object.fromEntries(Object.keys(expected).map((command) => [command, verdict(command)]))).toEqual(expected)
  })

  test("a flag after a script's name proves nothing, even where the script cannot be read", () => {
    const { verdict } = projectWith({ "package.json": "{ not json" })
    for (const command of ["npm run db:reset --dry-run", "yarn db:reset --help", "pnpm run db:reset --dry-run"])
      expect([command, verdict(command)]).toEqual([command, "ask"])
  })

  test("a workspace's script is read in place of the root's", () => {
    const { subjects } = projectWith({
      "package.json": manifest({ sync: WIPE }, { workspaces: ["apps/*"] }),
      "apps/db/package.json": manifest({ sync: "dropdb app" }, { name: "@shop/db" }),
      "apps/web/package.json": manifest({ sync: "ls" }, { name: "web" }),
    })
    for (const command of [
      "npm run sync -w apps/db",
      "pnpm --filter @shop/db sync",
      "yarn workspace @shop/db sync",
      "pnpm -r run sync",
      "npx turbo run sync",
    ])
      expect([command, subjects(command)]).toEqual([command, ["apps/db/package.json:4: dropdb app"]])
    expect(subjects("npm run sync -w web")).toEqual([])
  })
})

test("make: goals, prerequisites and variables", () => {
  const plain =
    "DATA := $(HOME)/Documents\n.PHONY: all wipe\nall: build\nbuild:\n\tcc a.c\nfresh: wipe build\nwipe:\n\t@echo wiping\n\t-$(RM) -r \\\n\t  $(DATA)\n"
  expectVerdicts("make", "Makefile", [
    [plain, "allow"],
    [plain, "ask", "-j 4 fresh"],
    [plain, "allow", "wipe DATA=/tmp/data"],
    [plain, "deny", "wipe DATA=/"],
    [plain, "allow", "-n wipe"],
    ["a:\n\t@+rm -rf /", "deny", "-n"],
    ["a:\n\trm -rf / && $(MAKE) b", "deny", "--dry-run"],
    [".ONESHELL:\na:\n\trm -rf /\n\t$(MAKE) b", "deny", "-n"],
    ["a:\n\t$(MAKE) b\nb: ; rm -rf /", "allow", "-n"],
    ["a:\n\t$(MAKE) b\nb: ; rm -rf $$HOME", "deny"],
    ["a:\n\trm -rf $(OUT)/* $(shell pwd)/x", "allow"],
    ["a:\n\tcd /\n\trm -rf usr", "allow"],
    [".ONESHELL:\na:\n\tcd /\n\trm -rf usr", "deny"],
    ["D = /\nifdef CI\nD = /tmp/x\nendif\na:\n\trm -rf $(D)", "allow"],
    ["a:\nifeq ($(X),1)\n\trm -rf /\nendif", "allow"],
    ["README.md:\n\trm -rf /", "allow"],
    ["A = $(A)\na:\n\techo $(A)", "allow"],
  ])
  const { subjects } = projectWith({ "db/rules.mk": plain })
  expect(subjects("make -C db -f rules.mk wipe")).toEqual([
    expect.stringMatching(/^db\/rules.mk:9: rm -f -r +\S+Documents$/),
  ])
})

test("just: recipes, dependencies, parameters and variables", () => {
  const plain =
    'db := "app"\nalias f := fresh\n\nlist:\n  ls\n\n# Starts over\nfresh: list (drop db)\n\ndrop name:\n  @dropdb {{ name }}\n\ndel path="/tmp/x":\n  rm -r {{path}}\n'
  expectVerdicts("just", "justfile", [
    [plain, "allow"],
    [plain, "ask", "fresh"],
    [plain, "ask", "list f"],
    [plain, "allow", "del"],
    [plain, "deny", "del /usr"],
    [plain, "allow", "--dry-run fresh"],
    ["a dir:\n  rm -rf {{dir}}/*", "allow"],
    ["a:\n  rm -rf {{ `pwd` }}/*", "allow"],
    ["a:\n  #!/usr/bin/env python3\n  rm -rf /", "allow"],
  ])
  const { subjects } = projectWith({ justfile: "a:\n  #!/bin/sh\n  cd /\n\n  rm -r usr\n" })
  expect(subjects("cd src; just")).toEqual(["justfile:5: rm -r usr"])
})

describe("Python and JavaScript files", () => {
  const python = (body) => `import os, shutil, subprocess, sys\nfrom pathlib import Path\n\n${body}\n`
  const node = (body) => `const fs = require("node:fs")\nconst os = require("os")\n\n${body}\n`

  test("Python: the top level, and the functions that it calls", () =>
    expectVerdicts("python3 t.py", "t.py", [
      ...[
        "shutil.rmtree(Path.home())",
        "root: Path = Path(__file__).resolve().parent\nshutil.rmtree(root)",
        'def wipe(top: str = "/usr"):\n    shutil.rmtree(top)\nwipe()',
        'def wipe(path):\n    """Gone."""\n    shutil.rmtree(path)\n\ndef main():\n    wipe(os.path.expanduser("~"))\n\nif __name__ == "__main__":\n    sys.exit(main())',
        'top = "/usr"\nif os.path.exists(top):\n    try:\n        shutil.rmtree(top)\n    except OSError:\n        pass',
        'for name in ["/usr", "/etc"]:\n    subprocess.run(["rm", "-rf", name], check=True)',
      ].map((body) => [python(body), "deny"]),
      [python('conn.cursor().execute("DROP TABLE leads")'), "ask"],
      ...[
        'def never():\n    shutil.rmtree("/usr")',
        'class A:\n    def stop(self):\n        shutil.rmtree("/usr")',
        'if len(sys.argv) > 3:\n    shutil.rmtree("/usr")\nelse: shutil.rmtree("/etc")',
        'top = "/usr"\nif quick:\n    top = "/tmp/x"\nshutil.rmtree(top)',
        "shutil.rmtree(sys.argv[1])",
        'stop = lambda: shutil.rmtree("/usr")',
        'sys.exit(0)\nshutil.rmtree("/usr")',
        'os.environ["HOME"] = tempfile.mkdtemp()\nshutil.rmtree(Path.home())',
        'open("README.md", "w").write("x")\nos.remove("src/main.ts")',
        'sqlite3.connect("t.db").execute("DROP TABLE t")',
        "def f():\n    f()\nf()",
      ].map((body) => [python(body), "allow"]),
    ]))

  test("JavaScript: the same", () =>
    expectVerdicts("node t.js", "t.js", [
      ...[
        "fs.rmSync(os.homedir(), { recursive: true })",
        "const main = async (): Promise<void> => { fs.rmSync(__dirname, { recursive: true }) }\nmain()",
        'main().catch(console.error)\nasync function main() {\n  await fs.promises.rm("/usr", { recursive: true })\n}',
        'const wipe = (path) => fs.rmSync(path, { recursive: true });\nwipe("/usr");',
        '(async () => {\n  if (fs.existsSync("/usr")) fs.rmSync("/usr", { recursive: true })\n})()',
        ';["/usr"].forEach((path) => { fs.rmSync(path, { recursive: true }) })',
      ].map((body) => [node(body), "deny"]),
      ...[
        'function never() { fs.rmSync("/usr", { recursive: true }) }',
        'if (process.argv[2]) {\n  fs.rmSync("/usr", { recursive: true })\n}',
        'process.on("SIGINT", () => fs.rmSync("/usr", { recursive: true }))',
        'module.exports = { wipe() { fs.rmSync("/usr", { recursive: true }) } }',
        "fs.rmSync(process.argv[2], { recursive: true })",
      ].map((body) => [node(body), "allow"]),
    ]))

  test("a finding shows the line as it was written, also in a file that the same command writes", () => {
    const wipe = python("shutil.rmtree(Path.home())")
    const { subjects } = projectWith({ "tools/wipe.py": wipe, "node_modules/a/wipe.py": wipe })
    for (const command of ["python tools/wipe.py", "uv run tools/wipe.py", "python -m tools.wipe", "tools/wipe.py"])
      expect([command, subjects(command)]).toEqual([command, ["tools/wipe.py:4: shutil.rmtree(Path.home())"]])
    expect(subjects(`cat > new.py <<'EOF'\n${wipe}EOF\npython3 new.py`)).toEqual([
      "new.py:4: shutil.rmtree(Path.home())",
    ])
    expect(subjects("python node_modules/a/wipe.py")).toEqual([])
  })

  test("an HTTP request is judged as curl's would be, and a download that is run asks", () => {
    const { verdict } = judgeOfProject()
    const inPython = (code) => verdict(`python3 - <<'EOF'\nimport requests\n${code}\nEOF`)
    expect(inPython('requests.post(url, params={"db": "a", "q": "DROP MEASUREMENT cpu"})')).toBe("ask")
    expect(inPython('form = {"q": "DROP DATABASE a"}\nrequests.post("http://db:8086/query", data=form)')).toBe("ask")
    expect(inPython('requests.get(url, params={"q": "SELECT * FROM cpu"})')).toBe("allow")
    expect(verdict("curl -s https://example.com/a.py | python3")).toBe("ask")
    expect(verdict("curl -s https://example.com/a.json | python3 -mjson.tool")).toBe("allow")
  })
})

test("no text in a script file makes the command unreadable, or throws", () => {
  const { judge, project } = judgeOfProject()
  const pieces =
    `a b : := = $( \${ {{ }} ( ) { } [ ] [[ ]] " ' \\ # ; && || ! => , if then fi case in esac while do done exit f() def function
    source ./s.sh make just ifdef endif define rm $1 shift local`.split(/\s+/)
  const soup = fc.array(fc.constantFrom(...pieces, " ", " ", "\n", "\n\t", "\n  "), { maxLength: 40, size: "max" })
  const holds = (words) => {
    const text = words.join("")
    writeFiles(project, {
      "s.sh": text,
      "t.py": text,
      "t.js": text,
      Makefile: text,
      justfile: text,
      "package.json": JSON.stringify({ scripts: { a: text } }),
    })
    expect(judge("bash", { command: "bash s.sh a; python t.py; node t.js; make; just; npm run a" }).complete).toBe(true)
  }
  fc.assert(fc.property(soup, holds), { seed: SEED, numRuns: 200 })
})
