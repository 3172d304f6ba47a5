// What the refs, stashes and staged contents that went held, and nothing else does.
import { lossStampOf } from "../describe.ts"
import { bytesAt, exists, isLargeId, Pacer, statsOf } from "../disk.ts"
import { blobOf, bothSidesOf } from "../git/repository.ts"
import { AUTOSTASH, hasContent, isRemote, isStash, type StagedEntry } from "../git/status.ts"
import { isUnder } from "../paths.ts"
import { type Comparison, type Evidence, ROUTINE, type Verdict } from "./comparison.ts"
import { type Damage, damageToContent } from "./content.ts"
import type { DroppedRef, HistoryChange } from "./history.ts"

function judgeRef(
  ref: DroppedRef,
  { before, after }: HistoryChange,
  { call, held, state, journal }: Evidence,
): Verdict {
  if (isRemote(ref)) return { kind: "minor" }
  const blobs = ref.commits.flatMap((commit) => commit.blobs)
  const missing = new Set(blobs.filter((blob) => !held.has(blob)))
  if (missing.size && after) for (const { id } of state.files.values()) missing.delete(id)
  // An annotated tag has a message of its own.
  if (!ref.commits.length && ref.tag) return { kind: "minor" }
  if (!ref.commits.length) return ROUTINE

  const isAgents = ref.commits.every(({ id }) => journal.isAgents(id))
  const deletes = call.replaced.values().some((path) => !exists(path))
  // A popped stash is merged into the files.
  const isPopped = isStash(ref) && (call.popsStash || (ref.stashMessage === AUTOSTASH && !deletes))
  const isReplaced = !call.repositories.length && (ref.isRewritten ? !deletes : isPopped && !call.replaced.size)
  // With all its contents still there, only messages can go: those that the user wrote, and that no reflog keeps.
  const losesMessages = !isAgents && !ref.movedTo && !isPopped && !ref.stashMessage?.startsWith("WIP on ")
  if (after && blobs.length && !missing.size) return losesMessages ? { kind: "minor" } : ROUTINE
  if (ref.isFromReflog || isUnder(call.temporary, before.root) || isReplaced)
    return isAgents || !missing.size ? ROUTINE : { kind: "minor" }
  if (isAgents) return { kind: "agent" }
  const wasAsked = call.approved.has(ref.commit) || isUnder(call.approved, before.commonFolder)
  return { kind: "loss", isDestroyed: !isPopped, wasAsked }
}

export const judgeRefs = (evidence: Evidence): Comparison["refs"] =>
  new Map(
    evidence.histories.flatMap((history) =>
      history.dropped.map((ref) => [ref, judgeRef(ref, history, evidence)] as const),
    ),
  )

/** A staged content may be in no commit and no file. */
async function damageToStaged(
  entry: StagedEntry,
  isUnstaged: boolean,
  { before }: HistoryChange,
  evidence: Evidence,
): Promise<{ damage: Damage; size?: number }> {
  const { state, changes, held, checkpoint } = evidence
  const path = `${before.root}/${entry.path}`
  const file = state.files.get(path)
  const isInFile = file?.id === entry.blob || changes.get(path)?.before?.id === entry.blob
  if (!hasContent(entry) || held.has(entry.blob) || isInFile) return { damage: "none" }
  const env = checkpoint.objects.environmentOf(before)
  const content = (await blobOf(env.GIT_DIR, entry.blob, env)) ?? Buffer.alloc(0)
  const damage = await damageToContent({
    before: content,
    after: file && !isLargeId(file.id) && statsOf(path)?.isFile() ? bytesAt(path) : Buffer.alloc(0),
    committed: () => bothSidesOf(entry.path, before, env.GIT_DIR, env),
    isReverted: isUnstaged,
    isEdit: true,
  })
  return { damage, size: content.length }
}

export async function judgeStaged(evidence: Evidence): Promise<Comparison["staged"]> {
  const { call, journal, histories } = evidence
  const verdicts: Comparison["staged"] = new Map()
  for (const history of histories) {
    const { before, after, made } = history
    const now = new Map(after?.staged.map(({ path, blob }) => [path, blob]))
    const committed = new Set(made.flatMap((commit) => (commit.isStash ? [] : commit.blobs)))
    await new Pacer().each(before.staged, async (entry) => {
      const isCommitted = hasContent(entry) ? committed.has(entry.blob) : before.head !== after?.head
      if (now.get(entry.path) === entry.blob || isCommitted) return
      const path = `${before.root}/${entry.path}`
      const { damage, size } = await damageToStaged(entry, !now.has(entry.path) && !committed.size, history, evidence)
      const isAgents = journal.isAgents(entry.blob)
      const whose = isAgents ? "agent" : isUnder(call.temporary, path) ? "minor" : "loss"
      const kind = damage === "none" || (isAgents && damage === "some") ? "version" : whose
      const wasAsked = call.approved.has(lossStampOf(path, entry.blob)) || isUnder(call.approved, before.gitFolder)
      verdicts.set(entry, { path, size, kind, isDestroyed: kind === "loss" && damage === "most", wasAsked })
    })
  }
  return verdicts
}
