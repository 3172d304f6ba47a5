// Where OpenCode 1 and 2 keep what grows. Both use one data folder.
import { join } from "node:path"
import { hostDataFolder } from "./locations.ts"

export function hostStorage() {
  const folder = hostDataFolder()
  return {
    folder,
    logs: join(folder, "log"),
    savedOutput: [join(folder, "tool-output"), join(folder, "shell")],
    snapshots: join(folder, "snapshot"),
    /** Names of files directly in `folder`. */
    database: /\.db(?:-wal|-shm)?$/,
  }
}
