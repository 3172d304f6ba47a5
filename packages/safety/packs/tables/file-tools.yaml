name: file-tools
description: What common programs do to the files that they are given.
programs:
  cat|tac|nl|head|tail|less|more|most|bat|batcat|view|vi|vim|nvim|nano|xxd|od|hexdump|hd|strings|base32|paste|column|fold|fmt|pr|rev|expand|uniq|comm|join|diff|sdiff|colordiff|look|shuf|split|iconv|zcat|bzcat|xzcat|zless|uuencode|pv|glow|pygmentize|xclip|emacs:
    { files: read }
  cut: { values: [-d, -f, -c, -b], extractor: cut }
  base64: { files: read, switches: [-d, -D, --decode] }
  sort: { files: read, values: [-k, -t, -S, -T], file_flags: { -o: write, --output: write } }
  gzip|bzip2|xz|zstd: { files: read }
  grep:
    names: [egrep, fgrep, zgrep, ggrep]
    aliases:
      &grep-aliases {
        -e: --expression,
        --regexp: --expression,
        -f: --file,
        -q: --quiet,
        --silent: --quiet,
        -c: --count,
        -l: --files-with-matches,
      }
    values:
      &grep-values [
        --expression,
        --include,
        --exclude,
        --exclude-dir,
        -A,
        -B,
        -C,
        -m,
        --after-context,
        --before-context,
        --context,
        --max-count,
      ]
    file_flags: { --file: read }
    extractor: grep
  rg|ag|ack:
    aliases: { <<: *grep-aliases, -g: --include, --glob: --include, --iglob: --include }
    values:
      [
        --expression,
        --include,
        -A,
        -B,
        -C,
        -m,
        -t,
        -T,
        -r,
        -j,
        -M,
        --type,
        --type-not,
        --replace,
        --after-context,
        --before-context,
        --context,
        --max-count,
        --max-depth,
        --ignore-file,
      ]
    file_flags: { --file: read }
    extractor: grep
  sed:
    names: [gsed]
    aliases: { -e: --expression, -f: --file, -i: --in-place }
    values: [--expression, --file]
    extractor: text-program
  awk: { aliases: { -f: --file, -i: --include }, values: [--file, --include, -F, -v], extractor: text-program }
  jq|yq: { aliases: { -f: --file, -i: --in-place, --inplace: --in-place }, values: [--file], extractor: text-program }
  perl:
    { aliases: { -e: --expression, -E: --expression, -i: --in-place }, values: [--expression], extractor: text-program }

  rm:
    names: [grm]
    abbreviations: true
    aliases: { -r: --recursive, -R: --recursive, -f: --force }
    switches: [--no-preserve-root, -v, -i, -d]
    files: delete
  unlink: { files: delete }
  shred|srm: { aliases: { -r: --recursive }, values: [-n, -s, --iterations, --size], files: delete }
  rimraf|del-cli: { extractor: delete-tree }
  del-cli: { harmless: [--dry-run] }
  ssh-keygen: { values: [-t, -b, -N, -C, -f, -m, -a], extractor: ssh-keygen }
  trash|trash-put: { files: move }
  find: { names: [gfind], leading_flags: true, single_dash: true, extractor: find }
  fd: { names: [fdfind], aliases: { -e: --extension }, values: [--extension, -t, --type, -d, -E], extractor: fd }
  cp|mv|ln|install:
    abbreviations: true
    aliases:
      {
        -r: --recursive,
        -R: --recursive,
        -a: --recursive,
        --archive: --recursive,
        -f: --force,
        -n: --no-clobber,
        -t: --target-directory,
        -T: --no-target-directory,
      }
    values: [--target-directory, -S, --suffix]
    extractor: copy
  install: { aliases: { -d: --directory }, values: [-m, -o, -g, --mode, --owner, --group] }
  ln: { aliases: { -n: --no-target-directory } }
  rsync:
    aliases:
      { -r: --recursive, -a: --recursive, --archive: --recursive, -n: --dry-run, --ignore-existing: --no-clobber }
    values:
      [
        -e,
        --rsh,
        -f,
        --filter,
        --exclude,
        --include,
        --exclude-from,
        --include-from,
        --files-from,
        --rsync-path,
        --port,
        --bwlimit,
        --timeout,
        --chmod,
        --chown,
        --link-dest,
        --backup-dir,
        --log-file,
        --password-file,
      ]
    harmless: [--dry-run, --list-only]
    extractor: copy
  scp: { names: [pscp], aliases: { -r: --recursive }, values: [-P, -i, -o, -F, -J, -l, -c, -S], extractor: copy }
  dd|dcfldd: { extractor: dd }
  tee: { aliases: { -a: --append }, extractor: tee }
  sponge: { files: write }
  truncate: { aliases: { -s: --size }, values: [--size, -r, --reference], extractor: truncate }
  mkdir: { values: [-m, --mode], extractor: mkdir }
  touch: { values: [-d, -t, -r, --date, --reference], files: create }
  mktemp: { values: [-p, --suffix], switches: [-d, -t, -u, -q, --tmpdir, --directory] }
  chmod|chown|chgrp|chattr: { abbreviations: true, aliases: { -R: --recursive }, extractor: chmod }
  setfacl: { aliases: { -R: --recursive }, values: [-m, -x, -M, -X, --modify, --set], files: chmod }
  tar:
    aliases: { -f: --file, -C: --directory, -x: --extract, -c: --create }
    values: [--file, --directory, --exclude, -X, -T]
    extractor: tar
  zip: { values: [-P], extractor: zip }
  unzip: { file_flags: { -d: append } }
  patch: { values: [-p, -i, -d, -o, -r, -F], harmless: [--dry-run], extractor: patch }
  curl:
    aliases: { -o: --output, -T: --upload-file, -k: --insecure }
    file_flags: { --output: write, --upload-file: read }
    extractor: upload
  wget: { file_flags: { -O: write, --output-document: write, --post-file: read, --body-file: read } }
  openssl:
    single_dash: true
    file_flags: { --out: write, --keyout: write }
    subcommands:
      rsa|ec|pkey|pkcs8|pkcs12|enc|base64: { values: [--in], extractor: openssl-key }
  aws: { subcommands: { s3: { subcommands: { cp|mv|sync: { files: read } } } } }
  docker|kubectl|gsutil|mc: { subcommands: { cp: { files: read } } }
  rclone: { subcommands: { copy|copyto: { files: read } } }
  gh: { subcommands: { gist: { subcommands: { create: { files: read } } } } }
  apply_patch|applypatch: { extractor: apply-patch }
