// Its tools give their text back.
import { serveTools } from "../../support/mcp.ts"

await serveTools("text", { echo: String, fail: String })
