// The conditions of a rule that are about files.
import { type FileMatch, listOf } from "../format.ts"
import { type Disk, followLinks } from "../paths/disk.ts"
import { globTest, pathsTouchedBy } from "../paths/glob.ts"
import { childOf, resolveWord, withHome, within } from "../paths/spelling.ts"
import type { FileEffect } from "../types.ts"
import type { Test } from "./patterns.ts"

export interface RuleSetting {
  project: string
  home: string
  disk: Disk
}

function absolute(word: string, { project, home }: RuleSetting): string {
  const plain = word.replace(/^\$?\{?PROJECT_ROOT\}?/, ".").replace(/^\$\{?HOME\}?/, "~")
  return resolveWord(withHome(plain, home), project)
}

function pathTest(pattern: string, setting: RuleSetting): Test<FileEffect> {
  const { disk } = setting
  const isName = !/\/.|^~$|PROJECT_ROOT/.test(pattern)
  const glob = isName || pattern.startsWith("**/") ? `**/${pattern}` : pattern
  const wildcardAt = glob.search(/[^/]*[*?[{](?!HOME|PROJECT_ROOT)/)
  const base = glob.startsWith("**") ? "/" : absolute(wildcardAt < 0 ? glob : glob.slice(0, wildcardAt) || ".", setting)
  const rest = wildcardAt < 0 ? "" : glob.slice(wildcardAt).replace(/\/$/, "")
  const tests = rest ? [globTest(rest), globTest(`${rest}/**`)] : [() => true]

  return (effect) => {
    const { path, glob: tail, recursive } = effect
    if (path === undefined) return false
    // Either side may be spelled through a symlink.
    const bases = new Set([base, followLinks(base, disk)])
    const fits = (file: string) =>
      bases.values().some((folder) => {
        const inside = within(folder, file)
        return inside !== undefined && tests.some((test) => test(inside || "."))
      })
    const real = followLinks(path, disk)
    if ([path, real].some((spelling) => fits(tail ? childOf(spelling, tail) : spelling))) return true
    if (!recursive && !tail) return false
    const takesBase = recursive && (!tail || tail === "*") && base !== "/" && within(path, base) !== undefined
    if (takesBase && (!rest || rest === "**")) return true
    return bases.values().some((scope) => pathsTouchedBy({ ...effect, path: real }, scope, disk).some(fits))
  }
}

export function fileTest(files: FileMatch, setting: RuleSetting): Test<FileEffect> {
  const operations = listOf(files.operation)
  const classes = listOf(files.class)
  const paths = listOf(files.path).flatMap((patterns) => patterns.split("|").map((one) => pathTest(one, setting)))
  return (effect) =>
    (!classes.length || classes.includes(effect.class)) &&
    (!operations.length || operations.includes(effect.operation)) &&
    (files.recursive === undefined || files.recursive === effect.recursive) &&
    (files.exists === undefined || files.exists === effect.exists) &&
    (!paths.length || paths.some((fits) => fits(effect)))
}

export function outsideTest(word: string, setting: RuleSetting): Test<FileEffect> {
  const folder = followLinks(absolute(word, setting), setting.disk)
  // Other effects have had their symlinks followed already, as far as the operation would.
  const targetOf = (path: string, { operation }: FileEffect) =>
    operation === "read" ? followLinks(path, setting.disk) : path
  return (effect) => effect.path === undefined || within(folder, targetOf(effect.path, effect)) === undefined
}
