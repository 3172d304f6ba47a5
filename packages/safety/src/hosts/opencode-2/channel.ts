// The plugin's own events on the host's bus: toasts for the TUI, and markers for ourselves.
import type { Notice } from "../../core/host.ts"
import type { Api } from "./api.ts"

const CHANNEL_ID = "sffmc-safety"
const ANY_OBJECT = { schema: { type: "object" } }
const MARKER_TIMEOUT_MS = 5000

export const NOTICE_EVENT = `rpc.${CHANNEL_ID}.notice`
export const MARKER_EVENT = `rpc.${CHANNEL_ID}.marker`

export interface Channel {
  toast(notice: Notice): void
  /** Events lag behind hooks. This waits until all that were published before it have been handled. */
  catchUp(): Promise<void>
  markerArrived(marker: string): void
}

export function openChannel(api: Api): Channel {
  const waiting = new Map<string, () => void>()
  const definition = { id: CHANNEL_ID, methods: {}, events: { notice: ANY_OBJECT, marker: ANY_OBJECT } }
  const registration = Promise.try(() => api.rpc.register(definition, {})).catch(() => undefined)

  async function emit(name: string, data: object): Promise<boolean> {
    const sent = (await registration)?.events.emit(name, data).then(() => true)
    return (await sent?.catch(() => false)) ?? false
  }

  return {
    toast: ({ level, text, sessionID }) => void emit("notice", { level, text, ...(sessionID && { sessionID }) }),
    async catchUp() {
      const marker = crypto.randomUUID()
      const { promise, resolve } = Promise.withResolvers<void>()
      const timer = setTimeout(resolve, MARKER_TIMEOUT_MS)
      waiting.set(marker, resolve)
      if (await emit("marker", { marker })) await promise
      waiting.delete(marker)
      clearTimeout(timer)
    },
    markerArrived: (marker) => waiting.get(marker)?.(),
  }
}
