// cmd.exe to bash.
import {
  concat,
  environmentValue,
  literal,
  literalOf,
  MAX_NESTING,
  type Translation,
  UNKNOWN,
  type Value,
  Variables,
  wordsOf,
} from "./values.ts"
import { pathWords, programWord } from "./windows-paths.ts"

/** A separator, a redirection, or a word. Quotes only toggle: a backslash escapes nothing. */
const TOKEN = /&&|\|\||\d?>>?(?:&\d)?|[&|<()\n]|(?:"[^"\n]*"?|\^[\s\S]|[^\s&|<>()"^])+/g
const SEPARATOR = /^(&&|\|\||[&|\n])$/
const REDIRECTION = /^(\d?>|<)/
const VARIABLE = /(%[\w()]+%|![\w]+!|%%?(?:~[a-z]*)?[a-z])/i
const SWITCHES = /^(\/[a-z?-](:\S*)?)+$/i
const BUILT_IN_WITH_SWITCHES = /^(rd|rmdir|del|erase|cd|dir)(\/.*)$/i

const SAME_IN_BASH = new Map(
  Object.entries({
    type: "cat --",
    more: "cat --",
    move: "mv --",
    ren: "mv --",
    rename: "mv --",
    copy: "cp --",
    xcopy: "cp -r --",
    md: "mkdir -p --",
    mkdir: "mkdir -p --",
    dir: "ls --",
    cd: "cd",
    chdir: "cd",
    pushd: "pushd",
    popd: "popd",
  }),
)

class CmdTranslator {
  readonly #variables = new Variables()
  complete = true

  #value(token: string): Value {
    const parts = token.replace(/\^([\s\S])|"/g, "$1").split(VARIABLE)
    return concat(
      ...parts
        .map((part, index) => (index % 2 ? this.#variable(part) : literal(part)))
        .filter((part) => literalOf(part) !== ""),
    )
  }

  #variable(reference: string): Value {
    if (!/[%!]$/.test(reference)) return this.#variables.get(`%${reference.at(-1)}`) ?? literal(reference)
    const name = reference.slice(1, -1)
    return this.#variables.get(name.toLowerCase()) ?? environmentValue(name)
  }

  #delete(paths: Value, inSubfolders: boolean): string {
    const split = (path: Value) => /^(.*[\\/])?([^\\/]*[*?][^\\/]*)$/.exec(literalOf(path) ?? "")
    const commands = paths.map((path) => {
      const [, folder = ".", pattern] = (inSubfolders && split([path])) || []
      // `del FOLDER` empties the folder, which bash's `rm` does only with -r.
      if (!pattern || /^[*.]+$/.test(pattern))
        return `rm ${inSubfolders || !/[*?]/.test(wordsOf([path])) ? "-r " : ""}-- ${pathWords([path])}`
      return `find ${pathWords(literal(folder))} -type f -iname ${wordsOf(literal(pattern))} -delete`
    })
    return commands.join("; ") || ":"
  }

  /** `if [/i] [not] exist X`, `errorlevel N`, `defined X`, `a==b` or `a equ b`, then the command. */
  #afterCondition(words: string[]): string[] {
    const start = words.findIndex((word) => !/^(\/i|not)$/i.test(word))
    const first = words[start] ?? ""
    const length = /^(exist|errorlevel|defined)$/i.test(first) ? 2 : /.==./.test(first) ? 1 : 3
    return words.slice(start + length)
  }

  #loop(words: string[], depth: number): string {
    const lower = words.map((word) => word.toLowerCase())
    const [start, body] = [lower.indexOf("in"), lower.indexOf("do")]
    if (start < 1 || body < start) return this.#giveUp()
    const items = words.slice(start + 1, body).flatMap((word) => this.#value(word))
    const isPlain = lower.slice(0, start - 1).every((word) => word === "/d")
    this.#variables.set(`%${words[start - 1]?.at(-1)}`, isPlain ? items : UNKNOWN, true)
    return this.#command(words.slice(body + 1), depth + 1)
  }

  #giveUp(): string {
    this.complete = false
    return ":"
  }

  #command([first = "rem", ...rest]: string[], depth: number): string {
    if (depth > MAX_NESTING) return this.#giveUp()
    const [, head = first.replace(/^@/, ""), attached] = BUILT_IN_WITH_SWITCHES.exec(first) ?? []
    const name = head.toLowerCase().replaceAll("^", "")
    const words = attached ? [attached, ...rest] : rest
    const recursive = words.some((word) => SWITCHES.test(word) && /\/s/i.test(word))
    const operands = () => words.filter((word) => !SWITCHES.test(word)).flatMap((word) => this.#value(word))

    if (name === "rem" || name.startsWith(":") || words.includes("/?")) return ":"
    if (name === "if") return this.#command(this.#afterCondition(words), depth + 1)
    if (name === "for") return this.#loop(words, depth)
    if (["else", "call", "start"].includes(name)) {
      return this.#command(words.slice(words.findIndex((word) => !/^("|\/)/.test(word) || name !== "start")), depth + 1)
    }
    if (name === "set" && words.some((word) => word.includes("="))) {
      const [variable = "", text = ""] = words.join(" ").replaceAll('"', "").split(/=(.*)/s)
      this.#variables.set(variable.toLowerCase(), this.#value(text), depth === 0)
      return ":"
    }
    if (/^[a-z]:$/.test(name)) return `cd ${head}/`
    if (name === "rd" || name === "rmdir") return `${recursive ? "rm -r" : "rmdir"} -- ${pathWords(operands())}`
    if (name === "del" || name === "erase") return this.#delete(operands(), recursive)
    if (SAME_IN_BASH.has(name)) return `${SAME_IN_BASH.get(name)} ${pathWords(operands())}`
    const args = words.map((word) => wordsOf(this.#value(SWITCHES.test(word) ? word.toLowerCase() : word)))
    return [programWord(this.#value(head)), ...args].join(" ")
  }

  translate(source: string): string {
    const tokens = source.match(TOKEN) ?? []
    let bash = ""
    let words: string[] = []
    let redirections = ""
    const flush = (separator: string) => {
      if (words.length || redirections) bash += `${this.#command(words, 0)}${redirections} ${separator} `
      words = []
      redirections = ""
    }
    for (let index = 0; index < tokens.length; index++) {
      const token = tokens[index] ?? ""
      if (SEPARATOR.test(token)) flush(token === "&" ? ";" : token)
      else if (token.toLowerCase() === "else") flush(";")
      else if (REDIRECTION.test(token) && !token.includes("&")) {
        const target = tokens[++index] ?? "nul"
        redirections += ` ${token} ${/^nul$/i.test(target) ? "/dev/null" : pathWords(this.#value(target), false)}`
      } else if (!/^[()]$/.test(token) && !REDIRECTION.test(token)) words.push(token)
    }
    flush(";")
    return `${bash}:`
  }
}

export function translateCmd(source: string): Translation {
  const translator = new CmdTranslator()
  return { bash: translator.translate(source), complete: translator.complete }
}
