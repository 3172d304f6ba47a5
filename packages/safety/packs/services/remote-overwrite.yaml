name: remote-overwrite
description: Copies that may replace files on another machine. Every deploy by hand is one.
optional: true

rules:
  - id: remote-overwrite.copy
    action: ask
    risk: warning
    reason: May replace files on another machine ({target}), where no copy is saved.
    instead: rsync -a --backup --backup-dir=before-deploy SOURCE HOST:FOLDER
    match:
      - { program: scp, files: { operation: write, class: [remote, home] } }
      # If the source is here, the destination is not.
      - { program: scp, except: "*:*", files: { operation: write, class: unknown } }
      - {
          program: rsync,
          files: { operation: write, class: [remote, home] },
          without: --ignore-existing|--backup|--backup-dir|-b,
        }
      - { program: gcloud, subcommand: "** compute scp ** *:* $" }
      - { request: transfer, subcommand: put|mput|reput }
    examples:
      match:
        - scp app.conf web1:/srv/app/
        - rsync -az site/ deploy@web1:site
        - "scp -r site web1:"
        - scp app.conf "$HOST:/srv/app/"
        - scp app.conf "$TARGET"
        - scp app.conf '[::1]:/srv/app/'
        - scp app.conf web1:/root
        - gcloud compute scp --zone a app.conf web1:/srv/app/
        - echo 'put app.conf' | sftp web1
      pass:
        - scp web1:/srv/app/app.log .
        - scp web1:/srv/app/app.log "$OUT"
        - scp web1:/srv/app/app.log ~
        - scp build.tgz web1:/tmp/
        - scp build.tgz web1:/tmp
        - gcloud compute scp web1:/srv/app/app.log .
        - rsync -azn site/ web1:site
        - rsync -a --ignore-existing photos/ nas:photos
