// Just enough of each language's syntax to tell code from comments and strings.

export interface Syntax {
  /** Sticky. */
  comment: RegExp
  /** Sticky: an optional prefix, then the opening quote. */
  stringStart: RegExp
  /** What a string of this prefix and quote interpolates, with the expression in a group. */
  interpolation(prefix: string, quote: string): RegExp | undefined
  /** Has `/…/` literals, whose quotes open no string. */
  hasRegexLiterals?: boolean
  /** Backticks run a command, and a call needs no brackets. */
  isShellLike?: boolean
  /** Names that mean something else here than in the other languages. */
  builtIns?: Record<string, string>
  /** Written between texts to join them. */
  join: string
}

const HASH_COMMENT = /#.*/y
const SLASH_COMMENT = /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/y
const QUOTES = /()(["'`])/y
const SIGIL_VARIABLE = /(\$ENV\{\w+\}|\$\w+)/

export const SYNTAX = {
  python: {
    comment: HASH_COMMENT,
    stringStart: /([rbfu]{0,2})("""|'''|["'])/iy,
    interpolation: (prefix) => (/f/i.test(prefix) ? /\{([^{}]*)\}/ : undefined),
    builtIns: { exec: "builtins.exec" },
    join: "+",
  },
  javascript: {
    comment: SLASH_COMMENT,
    stringStart: QUOTES,
    interpolation: (_prefix, quote) => (quote === "`" ? /\$\{([^{}]*)\}/ : undefined),
    hasRegexLiterals: true,
    join: "+",
  },
  ruby: {
    comment: HASH_COMMENT,
    stringStart: /(%[xqQ](?=[({[])|(?=["'`]))(.)/y,
    interpolation: (prefix, quote) => (quote === "'" || prefix === "%q" ? undefined : /#\{([^{}]*)\}/),
    hasRegexLiterals: true,
    isShellLike: true,
    join: "+",
  },
  perl: {
    comment: HASH_COMMENT,
    stringStart: /(q[qx]?(?=[({[/])|(?=["'`]))(.)/y,
    interpolation: (prefix, quote) => (quote === "'" || prefix === "q" ? undefined : SIGIL_VARIABLE),
    hasRegexLiterals: true,
    isShellLike: true,
    join: ".",
  },
  php: {
    comment: SLASH_COMMENT,
    stringStart: QUOTES,
    interpolation: (_prefix, quote) => (quote === "'" ? undefined : SIGIL_VARIABLE),
    isShellLike: true,
    join: ".",
  },
  lua: { comment: /--.*/y, stringStart: /()(["'])/y, interpolation: () => undefined, join: ".." },
  awk: {
    comment: HASH_COMMENT,
    stringStart: /()(")/y,
    interpolation: () => undefined,
    hasRegexLiterals: true,
    join: "",
  },
} satisfies Record<string, Syntax>

export type Language = keyof typeof SYNTAX
