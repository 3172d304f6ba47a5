name: git
description: Discarding work, deleting branches and rewriting history.
programs:
  git:
    abbreviations: true
    aliases: { -C: --chdir, -c: --config, -f: --force, -q: --quiet }
    values: [--chdir, --config, --git-dir, --work-tree, --namespace, --config-env]
    switches: [--no-pager, -P, --bare, --literal-pathspecs, --no-optional-locks]
    extractor: git
    subcommands:
      add|clean|commit|filter-repo|mv|prune|push|read-tree|reflog|rm: { harmless: [--dry-run] }
      # To git grep, -h hides file names.
      branch|checkout|clean|gc|mv|prune|push|reflog|reset|restore|rm|stash|switch|tag|update-ref|worktree:
        { harmless: [-h] }
      credential|credential-store|credential-cache|credential-osxkeychain|credential-manager:
        { subcommands: { fill|get: { extractor: token } } }
      reset: { switches: [--hard, --merge, --soft, --mixed, --keep], values: [--pathspec-from-file] }
      checkout:
        aliases: { -p: --patch, -m: --merge, -t: --track, -d: --detach }
        values: [-b, -B, --orphan, --conflict, --pathspec-from-file]
        switches: [--ours, --theirs]
      switch:
        aliases: { -c: --create, -C: --force-create, --discard-changes: --force, -d: --detach }
        values: [--create, --force-create, --orphan, --conflict]
      restore:
        aliases: { -S: --staged, -W: --worktree, -s: --source, -p: --patch }
        values: [--source, --conflict, --pathspec-from-file]
        switches: [--ours, --theirs]
      clean:
        aliases: { -n: --dry-run, -e: --exclude, -i: --interactive }
        values: [--exclude]
        switches: [-d, -x, -X]
      rm: { aliases: { -n: --dry-run }, switches: [--cached, -r], values: [--pathspec-from-file] }
      mv: { aliases: { -n: --dry-run } }
      branch:
        aliases: { -d: --delete, -m: --move, -c: --copy, -C: -C, -r: --remotes }
        switches: [-D, -M]
      push:
        aliases: { -d: --delete, -n: --dry-run, -o: --push-option }
        values: [--push-option, --repo]
        switches: [--mirror, --prune, --force-with-lease, --force-if-includes, --follow-tags, --no-verify, -u]
      stash: { aliases: { -m: --message }, values: [--message, --pathspec-from-file] }
      commit|tag|merge|notes: { aliases: { -m: --message, -C: -C, -c: -c }, values: [--message] }
      commit: { aliases: { -n: --no-verify, -a: --all }, switches: [--amend] }
      add: { aliases: { -A: --all } }
      tag: { aliases: { -d: --delete } }
      log|diff|show|blame|grep|ls-files: { aliases: { -C: -C, -c: -c }, values: [-S, -G, --grep] }
      clone: { values: [-b, --branch, --depth, -o, --origin, --filter, --reference] }
      init: { values: [-b, --initial-branch] }
      worktree: { values: [-b, -B] }
      reflog|prune: { aliases: { -n: --dry-run } }
      gc: { switches: [--prune] }
      rebase: { aliases: { -x: --exec }, wraps: { flag: --exec } }
      bisect: { subcommands: { run: { wraps: {} } } }
      submodule: { subcommands: { foreach: { wraps: { shell: true } } } }
  git-filter-repo: { wraps: { prefix: [git, filter-repo] } }
