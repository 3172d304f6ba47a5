import type { Extractors } from "../extractor.ts"

export const languageExtractors: Extractors = {}
