// OpenCode 2 loads a plugin folder only through a root index.
export * from "./packages/safety/src/index.ts"
export { default } from "./packages/safety/src/index.ts"
