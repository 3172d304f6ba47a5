// Hosts keep text inside nested records that we must not change in place.

export function stringsIn(value: unknown, found: string[] = []): string[] {
  if (typeof value === "string") found.push(value)
  else if (isContainer(value)) for (const item of Object.values(value)) stringsIn(item, found)
  return found
}

/** A copy of `value` with other strings, in the order of `stringsIn`. Whatever is unchanged is shared. */
export function withStrings<Value>(value: Value, strings: readonly string[]): Value {
  let next = 0
  function rebuild(node: unknown): unknown {
    if (typeof node === "string") return strings[next++] ?? node
    if (!isContainer(node)) return node
    const before = Object.entries(node)
    const after = before.map(([key, item]) => [key, rebuild(item)] as const)
    if (after.every(([, item], index) => item === before[index]?.[1])) return node
    return Array.isArray(node) ? after.map(([, item]) => item) : Object.fromEntries(after)
  }
  return rebuild(value) as Value
}

function isContainer(value: unknown): value is object {
  return typeof value === "object" && value !== null && !ArrayBuffer.isView(value)
}
