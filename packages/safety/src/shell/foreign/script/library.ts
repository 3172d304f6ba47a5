// Calls of the languages' standard libraries: the values that they return, and their effects as bash.
import { DOWNLOAD } from "../../unknown.ts"
import {
  CURRENT_FOLDER,
  concat,
  environmentValue,
  expandTilde,
  expandWildcards,
  fromBash,
  HOME,
  isUnknown,
  joinPath,
  literal,
  literalOf,
  quote,
  sourceOf,
  TEMP_FOLDER,
  UNKNOWN,
  type Value,
  wordsOf,
} from "../values.ts"

export interface Call {
  /** Dotted, with import aliases resolved: `shutil.rmtree`. A method of a value starts with the dot. */
  name: string
  /** A method's receiver comes first. */
  args: Value[]
  /** Keyword arguments, and the keys of an options object. */
  options: Map<string, Value>
}

/** Bash that does the same, SQL that is handed to a database, or a request known only by the call's name. */
export type Effect = string | { sql: string } | { request: "sdk" | "sql"; words: string[] }

type Entry<Result> = [name: RegExp, meaning: (first: Value, call: Call) => Result | undefined]

const variableNamed = (name: Value) => environmentValue(literalOf(name) ?? "")
const same = (first: Value) => first
const startsUnknown = (value: Value) => sourceOf(value).startsWith(sourceOf(UNKNOWN))

/** An absolute part discards the parts before it. */
export function resolvePath(parts: Value[]): Value {
  return joinPath(
    parts.slice(
      Math.max(
        0,
        parts.findLastIndex((part) => literalOf(part)?.startsWith("/")),
      ),
    ),
  )
}

export const parentOf = (path: Value) => (isUnknown(path) ? UNKNOWN : joinPath([path, literal("..")]))

/** The fields of a dictionary that are plain text. */
const literalFields = ({ options }: Call) =>
  Object.fromEntries([...options].flatMap(([key, value]) => (literalOf(value) ? [[key, sourceOf(value)]] : [])))

/** An HTTP client's value is this, and then the address that its requests start with. */
const CLIENT = { bash: "" }
const clientOf = (base: Value = literal("")) => concat([[CLIENT]], base)

const VALUES: Entry<Value>[] = [
  [
    /^(requests\.[Ss]ession|httpx\.(Async)?Client|urllib3\.PoolManager|aiohttp\.ClientSession|axios\.create)$/,
    (_, { options }) => clientOf(options.get("base_url") ?? options.get("baseURL")),
  ],
  [/\.HTTPS?Connection$/, (host) => clientOf(concat(literal("http://"), host))],
  [/\.urlopen$/, () => literal(DOWNLOAD)],
  [/^\.(read|decode)$/, (first) => (sourceOf(first) === DOWNLOAD ? first : UNKNOWN)],
  [/(^|\.)(urlencode|URLSearchParams)$/, (_, call) => literal(String(new URLSearchParams(literalFields(call))))],
  [
    /^(json\.dumps|JSON\.stringify)$/,
    (_, call) => (call.options.size ? literal(JSON.stringify(literalFields(call))) : UNKNOWN),
  ],
  [/^\.encode$|^bytes$|^encodeURIComponent$|^urllib\.parse\.quote(_plus)?$/, same],
  [/^(path(\.posix)?|File)\.join$|^join$|^File\.Spec\.cat(dir|file)$/, (_, { args }) => joinPath(args)],
  [
    /^os\.path\.join$|^(path\.)?resolve$|(^|\.)Path(name\.new)?$|^\.joinpath$/,
    (_, { args }) => (args.length ? resolvePath(args) : CURRENT_FOLDER),
  ],
  [/^((os\.)?path|File)\.dirname$/, parentOf],
  [/\.(expanduser|expand_path)$/, expandTilde],
  [
    /^(str|String|os\.walk|os\.path\.(abspath|realpath|normpath)|\.(resolve|absolute|to_s|toString)|Bun\.file|(sqlalchemy\.)?text)$/,
    same,
  ],
  [/(^|\.)(homedir|Path\.home|Dir\.home)$/, () => HOME],
  [/(^|\.)(getcwd|cwd|Dir\.pwd)$/, () => CURRENT_FOLDER],
  [/(^|\.)(gettempdir|tmpdir|sys_get_temp_dir)$/, () => TEMP_FOLDER],
  [/(^|\.)(mkdtemp(Sync)?|TemporaryDirectory|mktmpdir|tempdir)$/, () => fromBash('"$(mktemp -d)"')],
  [/^(os\.environ|process\.env|\$?_?ENV)(\.get|\.fetch)?$|(^|\.)getenv$/, variableNamed],
  [/^process\.env\.\w+$/, (_, { name }) => environmentValue(name.slice("process.env.".length))],
  [
    /^(glob\.i?|Dir\.)?glob(Sync)?$|^Dir$/,
    (first) => (sourceOf(first).includes("**") ? UNKNOWN : expandWildcards(first)),
  ],
  [/^\.(glob|iterdir)$/, (first, { args }) => joinPath([first, expandWildcards(args[1] ?? literal("*"))])],
  [/^\.rglob$/, (first, { args }) => fromBash(`$(find ${wordsOf(first)} -name ${wordsOf(args[1] ?? UNKNOWN)})`)],
  [
    /^(shlex)?\.split$/,
    (first, { args }) =>
      args.length > 1
        ? UNKNOWN
        : literalOf(first)
            ?.split(/\s+/)
            .map((word) => [word]),
  ],
]

