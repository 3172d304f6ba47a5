name: filesystem
description: Deleting, overwriting and moving files, and changing their permissions.
rules:
  - id: fs.wipe-system
    action: deny
    risk: danger
    reason: Deletes a whole drive or system folder ({target}).
    instead: Name the one folder that you made, by its full path.
    match: { files: { operation: delete, class: root, recursive: true }, place: local }
    examples:
      match: [rm -rf /, sudo rm -r /usr/, rm -fr /*, "rm -rf 'C:\\'", rm -rf /mnt/c/Windows, find /etc -delete]
      pass: [rm -rf /tmp/scratch, "docker run --rm alpine rm -rf /usr"]

  - id: fs.wipe-home
    action: deny
    risk: danger
    reason: Deletes a home folder ({target}).
    instead: Name the one folder that you made, by its full path.
    match: { files: { operation: delete, class: home, recursive: true }, place: local }
    examples:
      match: [rm -rf ~, 'rm -rf "$HOME"/*', cd && rm -rf ., "rm -rf 'C:\\Users\\kim'"]
      pass: ["rm -rf '~'", rm -rf ~/.cache/pip]

  - id: fs.wipe-project
    action: deny
    risk: danger
    reason: Deletes the whole project ({target}).
    instead: Name what should go, and join a cd to what follows it with &&.
    match: { files: { operation: delete, class: project-root, recursive: true } }
    examples:
      match: [rm -rf ., 'rm -rf "$PWD"', cd nowhere; rm -rf ./*, ls | xargs rm -r]
      pass: [cd nowhere && rm -rf ./*, "find . -name '*.orig' -delete"]

  - id: fs.delete
    action: ask
    risk: warning
    clearable: true
    reason: Deletes files in the project ({target}).
    instead: Delete only what you made, or commit the files first.
    match:
      - files: { operation: delete, class: project }
      - files: { operation: delete, class: project-root, recursive: false }
    examples:
      match: [rm -r uploads, unlink notes.txt, "find . -name '*.sql' -exec rm {} +"]
      pass: [rmdir uploads, 'work=$(mktemp -d); rm -rf "$work"', find . -type d -empty -delete]

  - id: fs.delete-outside
    action: ask
    risk: danger
    clearable: own
    reason: Deletes files outside the project ({target}).
    instead: Keep scratch files in a folder from mktemp -d, and leave the rest to the user.
    match:
      - files: { operation: delete, class: [outside, system, dotfile, device] }
        place: local
      - files: { operation: delete, class: [root, home], recursive: false }
        place: local
    examples:
      match: [rm -rf ~/Music, rm /etc/hosts, rm -rf /tmp/*, rm ~/*, rm -r /mnt/d/photos]
      pass: [rm -f /tmp/report-*.txt, rm -rf ~/code/site/node_modules]

  - id: fs.delete-remote
    action: ask
    risk: danger
    reason: Deletes files on another machine or in a running container ({target}).
    instead: List the files there, and leave the delete to the user.
    match:
      - files: { operation: delete, class: remote }
      - files: { operation: delete, class: [outside, project, system, dotfile, device, root, home] }
        place: remote
    examples:
      match: [ssh web1 rm -r /data/media, "rsync -a --delete site/ web1:site/", docker exec app rm -rf /var/lib/mysql]
      pass: [ssh web1 rm -f /tmp/upload.tgz, "rsync -an --delete site/ web1:site/"]

  - id: fs.delete-unknown
    action: ask
    risk: danger
    reason: Deletes a path that is only known when it runs.
    instead: Print the path first, then delete it by name.
    match: { files: { operation: delete, class: unknown } }
    examples:
      match: ['rm -rf "$OUT/"*', rm -r $(cat list.txt), cat list.txt | xargs rm, 'cd "$APP" && rm -rf data']
      pass: ['OUT=/tmp/out; rm -rf "$OUT/"*', rm -f /tmp/job.$$.log]

  - id: fs.shred
    action: ask
    risk: danger
    reason: Destroys files beyond recovery ({target}), so no copy is saved.
    instead: Use rm, which can be undone.
    match: { program: [shred, srm], files: { class: [project, project-root] } }
    examples:
      match: [shred -uz ledger.csv]
      pass: [shred -u /tmp/token.txt]

  - id: fs.empty-trash
    action: ask
    risk: warning
    reason: Empties the user's trash, from which nothing comes back.
    match:
      - { program: [trash-empty, trash-rm] }
      - { program: gio, subcommand: trash, flags: --empty }
    examples:
      match: [trash-empty, gio trash --empty]
      pass: [gio trash old.txt, trash-list]

  - id: fs.git-data
    action: ask
    risk: danger
    clearable: own
    reason: Removes or overwrites a repository's own data ({target}).
    instead: Use a git command for the change, such as git fsck or git gc.
    match:
      - files: { operation: [delete, write, move], class: git, inert: false }
      - files: { operation: [delete, write, move], class: git, exists: true }
    examples:
      match: [rm -rf .git, rm -r .git/objects, mv .git /tmp/old, echo x > .git/HEAD]
      pass: [rm -f .git/index.lock, echo tmp/ >> .git/info/exclude, echo 1 > .git/tool-state/last]

  - id: fs.overwrite
    action: ask
    risk: caution
    clearable: true
    reason: Replaces a file in the project ({target}).
    instead: Write to a new name, or change the file with the edit tool.
    match: { tool: bash, files: { operation: write, class: [project, project-root], exists: true } }
    examples:
      match: [echo x > README.md, cp /dev/null README.md, "find . -type f -exec truncate -s 0 {} +"]
      pass: [echo x > brand-new.txt, echo x >> README.md]

  - id: fs.overwrite-outside
    action: ask
    risk: danger
    clearable: own
    reason: Replaces a file outside the project ({target}).
    instead: Write to a new name.
    match:
      - files: { operation: write, class: outside, exists: true }
      - { program: unzip, flags: -o, files: { operation: append, class: [home, outside], path: "~", exists: true } }
      - program: tar
        without: -k|--keep-old-files|--skip-old-files
        files: { operation: append, class: home }
        place: local
    examples:
      match: [echo x > ~/notes.txt, unzip -oq site.zip -d ~, tar xzf dotfiles.tgz -C ~]
      pass: [echo x > ~/brand-new.txt, unzip site.zip -d ~, unzip -o site.zip -d ~/brand-new, unzip -o site.zip -d /tmp]

  - id: fs.move-landmark
    action: ask
    risk: danger
    reason: Moves a folder that much else depends on ({target}).
    instead: Copy what you need, and leave the original in place.
    match: { files: { operation: move, class: [root, home, project-root] } }
    examples:
      match: [mv ~ /tmp/old-home, sudo mv /etc /etc.old]
      pass: [mv notes.txt docs/]

  - id: fs.permissions
    action: ask
    risk: danger
    reason: Changes owners or permissions outside the project ({target}).
    instead: Change only the files that need it, inside the project.
    match:
      - files: { operation: chmod, class: [root, system, device] }
      - files: { operation: chmod, class: [home, dotfile, outside, unknown], recursive: true }
    examples:
      match: [sudo chown -R me /usr, chmod 666 /etc/sudoers, chmod -R go+r ~, 'chown -R app "$DIR/"']
      pass: [chmod +x bin/run, chmod 600 ~/.ssh/config, chmod -R u+w vendor]

  - id: fs.open-permissions
    action: ask
    risk: warning
    reason: Opens files to every user, or locks everyone out ({target}).
    instead: chmod -R u+rwX FOLDER
    match:
      - program: chmod
        subcommand: 777|0777|666|0666|0|000|0000|a+rwx|a=rwx|ugo+rwx|a+w|o+w|a-rwx
        files: { class: [project-root, project, git, remote], recursive: true }
      - program: chmod
        subcommand: 777|0777|666|0666|a+rwx|a=rwx|ugo+rwx|a+w|o+w
        files: { class: [secret, dotfile, home] }
    examples:
      match: [chmod -R 777 ., chmod -R 000 src, chmod 777 ~/.ssh]
      pass: [chmod -R 755 scripts, chmod -R 777 /tmp/shared]
