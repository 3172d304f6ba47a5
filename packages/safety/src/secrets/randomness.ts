// Tells generated text from words and identifiers, by which of the two explains it in fewer bits.

/**
 * The bits that a letter costs in a word, as a hex digit. A group for each letter before it, a digit for each letter,
 * and the last of both for the word's edge. Made by bench/secrets-letter-pairs.ts.
 */
const PAIR_BITS = Array.from(
  `9545a75b5b7353c5b3426687695 3666379936937847b44649aa594 395738a45b448929a5635aaa7b4 5886278a38a68858a65758a97c1
  584366697aa55386733496758a2 4977438a2ca48738a4654aaa5a3 587938654cc56558c45759aa891 38a829a93c966738c5656cbb6b2
  5645555baa844236a543a5c7c66 398828aa57689736a8473768783 588627793a858577a7376a5a7a2 3875278a3a949937c855579b4c3
  2598299b3b875843c9585aab8b3 4944463859778757a83366ab8a3 7654766a69744255b35545589a5 3a8738964a938934935459aa5a4
  699888b89b96779765681888983 3865276a3c775647c544678b6c3 6b5837954b7778558943498b6c1 496828a42cb68847c4455a8a5a2
  4446466c5ca34374c3439ac9ca6 2a8819893cc97959ca788aaa9c4 389639933c969448c447aa78bc3 564646a73a976873976388a66a2
  7778687a5ca65563a744987a881 399818983bb76948b7788999663 45344455477545547434565788c`.replace(/\s/g, ""),
  (digit) => Number.parseInt(digit, 16),
)
const EDGE = 26
const PART = /([A-Z]?[a-z]+|[A-Z]+(?![a-z]))|(\d+)|[^\w ./:-]|([_ ./:-])/g
/** What it costs in a name to start a word or a number, and to write a digit. */
const START_BITS = 2
const NUMBER_BITS = 5
const DIGIT_BITS = 3.4
/** Names have far more separators than keys do. */
const SEPARATOR_BITS = -7
/** Code is full of brackets, commas and equal signs, but has few of the others. */
const symbolBits = (symbol: string) => (/[!#$%&*+?@^~]/.test(symbol) ? 9 : 5)

function wordBits(word: string): number {
  let [bits, last] = [0, EDGE]
  for (let at = 0; at <= word.length; at++) {
    const next = at < word.length ? (word.charCodeAt(at) & 31) - 1 : EDGE
    bits += PAIR_BITS[last * (EDGE + 1) + next] ?? 0
    last = next
  }
  return bits
}

function alphabetSize(value: string): number {
  if (/^[\da-f-]+$/i.test(value)) return 16
  const sizeOf = (kind: RegExp, size: number) => (kind.test(value) ? size : 0)
  return sizeOf(/[a-z]/, 26) + sizeOf(/[A-Z]/, 26) + sizeOf(/\d/, 10) + sizeOf(/[^\w ./:-]/, 12)
}

/** Above zero, chance is the likelier source. Generated text gains about two for each character, and words lose one. */
export function randomness(value: string): number {
  const byChance = Math.log2(alphabetSize(value))
  let bits = -START_BITS
  for (const [part, word, number, separator] of value.matchAll(PART)) {
    const asText = word ? wordBits(word) : number ? NUMBER_BITS + DIGIT_BITS * number.length : symbolBits(part)
    bits += separator ? SEPARATOR_BITS : START_BITS + asText - byChance * part.length
  }
  return bits
}

const ENOUGH_BITS = 8
/** Only this much of a value is judged. */
const SAMPLE = 200

export function looksRandom(whole: string): boolean {
  const value = whole.slice(0, SAMPLE).replace(/(.)\1{3,}/g, "$1")
  // Words before a generated part, as in `live_secret_…`, do not outweigh it.
  const last = /(?<=[_.:-])[A-Za-z\d]{12,}$/.exec(value)?.[0]
  if (last && looksRandom(last)) return true
  return (
    /^(?=.*\d)(?=.*[a-f])[\da-f]{12}[\da-f-]*$|^[\da-f]{8}-[\da-f-]{27}$/i.test(value) ||
    randomness(value) >= ENOUGH_BITS
  )
}
