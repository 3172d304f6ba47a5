/** The low five bits of a letter are the same in both cases. */
const withCharacter = (lastThree: number, code: number) => ((lastThree << 5) | (code & 31)) & 0x7fff
const slotAt = (text: string, at: number) =>
  withCharacter(withCharacter(text.charCodeAt(at) & 31, text.charCodeAt(at + 1)), text.charCodeAt(at + 2))

function startsWithInAnyCase(text: string, at: number, lowerCase: string): boolean {
  for (let index = 0; index < lowerCase.length; index++) {
    const code = text.charCodeAt(at + index)
    if ((code >= 65 && code <= 90 ? code + 32 : code) !== lowerCase.charCodeAt(index)) return false
  }
  return true
}

/** Finds any of many words, in any case, several times faster than a regular expression that lists them. */
export class Keywords {
  /** The words, by their first three characters. The first group is empty. */
  private readonly groups: string[][] = [[]]
  private readonly groupOfSlot = new Uint8Array(0x8000)

  constructor(readonly words: string[]) {
    const lowerCase = words.map((word) => word.toLowerCase())
    for (const [slot, group] of Map.groupBy(lowerCase, (word) => slotAt(word, 0)))
      this.groupOfSlot[slot] = this.groups.push(group) - 1
  }

  /** Where each of the words starts. */
  positionsIn(text: string): number[] {
    const { groupOfSlot } = this
    const positions: number[] = []
    let lastThree = 0
    for (let at = 0; at < text.length; at++) {
      lastThree = withCharacter(lastThree, text.charCodeAt(at))
      if (groupOfSlot[lastThree] !== 0 && this.isAt(text, at - 2)) positions.push(at - 2)
    }
    return positions
  }

  isAt(text: string, at: number): boolean {
    for (const word of this.groups[this.groupOfSlot[slotAt(text, at)] ?? 0] ?? [])
      if (startsWithInAnyCase(text, at, word)) return true
    return false
  }
}
