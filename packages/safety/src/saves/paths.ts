// Paths are spelled as the policy spells them, on every system: absolute, with forward slashes.
import { isUtf8 } from "node:buffer"
import { childOf, resolveWord, within } from "../policy/index.ts"

export const spelled = (nativePath: string) => resolveWord(nativePath, "/")

/** As paths are shown and stored: relative to the project, so that they hold when it is renamed. */
export const relativeTo = (root: string, path: string) => within(root, path) || path
export const absoluteIn = (root: string, path: string) => (/^(?:\/|[A-Z]:\/)/.test(path) ? path : childOf(root, path))

/** On a disk that ignores case, `.GIT` is git's folder too. */
export const isGitFolderName = (name: string) => name.length === 4 && name.toLowerCase() === ".git"
export const isGitData = (path: string) => /\/\.git\//i.test(path)

/** The path and the folders above it, innermost first. */
export function* ancestry(path: string): Generator<string> {
  for (let end = path.length; end > 0; end = path.lastIndexOf("/", end - 1)) yield path.slice(0, end)
}

export const isUnder = (folders: ReadonlySet<string>, path: string) =>
  folders.size > 0 && ancestry(path).some((folder) => folders.has(folder))

// A file name need not be UTF-8. The high bytes of such a name are held as lone surrogates, which lose nothing.
const BYTE_OFFSET = 0xdc00

export function decodeName(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString()
  const decode = (name: Buffer) =>
    isUtf8(name)
      ? name.toString()
      : String.fromCharCode(...[...name].map((byte) => byte + (byte < 128 ? 0 : BYTE_OFFSET)))
  const names = bytes.toString("latin1").split("/")
  return names.map((name) => decode(Buffer.from(name, "latin1"))).join("/")
}

/** The path as `node:fs` takes it. */
export function onDisk(path: string): string | Buffer {
  if (path.isWellFormed()) return path
  const bytesOf = (char: string) =>
    Buffer.from(char.isWellFormed() ? char : (Uint8Array.of(char.charCodeAt(0)) as never))
  return Buffer.concat([...path].map(bytesOf))
}
