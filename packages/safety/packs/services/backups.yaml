name: backups
description: Backup and sync tools.

programs:
  restic:
    names: [rustic]
    values: [-r, --repo, -p, -H, -o]
    subcommands: { forget|prune|rewrite: { harmless: [--dry-run, -n] }, restore: { harmless: [--dry-run] } }
  borg: { names: [borgmatic], values: [-a, -P], subcommands: { delete|prune|recreate: { harmless: [--dry-run, -n] } } }
  rclone: { harmless: [--dry-run, -n] }
  pgbackrest: { subcommands: { expire: { harmless: [--dry-run] } } }
  duplicity: { harmless: [--dry-run] }
  dvc: { subcommands: { gc: { harmless: [--dry] } } }

rules:
  - id: backups.delete
    action: ask
    risk: danger
    reason: Deletes backups, or a key that opens them ({target}).
    instead: restic forget --keep-last 7 --dry-run
    match:
      - { program: restic, subcommand: [forget|prune, key remove] }
      - { program: restic, subcommand: rewrite|unlock, flags: --forget|--remove-all }
      - { program: borg, subcommand: delete|rdelete|repo-delete|prune|compact|recreate|break-lock }
      - { program: [velero, kopia], subcommand: [delete|uninstall, "* delete|remove|rm|expire"] }
      - { program: [duplicity, duplicacy, rdiff-backup], subcommand: remove*|cleanup|prune }
      - { program: [rdiff-backup, tarsnap], flags: --remove-older-than|-d|--nuke }
      - { program: [pgbackrest, barman, wal-g], subcommand: expire|stanza-delete|delete }
      - { program: [tmutil, snapper], subcommand: delete*|thinlocalsnapshots|disable|rollback }
      - { program: pgbackrest, subcommand: restore, flags: --delta|--force }
      - { program: dvc, subcommand: destroy|gc }
      - { program: timeshift, flags: --delete|--delete-all|--restore }
    examples:
      match:
        - restic -r /mnt/backup forget 4bba301e
        - borg prune --keep-daily 7 /mnt/backup
        - kopia snapshot delete k1 --delete
      pass: [restic snapshots, borg prune -n --keep-daily 7 /mnt/backup, velero backup create nightly]

  - id: backups.sync
    action: ask
    risk: danger
    reason: Deletes files at the source or the destination of a transfer ({target}).
    instead: rclone copy SOURCE remote:DESTINATION
    match:
      - { program: rclone, subcommand: sync|bisync|move|moveto|delete|deletefile|purge|cleanup|dedupe|rmdirs }
      - { program: restic, subcommand: restore, flags: --delete }
    examples:
      match: ["rclone sync photos drive:photos", "rclone delete drive:photos --min-age 30d"]
      pass: ["rclone sync -n photos drive:photos", "rclone ls drive:photos"]
