name: registries
description: Package registries, where a version can never be published twice.

programs:
  npm:
    commands:
      - unp[ublish]
      - dep[recate]
      - pu[blish]
      - ow[ner]|author
      - dist-tag|dist-tags|distTag|distTags
      - tea[m]
      - or[g]|ogr
      - ac[cess]
      - to[ken]
      - uni[nstall]|un|unlink|remove|rm|r
      - in[stall]|i|add
      - run|run-s[cript]|runScript|rum|urn
      - exe[c]|x
      - ini[t]|cr[eate]|innit
    subcommands:
      publish|unpublish: { harmless: [--dry-run] }
      run: { help: [] }
  # All that follows a script's name goes to the script, which may ignore it.
  pnpm|yarn|bun:
    help: [help]
    subcommands:
      publish|unpublish|deprecate|dist-tag|owner|tag|team|access|npm|remove|rm|uninstall|create: { help: [--help] }
  # Yarn 1 publishes in spite of --dry-run.
  yarn: { subcommands: { npm: { subcommands: { publish: { harmless: [--dry-run, -n] } } } } }
  pnpm|bun|poetry|uv|deno|jsr: { subcommands: { publish: { harmless: [--dry-run] } } }
  cargo: { subcommands: { publish: { values: [-p, -F], harmless: [--dry-run, -n] }, yank: { harmless: [--undo] } } }
  gem: { commands: ["y[ank]", "pu[sh]", "ow[ner]"] }
  jfrog: { names: [jf], subcommands: { rt: { subcommands: { del|delete: { harmless: [--dry-run] } } } } }

rules:
  - id: registries.withdraw
    action: ask
    risk: danger
    reason: Withdraws a published package, or access to it ({target}).
    match:
      - program: [npm, pnpm, yarn]
        subcommand:
          - unpublish|deprecate
          - npm tag remove
          - owner|dist-tag|tag|team|org rm|r|remove|del|d|destroy
          - access|token revoke|delete|rm|remove
          - access set status=*
      - { program: [cargo, gem], subcommand: yank }
      - { program: [cargo, gem], subcommand: owner, flags: -r|--remove }
      - { program: [dotnet, nuget], subcommand: [nuget delete, delete] }
      - { program: [pod, vsce], subcommand: [trunk delete|deprecate, unpublish] }
      - { program: mix, subcommand: hex.retire }
      - { program: mix, subcommand: hex.publish, flags: --revert }
      - { program: [jfrog, cloudsmith, anaconda], subcommand: [delete|remove|rm, rt del|delete|repo-delete|rdel] }
      - { program: [hf, huggingface-cli], subcommand: repo* ** delete }
    examples:
      match:
        - npm unpublish widget@1.2.0
        - cargo yank --version 1.2.0
        - gem yank widget -v 1.2.0
        - dotnet nuget delete Widget 1.2.0
      pass: [npm uninstall widget, cargo yank --version 1.2.0 --undo, npm owner ls widget]

  - id: registries.publish
    action: ask
    risk: warning
    reason: Publishes a package, which cannot be taken back.
    instead: npm publish --dry-run
    match:
      - program:
          [npm, pnpm, yarn, bun, cargo, poetry, uv, hatch, flit, pdm, lerna, changeset, vsce, ovsx, gradle, deno, jsr]
        subcommand: publish
      - { program: yarn, subcommand: npm publish }
      - { program: [dart, flutter], subcommand: pub publish, without: -n|--dry-run }
      - { program: mix, subcommand: hex.publish, without: --dry-run }
      - { program: twine, subcommand: upload, without: -r=test*|--repository=test*|--repository-url=*test.* }
      - { program: [gem, nuget, dotnet, pod], subcommand: [push, nuget|trunk push] }
      - { program: mvn, subcommand: "** deploy|release:perform" }
    examples:
      match: [npm publish --access public, twine upload dist/*, cargo publish]
      pass: [npm pack, cargo publish --dry-run, twine upload -r testpypi dist/*, dotnet publish -c Release]
