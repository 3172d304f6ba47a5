name: registries
description: Package registries, where a version can never be published twice.

programs:
  npm: { harmless: [--dry-run] }
  pnpm: { harmless: [--dry-run] }
  yarn: { harmless: [--dry-run] }
  bun: { harmless: [--dry-run] }
  cargo: { harmless: [--dry-run, --undo] }
  poetry: { harmless: [--dry-run] }
  uv: { harmless: [--dry-run] }
  jfrog: { names: [jf], harmless: [--dry-run] }

rules:
  - id: registries.withdraw
    action: ask
    risk: danger
    reason: Withdraws a published package, or someone's access to it, which breaks those who depend on it ({target}).
    match:
      - program: [npm, pnpm, yarn]
        subcommand:
          - unpublish|deprecate
          - npm tag remove
          - owner|dist-tag|tag|team|org rm|remove|destroy
          - access|token revoke|delete
          - access set status=*
      - { program: [cargo, gem], subcommand: yank }
      - { program: [cargo, gem], subcommand: owner, flags: -r|--remove }
      - { program: [dotnet, nuget], subcommand: [nuget delete, delete] }
      - { program: [pod, vsce], subcommand: [trunk delete|deprecate, unpublish] }
      - { program: mix, subcommand: hex.retire }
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
        without: --dry-run
      - { program: yarn, subcommand: npm publish }
      - { program: [dart, flutter], subcommand: pub publish, without: -n|--dry-run }
      - { program: mix, subcommand: hex.publish, without: --dry-run }
      - { program: twine, subcommand: upload, without: -r=test*|--repository=test*|--repository-url=*test.* }
      - { program: [gem, nuget, dotnet, pod], subcommand: [push, nuget|trunk push] }
      - { program: mvn, subcommand: "** deploy|release:perform" }
    examples:
      match: [npm publish --access public, twine upload dist/*, cargo publish]
      pass: [npm pack, cargo publish --dry-run, twine upload -r testpypi dist/*, dotnet publish -c Release]
