name: wrappers
description: Programs that run other commands.
programs:
  sh|bash|zsh|dash|ksh|ash|mksh|fish|csh|tcsh:
    leading_flags: true
    aliases: { --command: -c }
    values: [-o, -O, --rcfile, --init-file]
    extractor: shell
  # Not `npx` and its like, which install, nor `nohup`, which writes a file.
  sh|bash|dash|zsh|sudo|doas|env|timeout|gtimeout|time|nice|ionice|stdbuf|xargs|command|builtin|exec|watch|noglob|nocorrect|repeat:
    only_wraps: {}
  source|.: { leading_flags: true, extractor: source }
  trap: {}
  hyperfine|concurrently: { values: [-n, -c, -w, -r, --names, --warmup, --runs], extractor: command-list }
  python|node|ruby|php|tsx: { extractor: script }

  sudo|doas|run0|pkexec:
    aliases: { -D: --chdir }
    values: [-u, -g, -h, -p, -r, -t, -C, -T, -U, -R, --user, --group, --host, --prompt, --role, --type, --close-from]
    wraps: { chdir: --chdir }
  sudo: { harmless: [-l, --list] }
  su: { aliases: { -c: --command }, values: [-s, -g], wraps: { flag: --command, shell: true } }
  runuser: { aliases: { -c: --command }, values: [-u, -s, -g], wraps: { flag: --command, dashes: true } }
  sg: { wraps: { flag: -c, skip: 1 } }
  gosu|su-exec|setuidgid|chrt|taskset|repeat: { wraps: { skip: 1 } }
  chroot: { values: [--userspec, --groups], wraps: { skip: 1, place: remote } }
  env:
    aliases: { -C: --chdir, -S: --split-string }
    values: [-u, --unset, -P, -a, --argv0]
    wraps: { flag: --split-string, skip: 0, chdir: --chdir }
  command: { harmless: [-v, -V], wraps: {} }
  exec: { values: [-a], wraps: {} }
  builtin|nohup|setsid|busybox|toybox|unbuffer|chronic|noglob|nocorrect|fakeroot|eatmydata|torsocks|cross-env|shx|corepack|rtk:
    wraps: {}
  time: { values: [-f, --format], file_flags: { -o: write, --output: write }, wraps: {} }
  timeout|gtimeout: { values: [-s, --signal, -k, --kill-after], wraps: { skip: 1 } }
  nice|ionice: { values: [-n, -c, -p, --adjustment, --class, --classdata], wraps: {} }
  stdbuf: { values: [-i, -o, -e, --input, --output, --error], wraps: {} }
  caffeinate: { values: [-t, -w], wraps: {} }
  strace|ltrace: { values: [-e, -o, -p, -s, -u, -E, -P], wraps: {} }
  xvfb-run: { values: [-n, -s, -e, -f], wraps: {} }
  proxychains|proxychains4: { values: [-f], wraps: {} }
  nsenter|unshare: { values: [-t, --target], wraps: {} }
  systemd-run: { values: [-u, --unit, -p, --property, -E, --setenv, --uid], wraps: {} }
  watch: { values: [-n, --interval], wraps: { shell: true } }
  flock: { aliases: { -c: --command }, values: [-w, --timeout, -E], wraps: { flag: --command, skip: 1 } }
  script: { aliases: { -c: --command }, wraps: { flag: --command, skip: 1 } }
  at: { values: [-f, -q, -t], wraps: { shell: true, dashes: true } }
  screen: { values: [-S, -c, -t], wraps: {} }
  tmux:
    values: [-L, -S, -f]
    subcommands:
      new|new-session|new-window|neww|split-window|run-shell:
        values: [-s, -n, -t, -x, -y, -e, -F]
        wraps: { shell: true, chdir: -c }
  wsl: { values: [-d, --distribution, -u, --user], wraps: { chdir: --cd } }
  xargs:
    leading_flags: true
    aliases: { "-0": --null, -a: --arg-file, -d: --delimiter, -n: --max-args, -i: --replace, -J: -I }
    values:
      [--arg-file, --delimiter, --max-args, -I, -E, -L, -P, -R, -S, -s, --max-procs, --max-chars, --process-slot-var]
    switches: [--null, --replace, -r, -t, -p, -x, --no-run-if-empty, --verbose]
    extractor: xargs
  parallel:
    leading_flags: true
    values: [-j, --jobs, -n, -N, -L, -P, -S, --sshlogin, -a, --colsep, --delay, --timeout, --joblog, --results, --halt]
    harmless: [--dry-run]
    extractor: parallel

  npx|bunx|pnpx: { aliases: { -c: --call }, values: [-p, --package], wraps: { flag: --call, skip: 0 } }
  npm:
    aliases: { -g: --global }
    values: [--prefix, -w, --workspace]
    subcommands:
      exec|x: { aliases: { -c: --call }, values: [--package], wraps: { flag: --call, skip: 0, chdir: --prefix } }
  pnpm|yarn|bun:
    aliases: { -C: --cwd, --dir: --cwd, -F: --filter, -e: --eval }
    values: [--cwd, --filter]
    extractor: package-bin
    subcommands:
      exec|dlx|x: { values: [--package], wraps: { chdir: --cwd } }
  dotenv|dotenvx|env-cmd: { values: [-e, -f, -v], wraps: {}, subcommands: { run: { wraps: {} } } }
  uv:
    values: [--project, --directory]
    subcommands:
      run: &uv-run
        values:
          [
            --with,
            --with-requirements,
            --with-editable,
            --from,
            -p,
            --python,
            --extra,
            --group,
            --package,
            --env-file,
            --index,
          ]
        wraps: { chdir: --directory }
        extractor: script-runner
      tool: { subcommands: { run: *uv-run } }
  uvx: *uv-run
  deno: { extractor: script-runner }
  pipx: { subcommands: { run: { extractor: script-runner } } }
  poetry|pipenv|pdm|pipx|hatch|rye|pixi|devbox: { values: [-C, --spec, -e], subcommands: { run: { wraps: {} } } }
  conda|mamba|micromamba: { subcommands: { run: { values: [-n, --name, -p, --prefix], wraps: { chdir: --cwd } } } }
  bundle|bundler|rbenv|pyenv|asdf|composer|opam|stack: { subcommands: { exec: { wraps: {} } } }
  direnv: { subcommands: { exec: { wraps: { skip: 1 } } } }
  mise: { subcommands: { exec|x: { wraps: { dashes: true } } } }
  nix-shell: { wraps: { flag: [--run, --command] } }

  ssh:
    values: [-b, -B, -c, -D, -E, -e, -F, -I, -i, -J, -L, -l, -m, -O, -o, -p, -Q, -R, -S, -W, -w]
    wraps: { skip: 1, shell: true, place: remote }
    only_wraps: { unless: -E|-F|-f|-o=*command* }
  sshpass: { values: [-p, -f, -d], wraps: {} }
  vagrant: { subcommands: { ssh: { wraps: { flag: [-c, --command], place: remote } } } }
  docker:
    values: [-H, --host, --context, --config, --log-level]
    subcommands:
      exec: &container-exec
        aliases: { -w: --workdir }
        values: [-e, --env, --env-file, -u, --user, --detach-keys, --index]
        wraps: { skip: 1, place: remote, chdir: --workdir }
        only_wraps: {}
      run: &container-run
        aliases: { -w: --workdir, -v: --volume }
        values:
          &container-values [
            -a,
            -c,
            -e,
            -h,
            -l,
            -m,
            -p,
            -u,
            --add-host,
            --cap-add,
            --cap-drop,
            --cidfile,
            --cpus,
            --cpuset-cpus,
            --device,
            --dns,
            --entrypoint,
            --env,
            --env-file,
            --expose,
            --gpus,
            --group-add,
            --health-cmd,
            --health-interval,
            --hostname,
            --ip,
            --ipc,
            --label,
            --link,
            --log-driver,
            --log-opt,
            --memory,
            --memory-swap,
            --mount,
            --name,
            --net,
            --network,
            --network-alias,
            --pid,
            --pids-limit,
            --platform,
            --publish,
            --pull,
            --restart,
            --runtime,
            --security-opt,
            --shm-size,
            --stop-signal,
            --sysctl,
            --tmpfs,
            --ulimit,
            --user,
            --userns,
            --volume,
            --volumes-from,
          ]
        wraps: { skip: 1, place: throwaway, chdir: --workdir }
      container: { subcommands: { exec: *container-exec, run: *container-run } }
      compose:
        subcommands:
          exec: *container-exec
          # A service's container has the project's volumes.
          run:
            { aliases: { -w: --workdir, -v: --volume }, values: *container-values, wraps: { skip: 1, place: remote } }
  kubectl:
    subcommands:
      exec|rsh:
        { values: [-c, --container, -n, --namespace, --context], wraps: { skip: 1, place: remote }, only_wraps: {} }
      debug: { wraps: { dashes: true, place: remote } }
      run: { wraps: { dashes: true, place: throwaway } }
