import type { Start } from "../../core/plugin.ts"

export async function server(_input: unknown, _start: Start): Promise<object> {
  return {}
}
