name: system
description: Power, services, processes, accounts, firewalls, scheduled jobs and the machine's own packages.

programs:
  # Its other verbs act in spite of the flag.
  systemctl:
    subcommands: { halt|poweroff|reboot|kexec|suspend|hibernate|rescue|emergency: { harmless: [--dry-run] } }
  # On Windows, -c takes a comment.
  shutdown: { harmless: [-c=, -k, --show] }
  kill: { extractor: kill }
  pkill: { names: [killall], single_dash: true }
  crontab: { values: [-u], extractor: crontab }
  iptables: { names: [ip6tables, iptables-legacy, iptables-nft, ebtables], values: [-t] }
  ufw: { harmless: [--dry-run] }
  apt: { names: [apt-get, aptitude, nala], values: [-o, -t, -c], harmless: [-s, --simulate, --dry-run, --just-print] }
  dnf: { names: [yum, microdnf, zypper], harmless: [--assumeno] }
  dpkg: { harmless: [--dry-run, --no-act, --simulate] }
  rpm: { harmless: [--test] }
  zypper: { harmless: [], subcommands: { remove|rm: { harmless: [-D, --dry-run] } } }
  pacman: { names: [yay, paru], harmless: [-p, --print] }
  # Their own manuals confirm none of those flags.
  nala|microdnf|yay|paru: { harmless: [] }
  brew: { commands: [uninstall|uninstal|remove|rm] }
  ip: { commands: ["l[ink]", "a[ddress]", "r[oute]", "f[lush]", "d[elete]", "se[t]"] }
  nmcli: { commands: ["c[onnection]", "n[etworking]", "del[ete]"] }
  conda|mamba|micromamba: { commands: [remove|uninstall] }
  dscl: { names: [sysadminctl], single_dash: true }

