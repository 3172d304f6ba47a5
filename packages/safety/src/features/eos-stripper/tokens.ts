/** Nobody writes these in prose. A role or channel name goes with the token that announces it. */
const UNMISTAKABLE = [
  ...["<|im_end|>", "<|im_start|>", "<|im_start|>assistant"], // Qwen, ChatML, Kimi
  ...["<|begin_of_text|>", "<|finetune_right_pad_id|>"], // Llama 3
  "<|start_header_id|>assistant<|end_header_id|>",
  ...["<end_of_turn>", "<start_of_turn>", "<start_of_turn>model", "<turn|>", "<|turn>model"], // Gemma
  ...["<|channel>thought", "<channel|>"],
  ...["<｜end▁of▁sentence｜>", "<｜begin▁of▁sentence｜>", "<｜User｜>", "<｜Assistant｜>"], // DeepSeek
  ...["<|user|>", "<|assistant|>", "<|system|>", "<|observation|>", "<|begin_of_box|>"], // Phi, GLM
  ...["<|im_sep|>", "<|im_middle|>", "<|im_assistant|>", "<|pad|>", "<seed:eos>"],
  ...["<|return|>", "<|call|>", "<|start|>", "<|start|>assistant", "<|channel|>", "<|message|>"], // gpt-oss
  ...["analysis", "commentary", "final"].map((channel) => `<|channel|>${channel}<|message|>`),
  ...["<|START_RESPONSE|>"], // Command-R
  ...["[|endofturn|]", "<end_of_utterance>"],
]

/** Whole families: end tokens in bars, slots that a vocabulary leaves unused, and MiniMax's, unless it is an index. */
const FAMILIES = [
  /<\|(?:end|END|eo[mst]|EO[MST])\w{0,30}\|>/,
  /<unused\d{1,4}>|<\|reserved_\w{1,30}\|>/,
  /\[e~\[(?![^\s[\]]{0,40}\])/,
]
/** All that a token of those families can hold. */
const FAMILY_CHARACTERS = "<[|>~_0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

/** These are also markup, or words about tokenizers. */
const AMBIGUOUS = ["</s>", "[/INST]", "<eos>", "[EOS]", "[EOT]", "<EOT>"]

export const CLOSER_OF: Record<string, string> = { "<s>": "</s>", "<s ": "</s>", "[INST]": "[/INST]" }

/** Tags around a model's reasoning. A closing one is a leak, unless its opening one came before it. */
export const THINKING_TAGS = ["mm:think", "seed:think", "thinking", "think"]

const anyOf = (tokens: string[], families: RegExp[] = []) =>
  new RegExp(
    tokens
      .toSorted((a, b) => b.length - a.length)
      .map((token) => token.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"))
      .concat(families.map(({ source }) => source))
      .join("|"),
    "g",
  )

export interface Tokens {
  /** Removed wherever they stand outside code. */
  anywhere: RegExp
  /** Removed only at the end, and their openers. */
  atEnd: RegExp
  all: RegExp
  firstCharacters: Set<string>
  characters: Set<string>
}

export function compileTokens(own: string[]): Tokens {
  const anywhere = [
    ...UNMISTAKABLE,
    ...THINKING_TAGS.map((tag) => `</${tag}>`),
    ...own.filter((token) => !AMBIGUOUS.includes(token)),
  ]
  const all = [...anywhere, ...AMBIGUOUS]
  return {
    anywhere: anyOf(anywhere, FAMILIES),
    atEnd: anyOf([...AMBIGUOUS, ...Object.keys(CLOSER_OF)]),
    all: anyOf([...all, "[e~["], FAMILIES),
    firstCharacters: new Set(all.map((token) => token.charAt(0))),
    characters: new Set((all.join("") + FAMILY_CHARACTERS).split("")),
  }
}
