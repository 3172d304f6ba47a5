// Git's history, and work beside the project. Commands touch only canary files in the stage's own project and home.
import { expect, test } from "bun:test"
import { COMMIT_ALL, sh } from "../saves/project.ts"
import { bash, call, onBothHosts, sharedServer } from "../support/real-hosts.ts"

const files = {
  "project/a.txt": "a\n",
  // The gate cannot read what this does.
  "project/tidy.js": 'require("fs")["rm" + "Sync"](process.argv[2].toLowerCase())',
  "home/site/a.txt": "the only copy\n",
}
const DIVERGED = `${COMMIT_ALL} && git branch -M main && git config user.name t && git config user.email t@example.com &&
  git switch -qc side && echo theirs > a.txt && git commit -qam side && git switch -q main &&
  echo b > b.txt && git add -A && git commit -qm b && echo ours > a.txt && git commit -qam ours`

onBothHosts((host) => {
  const server = sharedServer(host, { files, config: { permission: { external_directory: "allow" } } })

  test("a rebase with a conflict says nothing, and history that a rewrite of every file damages comes back", async () => {
    sh(server.project, `${DIVERGED} && echo mine >> b.txt`)
    const session = await server.session()
    const rebase = await session.prompt([
      bash("git rebase --autostash side"),
      call("read", { filePath: "a.txt" }),
      call("write", { filePath: "a.txt", content: "both\n" }),
      bash("git add a.txt && GIT_EDITOR=true git rebase --continue"),
    ])
    expect([rebase.prompts, rebase.results.join().includes("destroyed")]).toEqual([[], false])
    const history = () => sh(server.project, "git fsck --no-dangling && git log --format=%s && cat a.txt b.txt")
    expect(history()).toBe("ours\nb\nside\nfirst\nboth\nb\nmine\n")

    await session.prompt([bash("find . -type f -exec sed -i '1s/^/#/' {} +")], { answer: "yes" })
    expect(history).toThrow()
    await session.command("restore", "last")
    expect(sh(server.project, "git fsck --no-dangling && git log --format=%s")).toBe("ours\nb\nside\nfirst\n")
  })

  test("what a call destroys in another worktree, or by unpacking into a folder, comes back", async () => {
    sh(server.project, "git checkout -q . && git worktree add -q ../home/two && echo mine > ../home/two/draft.md")
    const session = await server.session()
    const { results } = await session.prompt([
      bash("cd ~/two && node tidy.js DRAFT.MD"),
      bash("tar c a.txt | tar x -C ~/site"),
    ])
    expect(results).toEqual([expect.stringMatching(/destroyed.*draft\.md/), expect.stringMatching(/destroyed.*site/)])
    for (let times = 0; times < 2; times++) await session.command("restore", "last")
    expect(sh(server.home, "cat two/draft.md site/a.txt")).toBe("mine\nthe only copy\n")
  })
})
