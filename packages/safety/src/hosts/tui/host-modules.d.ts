// Both TUIs provide these modules to their plugins; they are not dependencies of ours.

declare module "solid-js" {
  export function createSignal<Value>(value: Value): [() => Value, (value: Value) => void]
  export function createEffect(run: () => void): void
  export function onCleanup(run: () => void): void
}

declare module "@opentui/solid" {
  export function createElement(tag: string): object
  export function insert(parent: object, content: () => string): void
  export function setProp(element: object, name: string, value: unknown): void
}
