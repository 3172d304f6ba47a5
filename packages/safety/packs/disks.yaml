name: disks
description: Formatting, partitioning and wiping disks, pools and volumes.
programs:
  # To mkfs.fat, -n is the volume's name.
  mke2fs|mkfs.ext2|mkfs.ext3|mkfs.ext4: { values: [-L, -M, -E, -O, -T, -t, -U, -d], harmless: [-n] }
  mkfs.xfs: { values: [-L], harmless: [-N] }
  mkntfs|mkfs.ntfs: { values: [-L], harmless: [-n, --no-action] }
  wipefs: { aliases: { -a: --all, -o: --offset }, values: [-t, --types], harmless: [-n, --no-act] }
  fdisk: { harmless: [-l, --list, -s, --getsz, -V] }
  sfdisk: { harmless: [-l, --list, -d, --dump, -J, --json, -s, --show-size, -n, --no-act] }
  gdisk: { harmless: [-l] }
  cfdisk: { harmless: [-r, --read-only] }
  sgdisk: { harmless: [-P, --pretend] }
  parted: { values: [-a, --align] }
  zfs: { subcommands: { destroy: { harmless: [-n] } } }
  btrfs: { commands: ["su[bvolume]", "d[elete]", "dev[ice]", "ch[eck]"] }
  lvremove|vgremove|pvremove|lvreduce|lvresize|vgreduce|pvcreate: { harmless: [-t, --test] }
rules:
  - id: disk.overwrite
    action: deny
    risk: danger
    reason: Writes straight onto a disk ({target}), destroying its file systems.
    instead: Write an image file, and leave the device to the user.
    match: { files: { operation: [write, append, edit], class: device } }
    examples:
      match: [dd if=/dev/zero of=/dev/nvme0n1 bs=1M, xzcat os.img.xz > /dev/mmcblk0, cp os.iso /dev/disk4]
      pass: [dd if=/dev/sda of=/tmp/mbr.bin count=1, dd if=big.bin of=/dev/null]

  - id: disk.format
    action: deny
    risk: danger
    reason: Formats or wipes a disk ({target}).
    instead: Format an image file, and leave the device to the user.
    match:
      - { program: [mkfs, mke2fs, mkdosfs, mkntfs, mkswap, newfs, blkdiscard], operands: /dev/* }
      - { program: shred, files: { class: device } }
      - { program: wipefs, flags: --all|--offset, operands: /dev/* }
      - { program: sgdisk, flags: -Z|-z|-o|--zap*|--clear, operands: /dev/* }
      - { program: cryptsetup, subcommand: luksFormat|erase|luksErase, operands: /dev/* }
      - { program: nvme, subcommand: format|sanitize|delete-ns }
      - { program: hdparm, flags: --security-erase*|--trim-sector*|--write-sector }
      - { program: badblocks, flags: -w }
      - { program: diskutil, subcommand: [erase*|zeroDisk|randomDisk|secureErase|reformat|partitionDisk] }
    examples:
      match:
        [
          mkfs.xfs -f /dev/vdb,
          wipefs --all /dev/sdc,
          shred -n1 /dev/sda,
          sgdisk --zap-all /dev/sdc,
          diskutil eraseDisk APFS New disk4,
        ]
      pass: [mkfs.ext4 /tmp/test.img, wipefs /dev/sdc, diskutil list]

  - id: disk.partition
    action: ask
    risk: danger
    reason: Repartitions a disk ({target}), which can lose all that is on it.
    instead: lsblk -f
    match:
      - { program: [mkfs, mke2fs, mkswap, newfs, blkdiscard, wipefs], operands: "\uE000*" }
      - { program: [fdisk, sfdisk, gdisk, cfdisk, cgdisk, pvcreate], operands: [/dev/*, "\uE000*"] }
      - { program: sgdisk, flags: -d|-n|-l|-g|--delete|--new|--load-backup }
      - { program: parted, subcommand: "/dev/*|\uE000 ** mklabel|mktable|mkpart|rm|resizepart|resize|mkfs" }
      - { program: mdadm, flags: --zero-superblock|--create|-C|--stop|-S|--remove|-r|--fail|-f|--grow|-G }
      - { program: cryptsetup, subcommand: luksKillSlot|luksRemoveKey|reencrypt|luksHeaderRestore }
      - { program: dmsetup, subcommand: remove|remove_all|wipe_table|clear }
      - { program: diskutil, subcommand: [apfs delete*|erase*, mergePartitions|splitPartition] }
      - { program: xfs_repair, flags: -L }
      - { program: ddrescue, subcommand: "* /dev/*" }
    examples:
      match: [parted /dev/sdc rm 2, sfdisk /dev/sdc < layout, mdadm --zero-superblock /dev/sdc1, 'mkfs.ext4 "$DISK"']
      pass: [parted /dev/sdc print, fdisk -l, mdadm --detail /dev/md0]

  - id: disk.volume
    action: ask
    risk: danger
    reason: Destroys or shrinks a volume, pool or snapshot ({target}).
    instead: List the volumes, and leave the change to the user.
    match:
      - { program: [lvremove, vgremove, pvremove, lvreduce, vgreduce] }
      - { program: lvresize, flags: -L=-*|--size=-*|-l=-* }
      - { program: lvconvert, flags: --merge }
      - { program: lvm, subcommand: "*remove|*reduce" }
      - { program: zfs, subcommand: destroy|rollback }
      - { program: zfs, subcommand: receive|recv, flags: -F }
      - { program: zpool, subcommand: destroy|labelclear|remove|detach|create }
      - { program: btrfs, subcommand: [sub* del*, dev* del*|remove, rescue zero-log] }
      - { program: btrfs, subcommand: check, flags: --repair }
    examples:
      match:
        [lvremove -y vg0/data, zpool destroy tank, zfs rollback -r tank/db@monday, btrfs subvolume delete /mnt/snap]
      pass: [zfs destroy -nv tank/old, zfs list, btrfs subvolume list /mnt]
