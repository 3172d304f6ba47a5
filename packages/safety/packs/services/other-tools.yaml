name: other-tools
description: Programs that no pack knows, when their subcommand can only mean destruction.

# Their operands are text, patterns, tests or new files. An entry makes them known, which keeps the rule below away.
programs:
  "[|[[|alias|cd|declare|echo|export|local|logger|printf|pushd|read|say|set|test|type|unset": {}
  ack|ag|ast-grep|awk|egrep|fd|fgrep|fzf|grep|jq|locate|pgrep|rg|sed|yq: {}
  basename|cat|code|diff|dirname|du|file|head|ls|mkdir|stat|tail|touch|tree|wc: {}
  apropos|claude|codex|info|man|pydoc|tldr|whatis|whereis|which: {}
  ctest|go|jest|mocha|pip|playwright|pytest|rspec|runtests.py|tox|unittest|vitest: {}

rules:
  - id: other-tools.destroy
    action: ask
    risk: warning
    reason: Its subcommand says that it destroys something ({target}).
    match:
      - program: "*"
        subcommand:
          - destroy|purge|wipe|nuke|obliterate|unpublish|decommission|*:destroy|*:delete|*:drop|*:purge|*:wipe|db:reset|delete-all|drop-all
          - "* destroy|purge|wipe|delete|terminate|decommission|delete-all"
          - "* * destroy|purge|wipe|delete"
          - cluster*|db|database*|bucket*|volume*|backup*|snapshot*|secret*|user*|instance*|server*|stack* rm|remove
          - db|database*|table*|schema*|index*|collection* drop|truncate|reset
          - delete|drop|remove cluster*|db|database*|bucket*|volume*|backup*|snapshot*|project*|instance*|server*|stack*|index*|table*
        except: &reads "** help|list|ls|get|show|search|find|grep|test|add|create|new|generate|explain|check|lint|format|build"
        without: &rehearses --dry-run|--dryrun|--what-if|--check|--plan|--preview|-n|-h|-k
      - { program: "*", subcommand: delete|drop, flags: --all|--force|--yes|-y, except: *reads, without: *rehearses }
      - { program: "*", flags: --delete-all|--drop-all|--drop-database|--drop-db|--wipe|--destroy, without: *rehearses }
    examples:
      match: [acmectl clusters delete eu-1, ./infra.sh destroy, acmectl db reset, acmectl delete --all]
      pass:
        - acmectl clusters delete eu-1 --dry-run
        - ./todo delete 3
        - echo please delete this
        - grep -rn purge src
        - mkdir purge

  # Inline scripts report such calls as the made-up program `sdk`.
  - id: other-tools.sdk
    action: ask
    risk: danger
    reason: The script calls a service's library to delete an index, a bucket or the like.
    match: { program: sdk, subcommand: delete }
    examples:
      match: [sdk delete]
      pass: [sdk list java]
