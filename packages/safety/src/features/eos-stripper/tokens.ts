/** Nobody writes these in prose. A role or channel name goes with the token that announces it. */
const UNMISTAKABLE = [
  ...["<|im_end|>", "<|endoftext|>", "<|im_start|>", "<|im_start|>assistant"], // Qwen, ChatML, Kimi
  ...["<|eot_id|>", "<|eom_id|>", "<|end_of_text|>", "<|begin_of_text|>"], // Llama 3
  "<|start_header_id|>assistant<|end_header_id|>",
  ...["<end_of_turn>", "<start_of_turn>", "<start_of_turn>model", "<turn|>"], // Gemma
  ...["<｜end▁of▁sentence｜>", "<｜begin▁of▁sentence｜>", "<|EOT|>"], // DeepSeek
  ...["<|end|>", "<|user|>", "<|assistant|>", "<|observation|>"], // Phi, GLM
  "[e~[", // MiniMax
  ...["<|return|>", "<|call|>", "<|start|>", "<|start|>assistant", "<|channel|>", "<|message|>"], // gpt-oss
  ...["analysis", "commentary", "final"].map((channel) => `<|channel|>${channel}<|message|>`),
  ...["<|END_OF_TURN_TOKEN|>", "<|START_RESPONSE|>", "<|END_RESPONSE|>"], // Command-R
  ...["<|end_of_turn|>", "<|endofmessage|>", "[|endofturn|]", "<end_of_utterance>"],
]

/** These are also markup, or words about tokenizers. */
const AMBIGUOUS = ["</s>", "[/INST]", "<eos>", "[EOS]", "[EOT]", "<EOT>"]

export const CLOSER_OF: Record<string, string> = { "<s>": "</s>", "<s ": "</s>", "[INST]": "[/INST]" }

/** The closer is a leak wherever it stands, unless the opener came before it. */
export const THINKING = { opener: "<mm:think>", closer: "</mm:think>" }

const anyOf = (tokens: string[]) =>
  new RegExp(
    tokens
      .toSorted((a, b) => b.length - a.length)
      .map((token) => token.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"))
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
  const anywhere = [...UNMISTAKABLE, THINKING.closer, ...own.filter((token) => !AMBIGUOUS.includes(token))]
  const all = [...anywhere, ...AMBIGUOUS]
  return {
    anywhere: anyOf(anywhere),
    atEnd: anyOf([...AMBIGUOUS, ...Object.keys(CLOSER_OF)]),
    all: anyOf(all),
    firstCharacters: new Set(all.map((token) => token.charAt(0))),
    characters: new Set(all.join("").split("")),
  }
}