/** Scripts touch single files through variables all the time; only a path whose start is known is judged. */
const onFile = (command: string) => (path: Value) => (startsUnknown(path) ? undefined : `${command} ${wordsOf(path)}`)
const onPair =
  (command: string) =>
  (from: Value, { args: [, to = UNKNOWN] }: Call) =>
    isUnknown(from) || isUnknown(to) ? undefined : `${command} ${wordsOf(from)} ${wordsOf(to)}`
const removeTree = (path: Value) => `rm -r -- ${wordsOf(path)}`

function open(path: Value, { args, options }: Call): string | undefined {
  const mode = literalOf(options.get("mode") ?? args[1]) ?? "r"
  return onFile(mode.includes("w") ? ": >" : mode.includes("a") ? ": >>" : "cat --")(path)
}

/** Perl's `open(HANDLE, MODE, PATH)`, or with the mode in front of the path. */
function perlOpen(_handle: Value, { args: [, second, third] }: Call): string | undefined {
  const [, mode, path = ""] = /^(>>|>|<|)\s*(.*)$/s.exec(literalOf(second) ?? "") ?? []
  return onFile(mode?.startsWith(">") ? `: ${mode}` : "cat --")(third ?? (path ? literal(path) : UNKNOWN))
}

function run(first: Value, { name, args, options }: Call): string | undefined {
  const isArgv =
    first.length > 1 || /spawn|execFile|execa|^os\.exec[lv]/i.test(name) || (name === "system" && args.length > 1)
  const argv = name === "system" ? args.flat() : [...first, ...(args[1] && !isUnknown(args[1]) ? args[1] : [])]
  // A command whose text is unknown is not judged, as in a script file.
  if (startsUnknown(first)) return undefined
  const command =
    isArgv && !options.has("shell") ? wordsOf(argv) : sourceOf(argv).replaceAll("\n", argv.length > 1 ? " " : "\n")
  const folder = options.get("cwd") ?? options.get("chdir")
  return `(${folder ? `cd ${wordsOf(folder)} && ` : ""}bash -c ${wordsOf(literal(command))})`
}

const hasArguments = ({ name, args, options }: Call) => args.length > Number(name.startsWith(".")) || options.size > 0

const FS = String.raw`^((fs|fse|fsp|fs-extra|fs[./]promises|Deno)\.)?`

const SDK_DELETE =
  /\.(delete|destroy|terminate|purge|clear)_?(index|indices|objects|bucket|table|stack|cluster|instances|db_?instance|queue|topic|collection|all_?documents|by_?query)$/i

const SDK_REQUEST: Effect = { request: "sdk", words: ["delete"] }
const BODY = /^(params|data|json|body|content)(?:\.(.+))?$/

/** `requests.post(url, params={…})` or `fetch(url, {method: …})`, as curl would send it. */
function http(first: Value, { name, args, options }: Call): Effect | undefined {
  const [verb, url = UNKNOWN] = name.endsWith(".request")
    ? args
    : [options.get("method") ?? literal(name.split(".")[1] ?? "get"), first]
  const method = literalOf(verb)?.toUpperCase()
  // Where the address does not tell what service it is, the parameter's name does.
  const query = [...options].find(([key]) => /^(?:params|data|json)\.(?:q|query|sql)$/.test(key))
  const sql = literalOf(query?.[1]) ?? new URLSearchParams(literalOf(options.get("data"))).get("q")
  if (sql && method === "POST" && isUnknown(url)) return { sql }
  const data = [...options].flatMap(([key, value]) => {
    const [, part, field] = BODY.exec(key) ?? []
    if (!part || literalOf(value) === undefined) return []
    const text =
      part === "json" && field
        ? JSON.stringify({ [field]: literalOf(value) })
        : `${field ? `${field}=` : ""}${literalOf(value)}`
    return `--data-raw ${quote(text)}`
  })
  return method && (data.length || method !== "GET" || sourceOf(url).includes("?"))
    ? `curl -X ${quote(method)} ${wordsOf(url)} ${data.join(" ")}`.trim()
    : undefined
}

/** `Request(url, data, method=…)` or `urlopen(url, data)`, which post if they are given data. */
function urllib(url: Value, { args, options }: Call): Effect | undefined {
  const data = options.get("data") ?? args[1]
  const method = options.get("method") ?? literal(data ? "POST" : "GET")
  return http(url, {
    name: "fetch",
    args,
    options: new Map([
      ["method", method],
      ["data", data ?? UNKNOWN],
    ]),
  })
}