rules:
  - id: git.reset-hard
    action: ask
    risk: warning
    clearable: true
    reason: Discards uncommitted changes, and any commits that only this branch has.
    instead: git stash push --include-untracked
    match: { program: git, subcommand: reset, flags: --hard|--merge, place: &kept [local, remote] }
    examples:
      match: [git reset --hard, git -C app reset HEAD~2 --har, git -c alias.undo='reset --hard' undo]
      pass: [git reset --soft HEAD~2, git reset HEAD notes.txt, git reset --keep HEAD~2]

  - id: git.checkout-paths
    action: ask
    risk: warning
    clearable: true
    reason: Discards uncommitted changes to files ({target}).
    instead: git stash push -- FILE
    match: { program: git, subcommand: checkout, fact: names-files, place: *kept }
    examples:
      match: [git checkout -- lib/a.c, git checkout ., git checkout v2 lib/a.c, "git checkout '*.c'"]
      pass: [git checkout develop, git checkout -b fix origin/fix]

  - id: git.checkout-force
    action: ask
    risk: warning
    clearable: true
    reason: Switches branch and discards uncommitted changes.
    instead: git stash push --include-untracked
    match: { program: git, subcommand: checkout|switch, flags: --force, unless: names-files, place: *kept }
    examples:
      match: [git checkout -f develop, git switch --discard-changes develop]
      pass: [git switch develop]

  - id: git.restore
    action: ask
    risk: warning
    clearable: true
    reason: Discards uncommitted changes to files ({target}).
    instead: git stash push -- FILE
    match:
      - { program: git, subcommand: restore, operands: "*", without: --staged, place: *kept }
      - { program: git, subcommand: restore, flags: --worktree, place: *kept }
      - { program: git, subcommand: restore, flags: --pathspec-from-file|--patch, without: --staged, place: *kept }
    examples:
      match: [git restore lib, git restore -SW lib, git restore --staged --no-staged lib]
      pass: [git restore --staged lib]

  - id: git.clean
    action: ask
    risk: warning
    clearable: true
    reason: Deletes untracked files, which git cannot give back.
    instead: git clean -nd
    match: { program: git, subcommand: clean, flags: --force|--interactive|--config=clean.requireForce*, place: *kept }
    examples:
      match: [git clean -xdf, git -c clean.requireForce=false clean -d]
      pass: [git clean -fdn]

  - id: git.rm-force
    action: ask
    risk: warning
    clearable: true
    reason: Deletes files together with their uncommitted changes ({target}).
    instead: git rm --cached FILE
    match: { program: git, subcommand: rm, flags: --force, without: --cached, place: *kept }
    examples:
      match: [git rm -rf lib]
      pass: [git rm lib/a.c, git rm -rf --cached lib]

  - id: git.stash-drop
    action: ask
    risk: warning
    clearable: true
    reason: Deletes stashed work.
    instead: git stash list
    match: { program: git, subcommand: stash drop|clear, place: *kept }
    examples:
      match: ["git stash drop stash@{2}", git stash clear]
      pass: [git stash pop, git stash push -m drop]

  - id: git.branch-delete
    action: ask
    risk: warning
    clearable: true
    reason: Deletes a branch even if it is not merged ({target}).
    instead: git branch -d BRANCH
    match:
      - { program: git, subcommand: branch, flags: -D, without: --remotes, place: *kept }
      - { program: git, subcommand: branch, flags: [--delete, --force], without: --remotes, place: *kept }
    examples:
      match: [git branch -D spike, git branch -df spike]
      pass: [git branch -d spike]

  - id: git.tag-delete
    action: ask
    risk: warning
    clearable: true
    reason: Deletes a tag, which may be all that keeps its commits ({target}).
    instead: git branch --contains TAG
    match: { program: git, subcommand: tag, flags: --delete, place: *kept }
    examples:
      match: [git tag -d before-rewrite]
      pass: [git tag -a v2 -m delete]

  - id: git.branch-reset
    action: ask
    risk: warning
    clearable: true
    reason: Points an existing branch elsewhere, leaving its commits on no branch.
    instead: git switch -c NEW-BRANCH
    match:
      - { program: git, subcommand: branch, flags: --force|-M|-C, without: --delete|-D, place: *kept }
      - { program: git, subcommand: checkout|switch, flags: -B|--force-create, place: *kept }
    examples:
      match: [git branch -f release HEAD~4, git checkout -B release, git switch -C release]
      pass: [git branch -m old new, git -C app switch release]

  - id: git.worktree-remove
    action: ask
    risk: warning
    clearable: true
    reason: Deletes a worktree together with its uncommitted changes ({target}).
    instead: git worktree remove FOLDER
    match: { program: git, subcommand: worktree remove, flags: --force, place: *kept }
    examples:
      match: [git worktree remove -f ../spike]
      pass: [git worktree remove ../spike]

  - id: git.overwrite-tree
    action: ask
    risk: danger
    reason: Overwrites or removes working files, uncommitted changes included.
    instead: git stash push --include-untracked
    match:
      - { program: git, subcommand: [checkout-index, submodule deinit|update], flags: --force, place: *kept }
      - { program: git, subcommand: read-tree, flags: [--reset, -u], place: *kept }
    examples:
      match: [git checkout-index -af, git read-tree -u --reset HEAD, git submodule deinit -f vendor/lib]
      pass: [git submodule update --init --recursive]

  - id: git.force-push
    action: ask
    risk: danger
    reason: Overwrites commits on the remote ({target}).
    instead: git push --force-with-lease
    match:
      - { program: git, subcommand: push, flags: --force|--mirror }
      - { program: git, subcommand: push, operands: +* }
    examples:
      match: [git push -uf origin main, sudo -u ci git -C app push --force, "git push origin +HEAD:release"]
      pass: [git push --force-with-lease, git push -nf, 'echo "git push -f"']

  - id: git.push-delete
    action: ask
    risk: danger
    reason: Deletes branches or tags on the remote ({target}).
    instead: git ls-remote origin
    match:
      - { program: git, subcommand: push, flags: --delete|--prune }
      - { program: git, subcommand: push, operands: ":*", except: "push * :" }
    examples:
      match: [git push origin -d spike, "git push origin :spike"]
      pass: ["git push origin HEAD:spike"]

  - id: git.rewrite-history
    action: ask
    risk: danger
    reason: Rewrites every commit, or deletes a ref with no check.
    instead: git clone --mirror . /tmp/rewrite.git
    match:
      - { program: git, subcommand: filter-branch|filter-repo, without: --analyze }
      - { program: git, subcommand: update-ref, flags: -d|--delete, clearable: true }
      - { program: git, subcommand: lfs migrate import|export, without: --no-rewrite }
      - { program: bfg }
    examples:
      match: [git filter-repo --path docs --invert-paths, git filter-branch --tree-filter true, git update-ref -d HEAD]
      pass: [git filter-repo --analyze]

  - id: git.expire
    action: ask
    risk: danger
    reason: Removes the records that lost commits are recovered from.
    instead: git gc
    match:
      - { program: git, subcommand: [reflog expire|delete|drop, prune] }
      - { program: git, subcommand: gc, flags: --prune=now|--prune=all }
    examples:
      match: [git reflog expire --expire-unreachable=now HEAD, git gc --prune=all, git prune]
      pass: [git reflog, git gc --aggressive, git remote prune origin]
