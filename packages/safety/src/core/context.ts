import { type Approvals, createApprovals } from "./approvals.ts"
import { type Audit, createAudit } from "./audit.ts"
import type { Hooks } from "./hooks.ts"
import type { Host, Notice } from "./host.ts"
import { findProjectRoot } from "./locations.ts"
import { messageOf, printable } from "./text.ts"

/** Something that several features share. Its hooks, if it has any, run before every feature's. */
export type Service<T extends object> = (context: Context) => T & { hooks?: Hooks }

/** Masks secrets. Tool output that a `block` pattern matches becomes a notice. */
export type Redact = (text: string, kind?: "output") => string

/** What a feature gets besides its config: the host, and what features have in common. */
export interface Context {
  readonly host: Host
  readonly projectRoot: string
  readonly audit: Audit
  readonly approvals: Approvals
  /** For all text that we show or store. The feature that knows the secrets replaces it. */
  redact: Redact
  /** `host.notify`, with the text masked and made printable. */
  notify(notice: Notice): void
  /** Keeps an error of ours for the audit log and the health report. */
  recordError(where: string, error: unknown): void
  /** The one instance of a service. Call it while the feature is created, so that the service's hooks are merged. */
  use<T extends object>(service: Service<T>): T
}

const KEPT_ERRORS = 5

export function createContext(host: Host) {
  const services = new Map<unknown, { hooks?: Hooks }>()
  const errors: string[] = []
  const projectRoot = findProjectRoot(host.directory)
  const redact = (text: string) => context.redact(text)
  const audit = createAudit(projectRoot, redact, (error) => keepError("audit log", error))

  function keepError(where: string, error: unknown) {
    const line = `${where}: ${messageOf(error)}`
    const isNew = !errors.includes(line)
    if (isNew && errors.push(line) > KEPT_ERRORS) errors.shift()
    return isNew
  }

  const context: Context = {
    host,
    projectRoot,
    audit,
    approvals: createApprovals({ host, audit, redact }),
    redact: (text) => text,
    notify: (notice) => host.notify({ ...notice, text: printable(redact(notice.text)) }),
    recordError(where, error) {
      if (keepError(where, error))
        audit.write({ feature: "core", event: "error", reason: `${where}: ${messageOf(error)}` })
    },
    use<T extends object>(service: Service<T>) {
      if (!services.has(service)) services.set(service, service(context))
      return services.get(service) as T
    },
  }
  const serviceHooks = () => [...services.values()].map((service) => service.hooks ?? {})
  return { context, errors, serviceHooks }
}
