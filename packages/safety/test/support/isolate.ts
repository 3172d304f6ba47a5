// Preloaded: no test may read or write the developer's own config and state.
import { afterAll, beforeEach, setDefaultTimeout } from "bun:test"
import { freshHome, removeScratch } from "./scratch.ts"

setDefaultTimeout(120_000)
freshHome()
beforeEach(freshHome)
afterAll(removeScratch)
