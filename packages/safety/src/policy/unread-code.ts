// The one answer to "does this command run code that we cannot read in full?". What is not known to run none does.
import { isKnown } from "../shell/unknown.ts"
import { flagTest } from "./matching/patterns.ts"
import { whyProgramMayChange, whyUntrusted } from "./read-only/index.ts"
import { sedOnlyReads } from "./read-only/scripts.ts"
import type { Invocation } from "./types.ts"

const words = (list: string) => new Set(list.trim().split(/\s+/))

/** Installed programs that load no code from the project. Any command that they are given is an invocation of its own. */
const PLAIN_PROGRAMS = words(`
  rm rmdir unlink shred trash trash-put mv cp ln install mkdir mktemp mkfifo touch truncate dd tee sponge sync chmod chown chgrp
  chattr setfacl xattr find fd patch apply_patch sort uniq split iconv base64 xxd dos2unix unix2dos jq yq tar zip unzip gzip gunzip
  bzip2 bunzip2 xz unxz zstd rsync scp sftp ssh ssh-keygen ssh-keyscan ssh-add ssh-copy-id gpg openssl curl wget
  printf trap alias hash ulimit disown nohup setsid flock kill pkill killall crontab systemctl launchctl defaults sffmc-safety
  gh glab aws gcloud gsutil az docker podman kubectl helm psql mysql redis-cli
`)

/** Flags that name a program for one of them to run. */
const NAMES_A_PROGRAM = new Map(
  Object.entries({
    tar: "-I|--use-compress-program|--to-command|--checkpoint-action",
    sort: "--compress-program",
    split: "--filter",
    zip: "-T",
    ssh: "-F|-o=*command*",
    scp: "-F|-S|-o=*command*",
    git: "--config|--config-env|--upload-pack|--exec|--template",
  }).map(([program, flags]) => [program, flagTest(flags)]),
)

/** Git's other subcommands run hooks, or may be aliases. */
const GIT_WITHOUT_HOOKS = words(`
  add rm mv init clone fetch config remote branch tag stash reset restore clean apply archive bundle format-patch notes reflog
  update-index update-ref symbolic-ref sparse-checkout diff show log grep
`)

function isPlain({ program, argv, operands, flags }: Invocation): boolean {
  if (NAMES_A_PROGRAM.get(program)?.(flags)) return false
  if (program === "git" && operands[0] === "worktree") return operands[1] !== "add"
  if (program === "git") return GIT_WITHOUT_HOOKS.has(operands[0] ?? "")
  if (program === "eval") return argv.every(isKnown)
  if (program !== "sed") return PLAIN_PROGRAMS.has(program)
  // BSD's `sed -i ''` has an empty operand before the script.
  return !flags.has("--file") && (flags.get("--expression") ?? [operands.find(Boolean)]).every(sedOnlyReads)
}

/**
 * Whether it runs, on this machine, an unknown program, a script, an interpreter, a build, a test runner or a git hook.
 * A script counts even when we have followed it, since only what is certain in it is judged.
 */
export function isUnread(invocation: Invocation): boolean {
  if (invocation.tool !== "bash" || invocation.isRequest || invocation.place !== "local") return false
  return isPlain(invocation) ? whyUntrusted(invocation) !== undefined : whyProgramMayChange(invocation) !== undefined
}
