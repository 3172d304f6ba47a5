// The parts of OpenCode 1 that the adapter uses, as the running host has them; its published types differ.
import type { ToolArgs } from "../../plugin/hooks.ts"

export type Fields = Record<string, unknown>

export interface ModelRef {
  providerID: string
  modelID: string
  variant?: string
}

export interface UserMessage {
  role: "user"
  id: string
  sessionID: string
  agent: string
  model: ModelRef
  time: { created: number }
  system?: string
  format?: unknown
  tools?: Record<string, boolean>
}

export interface AssistantMessage {
  role: "assistant"
  id: string
  sessionID: string
  agent: string
  providerID: string
  modelID: string
  time: { created: number }
  error?: unknown
}

export interface TextPart {
  type: "text"
  text: string
  /** Written by the host or a plugin, not typed by the user. */
  synthetic?: boolean
}

export interface ToolPart {
  type: "tool"
  tool: string
  callID: string
  state: {
    status: string
    input: ToolArgs
    output?: string
    error?: string
    metadata?: Fields
    time?: { start?: number; compacted?: number }
  }
}

export type Part = TextPart | ToolPart | { type: "step-finish"; reason: string; cost: number } | { type: "file" }

export interface Message {
  info: UserMessage | AssistantMessage
  parts: Part[]
}

export interface SessionInfo {
  /** Of the OpenCode that made it. */
  version?: string
  id: string
  title: string
  parentID?: string
  cost?: number
}

/** A built-in tool gives `output` and `metadata`; an MCP tool gives `content`. */
export interface Result {
  output?: string
  metadata?: Fields
  content?: { type: string; text?: string; resource?: { text?: string } }[]
}

export interface StatusEvent {
  sessionID: string
  /** `next` is the time of the next try. */
  status: { type: "idle" | "busy" } | { type: "retry"; message: string; next: number }
}

export interface ErrorEvent {
  sessionID?: string
  error?: { name: string; data?: { message?: string; statusCode?: number } }
}

export type HostEvent =
  | { type: "session.created" | "session.deleted"; properties: { info: SessionInfo } }
  | { type: "session.status"; properties: StatusEvent }
  | { type: "session.error"; properties: ErrorEvent }
  | { type: "permission.asked"; properties: { id: string; sessionID: string; tool?: { callID: string } } }
  | { type: "permission.replied"; properties: { requestID: string; sessionID: string; reply: string } }
  | { type: "message.part.delta"; properties: { sessionID: string; delta: string } }
  | { type: "message.updated"; properties: { info: Message["info"] } }
  | { type: "message.part.updated"; properties: { part: Part & { sessionID: string } } }

export interface Config {
  shell?: string
  provider?: Fields
  enabled_providers?: string[]
  agent?: Record<string, Fields | undefined>
  permission?: Fields
  command?: Fields
  skills?: { paths?: string[] }
}

export interface Providers {
  providers: { id: string; models: Record<string, { variants?: Fields }> }[]
  default: Record<string, string>
}

/** The client answers a failed request with `error`; it does not throw. */
export type Reply<Data = unknown> = Promise<{ data?: Data; error?: unknown }>
type Call<Data = unknown> = (request: { path?: Record<string, string>; body?: Fields }) => Reply<Data>

export interface Client {
  session: {
    create: Call<SessionInfo>
    get: Call<SessionInfo>
    children: Call<SessionInfo[]>
    prompt: Call
    promptAsync: Call
    abort: Call
    delete: Call
  }
  config: { providers(): Reply<Providers> }
  tui: { showToast: Call }
  postSessionIdPermissionsPermissionId: Call
}

export interface ToolContext {
  sessionID: string
  ask(request: { permission: string; patterns: string[]; always: string[]; metadata: Fields }): Promise<void>
}

export async function dataOf<Data>(reply: Reply<Data>): Promise<Data | undefined> {
  const { data, error } = await reply
  if (error) throw new Error(`OpenCode answered ${JSON.stringify(error)}`)
  return data
}
