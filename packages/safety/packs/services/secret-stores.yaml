name: secret-stores
description: Vaults, password managers, key rings and certificates.

programs:
  &managers doppler|op|infisical|bw|bws|lpass|pass|chamber|akeyless|keepassxc-cli|secret-tool: { extractor: verbs }
  vault:
    {
      names: [bao],
      single_dash: true,
      harmless: [--output-curl-string, -h],
      subcommands: { print: { subcommands: { token: { extractor: token } } } },
    }
  doppler: &runs { subcommands: { run: { wraps: { dashes: true } } } }
  op: *runs
  infisical: *runs
  pass: { names: [gopass] }
  gpg: { names: [gpg2] }
  keytool: { single_dash: true }

  gh|fly: { subcommands: { auth: { subcommands: { token: &token { extractor: token } } } } }
  sops: { aliases: { -d: --decrypt, -i: --in-place }, extractor: token }
  heroku: { subcommands: { "auth:token": *token } }
  gcloud:
    subcommands:
      auth: &gcloud-auth
        subcommands:
          print-access-token|print-identity-token: *token
          application-default: { subcommands: { print-access-token: *token } }
      alpha|beta: { subcommands: { auth: *gcloud-auth } }
  az: { subcommands: { account: { subcommands: { get-access-token: *token } } } }
  aws:
    subcommands:
      ecr|ecr-public: { subcommands: { get-login-password: *token } }
      configure: { subcommands: { get: { subcommands: { aws_secret_access_key|aws_session_token: *token } } } }
  kubectl:
    subcommands:
      { whoami: *token, create: { subcommands: { token: *token } }, config: { subcommands: { view: *token } } }
  gh|glab: { subcommands: { auth: { subcommands: { status: *token } } } }

rules:
  - id: secret-stores.delete
    action: ask
    risk: danger
    reason: Deletes secrets, keys or their policies ({target}).
    match:
      - { program: vault, subcommand: "** delete|destroy|disable|deregister|remove-peer", except: read|list|path-help }
      - program: *managers
        subcommand: "** delete*|rm|remove|clear"
        except: run|exec|configure|plugin|account
        unless: ordinary-verb
      - { program: security, subcommand: delete-* }
      - { program: gpg, flags: --delete-s*|--delete-k* }
      - { program: ssh-add, flags: -D }
      - { program: keytool, flags: --delete }
      - { program: certbot, subcommand: delete|revoke }
    examples:
      match: [vault kv metadata delete secret/shop, vault secrets disable kv/, op item delete Stripe, pass rm -r work]
      pass: [vault kv undelete -versions=2 secret/shop, doppler run -- npm remove widget, gpg --list-keys]

  - id: secret-stores.revoke
    action: ask
    risk: warning
    reason: Revokes, rotates or seals live credentials ({target}).
    match:
      - program: vault
        subcommand: ["* revoke|rollback", operator seal|rekey|rotate, operator raft snapshot restore]
      - { program: artisan, subcommand: "key:generate", flags: --force }
      - { program: [doppler, op], subcommand: "** revoke|suspend|roll", except: run }
    examples:
      match: [vault lease revoke -prefix database/, vault operator seal, doppler configs tokens revoke ci]
      pass: [vault token lookup, vault operator unseal]

  # They print a bare value, with no name beside it that masking could go by.
  - id: secret-stores.reveal
    action: ask
    risk: warning
    reason: Shows a password or a private key from the user's own key store.
    match:
      - { program: security, subcommand: find-*-password, flags: -w|-g }
      - { program: security, subcommand: dump-keychain, flags: -d }
      - { program: security, subcommand: export }
      - { program: secret-tool, subcommand: lookup|search }
      - { program: keyring, subcommand: get }
      - { program: pass, subcommand: [show *, "*/* $"] }
      - { program: bw, subcommand: [get password|totp|notes, export] }
      - { program: op, subcommand: read, without: -o|--out-file }
      - { program: op, subcommand: item get, flags: --reveal }
      - { program: lpass, subcommand: show|export }
      - { program: gpg, flags: --export-secret-* }
    examples:
      match: [security find-internet-password -gs git.example.com, secret-tool lookup service mail, pass show work/vpn]
      pass: [security find-generic-password -s mail, security find-identity -v, pass ls, gpg --export --armor kim]

  - id: secret-stores.show-token
    action: ask
    risk: warning
    reason: Shows a decrypted secret, or the token that the user is logged in with.
    instead: Hand it straight to the program that needs it, as in GH_TOKEN=$(gh auth token) COMMAND.
    match: { request: shown-token }
    examples:
      match:
        - gh auth token
        - gh auth status -t
        - echo "$(gcloud auth print-access-token)"
        - heroku auth:token | tail -1
        - sops -d prod.enc.yaml | yq .db
        - echo host=example.com | git credential fill
      pass:
        - sops decrypt prod.enc.yaml | kubectl apply -f -
        - sops -e plain.yaml
        - GH_TOKEN=$(gh auth token) npm run notes
        - aws ecr get-login-password | docker login -u AWS --password-stdin registry.example.com
        - gh auth token > /dev/null && gh auth status
        - kubectl config view --minify
