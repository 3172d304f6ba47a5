import { mkdirSync, renameSync } from "node:fs"
import { dirname, join } from "node:path"
import { sh } from "./project.ts"

// The archive holds a project and the store as the first release left them. Only the project's path is changed here.
const RELOCATE = `for ref in $(git for-each-ref --format='%(refname)'); do
  git read-tree $ref
  git update-index --cacheinfo 100644,$(git show $ref:manifest.json | sed "$MOVE" | git hash-object -w --stdin),manifest.json
  git update-ref $ref $(git log -1 --format=%B $ref | sed "$MOVE" | git commit-tree $(git write-tree))
done`

/** Unpacks the project to `folder`/project, and its four saves to `store`. */
export function unpackFirstRelease(folder, store) {
  sh(folder, `tar xzf ${join(import.meta.dirname, "first-release.tgz")} --no-same-owner`)
  sh(join(folder, "saves/store.git"), `MOVE=s,/tmp/sffmc-fixture/project,${join(folder, "project")},g; ${RELOCATE}`)
  mkdirSync(dirname(store), { recursive: true })
  renameSync(join(folder, "saves"), store)
}
