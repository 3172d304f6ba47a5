name: infrastructure
description: Infrastructure as code, configuration management and schedulers.

programs:
  terraform: { names: [tofu, terragrunt, tflocal, terraspace], single_dash: true, harmless: [-h] }
  pulumi: { harmless: [-h], subcommands: { destroy|down|dn: { harmless: [--preview-only] } } }
  cdk: { names: [aws-cdk, cdktf, cdklocal] }
  serverless: { names: [sls] }
  ansible:
    aliases: { -m: --module-name, -a: --args }
    values: [--module-name, --args, -i, -u, -e, -l]
    harmless: [--check, -C, --list-hosts]
    extractor: ansible
  salt: { names: [salt-ssh, salt-call], extractor: salt }
  nomad:
    single_dash: true
    subcommands: { alloc: { subcommands: { exec: { values: [--task], wraps: { skip: 1, place: remote } } } } }
  kamal:
    { subcommands: { app|server: { subcommands: { exec: { values: [-d], wraps: { shell: true, place: remote } } } } } }
  consul: { single_dash: true }

rules:
  - id: infrastructure.destroy
    action: ask
    risk: danger
    reason: Destroys deployed infrastructure, and the data in it.
    instead: terraform plan -destroy
    match:
      - { program: terraform, subcommand: [destroy|destroy-all|down, run|run-all|stack ** destroy] }
      - { program: terraform, subcommand: "** apply", flags: --destroy|--replace }
      - { program: pulumi, subcommand: destroy|down|dn }
      - program: [cdk, serverless, sst, sam, azd, chalice, zappa, sceptre, rain]
        subcommand: destroy|remove|delete|down|undeploy|rm
      - { program: [amplify, ampx, copilot, eb], subcommand: [delete|remove|terminate, "* delete|remove"] }
      - { program: [sky, ray], subcommand: down }
      - { program: [kamal, juju], subcommand: [remove*|destroy-*|kill-*, "* remove"] }
      - { program: aws-nuke, except: inspect*|version }
      - { program: cloud-nuke, except: inspect*|version, without: --dry-run }
    examples:
      match:
        - tofu destroy -target=module.db
        - terraform apply -replace=aws_db_instance.main
        - terragrunt run --all -- destroy
        - pulumi -s prod down -y
        - npx sls remove --stage prod
      pass: [terraform plan -destroy, pulumi destroy --preview-only, npx cdk synth, terraform destroy -help]

  - id: infrastructure.apply-unseen
    action: ask
    risk: warning
    reason: Applies a plan that nobody has seen, which may replace or delete resources.
    instead: terraform plan -out=change.tfplan
    match:
      - { program: terraform, subcommand: "** apply|apply-all", flags: --auto-approve|--*non-interactive }
      - { program: pulumi, subcommand: up|update, flags: -y|--yes|-f|--skip-preview }
    examples:
      match: [terraform apply -auto-approve, pulumi up --yes]
      pass: [terraform apply change.tfplan, pulumi preview]

  - id: infrastructure.state
    action: ask
    risk: warning
    reason: Rewrites, unlocks or deletes the record of what is deployed ({target}).
    instead: terraform state list
    match:
      - program: terraform
        subcommand: [state rm|mv|push|replace-provider, force-unlock|taint, workspace|env delete]
      - { program: pulumi, subcommand: [state delete|remove|unprotect, stack|env rm|remove|import, cancel] }
    examples:
      match: [terraform state rm aws_s3_bucket.logs, terraform force-unlock -force 1234, pulumi stack rm prod]
      pass: [terraform state show aws_s3_bucket.logs, pulumi stack ls]

  - id: infrastructure.managed-hosts
    action: ask
    risk: warning
    reason: Removes from managed hosts, or takes them out of service ({target}).
    instead: ansible all -m file -a 'path=/srv/old state=absent' --check
    match:
      - { program: ansible, flags: --args=*state=absent*|--args=*state=stopped*|--module-name=*reboot }
      - program: ansible-playbook
        operands: "*destroy*|*teardown*|*decommission*"
        without: --check|-C|--syntax-check|--list-*
      - { program: ansible-playbook, flags: -e=*state=absent*|--extra-vars=*state=absent*, without: --check|-C }
      - { program: scancel, flags: -u|--user|--me|-p|--partition|-A|--account }
      - { program: knife, subcommand: "** delete" }
      - { program: salt, subcommand: "** system.reboot|system.halt|system.poweroff|file.remove|pkg.remove|pkg.purge" }
      - { program: salt-key, flags: -d|-D|--delete|--delete-all }
      - { program: nomad, subcommand: [stop, "** stop|delete|purge|drain|deregister"] }
      - { program: consul, subcommand: [leave|force-leave, "** delete|deregister|remove-peer|restore"] }
    examples:
      match:
        [ansible web -m user -a 'name=bob state=absent', nomad job stop -purge shop, consul kv delete -recurse app/]
      pass: [ansible all -m ping, ansible web -a uptime, ansible-playbook site.yml, nomad job status]
