name: windows
description: Windows disks, registry, backups and accounts. Its file commands meet the file system's rules.
rules:
  - id: windows.wipe-disk
    action: deny
    risk: danger
    reason: Erases a whole disk or volume.
    instead: pwsh -Command Get-Volume
    match:
      - { program: [format-volume, clear-disk] }
      - { program: format, operands: "*:|*:/|*:\\" }
    examples:
      match:
        - pwsh -c 'Format-Volume -DriveLetter E'
        - pwsh -c 'Get-Disk 1 | Clear-Disk -RemoveData'
        - 'cmd /c "format E: /q"'
      pass: [pwsh -c 'Format-Volume -DriveLetter E -WhatIf', pwsh -c 'Get-Process | Format-Table']

  - id: windows.partitions
    action: ask
    risk: danger
    reason: Changes a disk's partitions or how the machine boots.
    instead: pwsh -Command Get-Partition
    match:
      - { program: [diskpart, remove-partition, resize-partition, initialize-disk, remove-virtualdisk] }
      - { program: bcdedit, operands: /delete* }
    examples:
      match: [cmd /c "echo clean | diskpart", pwsh -c 'Remove-Partition -DriveLetter E']
      pass: [cmd /c "bcdedit /enum"]

  - id: windows.mirror
    action: ask
    risk: danger
    reason: Deletes whatever the destination has and the source lacks.
    instead: robocopy source destination /e
    match: { program: robocopy, operands: /mir|/MIR|/purge|/PURGE, except: "** /l" }
    examples:
      match: ['cmd /c "robocopy empty E:\photos /MIR"']
      pass: ['cmd /c "robocopy empty E:\photos /MIR /L"']

  - id: windows.system
    action: ask
    risk: danger
    reason: Removes backups, settings, accounts or virtual machines for good.
    instead: pwsh -Command Get-Help
    match:
      - { program: [vssadmin, wbadmin, reg, sc], subcommand: delete }
      - { program: wmic, subcommand: "** delete" }
      - { program: schtasks, subcommand: "** /delete" }
      - { program: net, subcommand: user|localgroup|share ** /delete }
      - { program: wsl, flags: --unregister }
      - {
          program:
            [clear-recyclebin, clear-eventlog, remove-itemproperty, remove-localuser, remove-aduser, remove-service],
        }
      - { program: [remove-vm, remove-azresourcegroup, remove-azvm, remove-s3bucket, unregister-scheduledtask] }
    examples:
      match: ['cmd /c "reg delete HKCU\Software\Acme /f"', wsl --unregister Ubuntu, pwsh -c 'Clear-RecycleBin -Force']
      pass: ['cmd /c "reg query HKCU\Software\Acme"', wsl --list]

  - id: windows.power
    action: ask
    risk: warning
    reason: Stops the machine, and whatever runs on it.
    instead: pwsh -Command Get-Process
    match: { program: [stop-computer, restart-computer] }
    examples:
      match: [powershell Restart-Computer -Force]
      pass: [powershell Get-ComputerInfo]
