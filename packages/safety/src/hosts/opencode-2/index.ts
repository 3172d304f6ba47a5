import type { Start } from "../../core/plugin.ts"

export async function setup(_context: unknown, _start: Start): Promise<unknown> {
  return undefined
}
