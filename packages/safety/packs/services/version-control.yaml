name: version-control
description: Mercurial, Subversion, Perforce and Fossil. Git has a pack of its own.

programs:
  hg:
    names: [sl]
    values: [-I, -X, -r, -R]
    commands: ["pur[ge]|clean", "str[ip]", "rol[lback]", "rev[ert]", "up[date]|checkout|co"]
    # strip accepts -n and ignores it.
    subcommands: { revert|rollback: { harmless: [--dry-run, -n] }, purge: { harmless: [--print, -p] } }
  p4: { subcommands: { revert|clean: { harmless: [-n] } } }
  fossil: { commands: ["rev[ert]", "cle[an]"], subcommands: { clean: { harmless: [--dry-run, -n] } } }

rules:
  - id: version-control.discard
    action: ask
    risk: danger
    reason: Discards uncommitted work, or deletes from the repository's history.
    instead: hg shelve
    match:
      - { program: hg, subcommand: purge|clean|strip|rollback }
      - { program: hg, subcommand: revert|update|up|goto, flags: -C|--clean|--no-backup }
      - { program: svn, subcommand: [revert, "delete|del|rm|remove *://*"] }
      - { program: svn, subcommand: cleanup, flags: --remove-unversioned|--remove-ignored }
      - { program: [p4, fossil, bzr, brz], subcommand: revert|clean|obliterate }
    examples:
      match: [hg update --clean default, svn revert -R ., p4 obliterate -y //depot/old/...]
      pass: [hg purge --print, hg update default, svn cleanup]
