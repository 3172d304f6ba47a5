// Words are plain strings, so that they survive being handed to another shell or language.

/** Stands for a stretch of a word that only running the command would tell. A private-use character. */
export const UNKNOWN = "\uE000"

/** Unknown text from the network. */
export const DOWNLOAD = `${UNKNOWN}download${UNKNOWN}`

/** A program's own login token, or what it has decrypted. */
export const TOKEN = `${UNKNOWN}token${UNKNOWN}`

export const isKnown = (word: string) => !word.includes(UNKNOWN)

export const isWhollyUnknown = (text: string) => !isKnown(text) && !text.replaceAll(UNKNOWN, "").trim()

/** For people to read. */
export const shown = (word: string) => word.replaceAll(UNKNOWN, "…")