rules:
  - id: system.power
    action: ask
    risk: danger
    reason: Shuts down or restarts the machine, which ends everything that runs on it.
    match:
      - { program: [shutdown, reboot, poweroff, halt], place: &lasting [local, remote] }
      - { program: [init, telinit], subcommand: 0|1|6|s, place: *lasting }
      - program: systemctl
        subcommand: poweroff|reboot|soft-reboot|halt|kexec|suspend|hibernate|rescue|emergency|isolate
      - { program: launchctl, subcommand: reboot }
      - { program: ipmitool, subcommand: "** power off|cycle|reset" }
    examples:
      match: [sudo shutdown -h now, ssh web-1 sudo reboot, systemctl poweroff, init 0]
      pass: [shutdown -c, last reboot]

  - id: system.stop-service
    action: ask
    risk: warning
    reason: Stops or disables a service of the machine ({target}).
    instead: systemctl status NAME
    match:
      - { program: systemctl, subcommand: stop|disable|mask|kill, without: --user, place: *lasting }
      - { program: [service, rc-service], subcommand: "* stop", place: *lasting }
      - { program: brew, subcommand: services stop|kill, flags: --all }
      - { program: launchctl, subcommand: unload|bootout|remove|disable }
      - { program: [update-rc.d, chkconfig], subcommand: "* disable|remove|off" }
      - { program: supervisorctl, subcommand: [stop all, shutdown] }
      - { program: pm2, subcommand: [delete|del all, kill] }
    examples:
      match: [sudo systemctl disable --now sshd, service postgresql stop, pm2 delete all]
      pass: [sudo systemctl restart nginx, systemctl --user stop preview, pm2 delete web]

  - id: system.kill-all
    action: ask
    risk: warning
    reason: Kills processes wholesale, this agent included ({target}).
    instead: kill 12345
    match:
      - { program: kill, fact: unfiltered, place: *lasting }
      - { program: killall5, place: *lasting }
      - { program: pkill, flags: -u|-U|--user, subcommand: $, place: *lasting }
      - { program: pkill, flags: "-9|--KILL|--SIGKILL", without: -f|-P, place: *lasting }
      - program: pkill
        without: -P|-0|-1|--HUP|--SIGHUP|--USR1|--USR2
        operands: ".|node|bun|python|python3|java|ruby|bash|zsh|sh|opencode|code|ssh|sshd|tmux|systemd|init|launchd|docker*|containerd|postgres*|mysqld|mariadbd|mongod|redis-server|nginx|haproxy|Finder|WindowServer|Xorg"
        place: *lasting
      - { program: tmux, subcommand: kill-server, without: -L|-S }
      - { program: loginctl, subcommand: terminate-*|kill-* }
    examples:
      match: [kill -9 -1, sudo kill 1, killall -9 node, pkill -u deploy, tmux kill-server]
      pass: [kill -9 4242, kill -1 4242, kill %1, pkill -f 'node server.js', pkill vite, tmux -L test kill-server]

  - id: system.accounts
    action: ask
    risk: danger
    reason: Deletes an account or group, or changes who can log in to it ({target}).
    match:
      - { program: [userdel, deluser, groupdel, delgroup, chpasswd, ldapdelete], place: *lasting }
      - { program: passwd, without: -S|--status, place: *lasting }
      - { program: usermod, flags: -L|--lock|-p|--password|-e|--expiredate, place: *lasting }
      - { program: usermod, flags: -G|--groups, without: -a|--append, place: *lasting }
      - { program: chage, flags: -E|--expiredate, place: *lasting }
      - { program: [chsh, usermod], flags: -s=*/false|-s=*/nologin, place: *lasting }
      - { program: doveadm, subcommand: [expunge, mailbox delete] }
      - { program: gpasswd, flags: -d|--delete, place: *lasting }
      - { program: dscl, flags: --delete|--deleteUser }
    examples:
      match: [sudo userdel -r deploy, sudo passwd -l root, sudo usermod -G docker deploy]
      pass: [sudo usermod -aG docker deploy, passwd -S, docker run --rm debian userdel games]

  - id: system.firewall
    action: ask
    risk: danger
    reason: Drops firewall rules or cuts the network, which can lock you out.
    instead: sudo iptables-save
    match:
      - { program: iptables, flags: -F|--flush|-X|--delete-chain|-D|--delete }
      - { program: iptables, flags: -j=DROP|-j=REJECT, without: -s|--source|-d|-p|-m|-C }
      - { program: iptables, flags: -P|--policy, operands: DROP|REJECT }
      - { program: nft, subcommand: flush*|delete*|destroy* }
      - {
          program: ufw,
          subcommand: [disable|reset|delete, default deny|reject outgoing, deny|reject 22|22/tcp|ssh|openssh],
        }
      - { program: firewall-cmd, flags: --panic-on|--remove-*|--reset-to-defaults }
      - { program: pfctl, flags: -d|-F }
      - { program: ip, subcommand: [link set ** down, link|address|route flush|delete] }
      - { program: [ifconfig, nmcli], subcommand: ["** down", networking off, connection delete] }
      - { program: ifdown }
      - { program: route, subcommand: del|delete|flush }
      - { program: [tailscale, wg-quick], subcommand: down|logout }
    examples:
      match: [sudo iptables -t nat -F, sudo ufw --force reset, sudo nft flush ruleset, sudo ip link set eth0 down]
      pass: [sudo iptables -L -n, sudo ufw allow 443, ip route show]

  - id: system.protections
    action: ask
    risk: danger
    reason: Switches off one of the system's protections, or changes how it boots.
    match:
      - { program: setenforce, subcommand: 0|permissive }
      - { program: [csrutil, fdesetup], subcommand: disable }
      - { program: spctl, flags: --master-disable|--global-disable }
      - { program: [aa-teardown, aa-disable, rmmod, grub-install] }
      - { program: modprobe, flags: -r|--remove }
      - { program: sysctl, operands: kernel.*=* }
      - { program: [swapoff, umount], flags: -a|--all, place: *lasting }
      - { program: auditctl, flags: -D }
      - { program: nvram, flags: -c|-d }
      - { program: efibootmgr, flags: -B|--delete-bootnum }
    examples:
      match: [sudo setenforce 0, sudo spctl --master-disable]
      pass: [getenforce, csrutil status]

  - id: system.crontab
    action: ask
    risk: danger
    reason: Removes or replaces all of a user's scheduled jobs, with no copy kept.
    instead: (crontab -l; echo '0 3 * * * /path/to/job') | crontab -
    match: { program: crontab, flags: -r, place: *lasting }
    examples:
      match: [crontab -r, sudo crontab -u deploy -r, "echo '0 3 * * * backup' | crontab -"]
      pass: [crontab -l]

  - id: system.records
    action: ask
    risk: caution
    reason: Erases the system's logs, the shell's history or an application's settings.
    match:
      - { program: journalctl, flags: --vacuum-* }
      - { program: history, flags: -c }
      - { program: defaults, subcommand: delete }
      - { program: dconf, subcommand: reset, flags: -f }
    examples:
      match: [sudo journalctl --vacuum-time=1s, history -c]
      pass: [journalctl -u nginx, defaults read com.apple.dock]

  - id: system.devices
    action: ask
    risk: danger
    reason: Erases a phone, or every simulator.
    match:
      - { program: fastboot, subcommand: erase|format|flashall }
      - { program: fastboot, flags: -w }
      - { program: xcrun, subcommand: simctl erase|delete all }
    examples:
      match: [fastboot erase userdata, xcrun simctl erase all]
      pass: [fastboot devices, xcrun simctl delete unavailable]

  - id: system.remove-packages
    action: ask
    risk: warning
    reason: Uninstalls software for the whole machine ({target}).
    instead: apt-get remove --simulate PACKAGE
    match:
      - { program: [apt, dnf], subcommand: remove|purge|autoremove|autopurge|erase|rm, place: *lasting }
      - program: [apk, snap, flatpak, brew, port, choco, winget]
        subcommand: del|remove|uninstall|rm
        place: *lasting
      - { program: pacman, flags: -R|--remove, place: *lasting }
      - { program: dpkg, flags: -r|-P|--remove|--purge, place: *lasting }
      - { program: rpm, flags: -e|--erase, place: *lasting }
      - { program: rustup, subcommand: self uninstall }
      - { program: nix-collect-garbage, flags: -d|--delete-old }
      - { program: [conda, mamba, micromamba], subcommand: env remove }
      - { program: [conda, mamba, micromamba], subcommand: remove, flags: --all }
    examples:
      match: [sudo apt-get purge -y 'postgresql*', sudo pacman -Rns docker, brew uninstall --force postgresql]
      pass: [sudo apt-get install -y jq, apt-get -s remove jq, pip uninstall -y requests, brew cleanup]
