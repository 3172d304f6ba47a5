import type { Language } from "../../shell/foreign/script/languages.ts"
import type { Effect } from "../../shell/foreign/script/library.ts"
import { bashOf, translateScript } from "../../shell/foreign/script/translate.ts"
import { atPosition, NESTED } from "../../shell/machine.ts"
import { DOWNLOAD } from "../../shell/unknown.ts"
import type { LocalExtractor } from "../analysis/look-into.ts"
import type { Emit } from "../extractor.ts"
import type { Invocation } from "../types.ts"
import { reportSql } from "./sql/script.ts"

/** The flag that carries code, after any switches that share its dash, and then the code if it is attached. */
const CODE_FLAG: Record<Exclude<Language, "awk">, RegExp> = {
  python: /^-[BEIOPSbdiqsuv]*c(.*)$/s,
  javascript: /^(?:-p?e|-p|--eval|--print|eval)(?:=(.*))?$/s,
  ruby: /^-[Wadlnpsw\d]*e(.*)$/s,
  perl: /^-[TWXalnpstw\d]*[eE](.*)$/s,
  php: /^-r(.*)$/s,
  lua: /^-e(.*)$/s,
}

const AWK_TEXT = String.raw`("(?:[^"\\\n]|\\.){1,1000}")`

/** awk's pipes and redirections, as the calls that other languages have for them. */
const AWK_FORMS: [RegExp, string][] = [
  [new RegExp(String.raw`printf? ?${AWK_TEXT} ?\| ?"(?:/bin/)?(?:ba)?sh"`, "g"), "system($1)"],
  [new RegExp(String.raw`${AWK_TEXT} ?\|&? ?getline`, "g"), "system($1)"],
  [new RegExp(String.raw`getline(?: \w{1,40})? ?< ?${AWK_TEXT}`, "g"), "readfile($1)"],
]

function awkCode(argv: readonly string[]): string {
  const code = argv.filter((word) => /system|getline|sh"/.test(word)).join("\n")
  return AWK_FORMS.reduce((text, [form, call]) => text.replace(form, call), code)
}

export function codeOf({ argv, operands, stdin, dashesAt }: Invocation, language: Language): string {
  if (language === "awk") return awkCode(argv)
  const pieces = argv.flatMap((word, index) => {
    const match = CODE_FLAG[language].exec(word)
    return match ? match[1] || (argv[index + 1] ?? "") : []
  })
  if (pieces.length) return pieces.join("\n")
  const hasModule = language === "python" && argv.some((word) => word.startsWith("-m"))
  const namesNoFile = !operands.length || (language === "php" && dashesAt === 0)
  const readsInput = !hasModule && (namesNoFile || argv.includes("-") || argv.includes("/dev/stdin"))
  return readsInput ? (stdin ?? "") : ""
}

/** The effects that are not bash. SQL is read as one script, since a transaction may span several calls. */
export function addRequests(effects: readonly Effect[], emit: Emit): void {
  const sql: string[] = []
  for (const effect of effects) {
    if (typeof effect === "string") continue
    if ("sql" in effect) sql.push(effect.sql)
    else emit.request(effect.request, effect.words)
  }
  if (sql.length) reportSql(sql.join("\n;\n"), emit)
}

export const inlineScript =
  (language: Language): LocalExtractor =>
  (invocation, emit) => {
    const code = codeOf(invocation, language)
    if (!code) return
    if (code.trim() === DOWNLOAD) return emit.request("downloaded-script")
    const { steps, complete } = translateScript(code, language, { onlyCertain: invocation.script !== undefined })
    const bash = bashOf(steps)
    if (bash) atPosition(emit.analysis.shared, NESTED, () => emit.shell(bash))
    if (!complete) emit.incomplete("the script nests too deeply")
    addRequests(
      steps.map(({ effect }) => effect),
      emit,
    )
  }
