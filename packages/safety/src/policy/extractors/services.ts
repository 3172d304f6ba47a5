import type { Extractors } from "../extractor.ts"

export const serviceExtractors: Extractors = {}