/** `session.delete(url)` or `connection.request(method, path)` */
function throughClient(client: Value, { name, args: [, ...args], options }: Call): Effect | undefined {
  if (client[0]?.[0] !== CLIENT) return undefined
  const at = Number(name === ".request")
  const whole = args.map((arg, index) => (index === at ? concat(client, arg) : arg))
  return http(whole[0] ?? UNKNOWN, { name: `requests${name}`, args: whole, options })
}

const EFFECTS: Entry<Effect>[] = [
  [/^\.(get|post|put|patch|delete|request)$/, throughClient],
  [/^builtins\.exec$/, (code) => (sourceOf(code) === DOWNLOAD ? `python -c ${wordsOf(code)}` : undefined)],
  [
    /\.(execute_command|sendCommand)$/,
    (_, { args }) => `redis-cli ${wordsOf(args.flat().filter((text) => literalOf([text])))}`,
  ],
  [
    /(^|\.)(rmtree|remove_tree|rm_rf?|remove_dir|remove_entry(_secure)?|rimraf(Sync|\.sync)?|emptyDir(Sync)?)$/,
    removeTree,
  ],
  [/^(fs-extra|fse|fs)\.remove(Sync)?$/, removeTree],
  [
    new RegExp(`${FS}(rm|rmdir)(Sync)?$|^Deno\\.remove`),
    (path, { options }) => (options.has("recursive") ? removeTree(path) : onFile("rm --")(path)),
  ],
  [/(^|\.)unlink(Sync)?$|^os\.remove$|^File\.delete$|^FileUtils\.(rm|rm_f|remove)$/, onFile("rm --")],
  [/^(shutil\.move|os\.(rename|replace)|FileUtils\.(mv|move))$|(^|\.)rename(Sync)?$/, onPair("mv --")],
  [/^shutil\.copy\w*$|^FileUtils\.(cp|cp_r|copy)$|(^|\.)(copyFile|cp)(Sync)?$/, onPair("cp -r --")],
  [
    /(^|\.)(writeFile(Sync)?|write_text|write_bytes|writeTextFile(Sync)?|file_put_contents|truncateSync)$|^(File|IO|Bun)\.write$|^os\.truncate$/,
    onFile(": >"),
  ],
  [/(^|\.)appendFile(Sync)?$/, onFile(": >>")],
  [
    /(^|\.)(readFile(Sync)?|read_text|read_bytes|readTextFile(Sync)?|file_get_contents|readfile)$|^(File|IO)\.read(lines)?$/,
    onFile("cat --"),
  ],
  [/^(io|codecs|File)?\.?open$/, (first, call) => (startsUnknown(first) ? perlOpen(first, call) : open(first, call))],
  [/^((os|process|Dir)\.)?chdir$/, (path) => `cd ${wordsOf(path)}`],
  [
    /^(os\.(system|popen|execute)|io\.popen|subprocess\.(run|call|check_\w+|Popen|get\w*output)|IO\.popen|Open3\.\w+|Kernel\.system|Bun\.spawn(Sync)?|(Bun\.)?\$)$/,
    run,
  ],
  [/^(child_process\.)?(exec|spawn|execFile)(Sync)?$|^(system|shell_exec|passthru|popen|execa)$/, run],
  [/^(requests|httpx|axios)\.(get|post|put|patch|delete|request)$|^fetch$/, http],
  [/^urllib2?(\.request)?\.(Request|urlopen)$/, urllib],
  [/\.(delete_?many|drop)$/i, (_, call) => (hasArguments(call) ? undefined : SDK_REQUEST)],
  [SDK_DELETE, () => SDK_REQUEST],
  [/\.flush_?(all|db)$/i, () => "redis-cli flushall"],
  [/\.(drop_?database|drop_all|drop_collection)$/i, () => ({ request: "sql", words: ["drop", "database"] })],
]

/** Its first argument is a database's file. */
export const OPENS_SQLITE =
  /^(sqlite3|aiosqlite|duckdb)\.connect$|^(better-sqlite3|(sqlite3\.)?Database|(sqlite\.)?DatabaseSync)$/

export const SQL_CALL =
  /(?<!^subprocess|^child_process)\.(execute(script|many)?|exec(_driver_sql)?|query|run|raw|do|prepare|\$executeRaw\w*)$/

/** Every word that a name above ends in. A script with none of them need not be read. */
export const WORTH_READING =
  /rm|remove|unlink|delete|destroy|terminate|purge|clear|emptyDir|rename|replace|move|mv|copy|cp|write|read|append|truncate|file_|open|system|exec|spawn|subprocess|Open3|passthru|flush|drop|query|requests|urllib|httpx|http\.client|aiohttp|sendCommand|axios|fetch|\.run|\.raw|do\b|`|qx|%x/i

function lookUp<Result>(entries: Entry<Result>[], call: Call): Result | undefined {
  return entries.find(([name]) => name.test(call.name))?.[1](call.args[0] ?? UNKNOWN, call)
}

export const valueOfCall = (call: Call) => lookUp(VALUES, call) ?? UNKNOWN
export const effectOfCall = (call: Call) => lookUp(EFFECTS, call)
