import { z } from "zod"
import type { ConfigSpec } from "./live-config.ts"

export type JsonSchema = z.core.JSONSchema.JSONSchema

export function schemaOf<Settings extends object>(spec: ConfigSpec<Settings>) {
  const enabled = z.boolean().describe(`Set to false to switch ${spec.name} off.`)
  return z.object({ enabled, ...(spec.shape(z) as z.ZodRawShape) }).partial()
}

export function jsonSchemaOf(schema: z.ZodType): JsonSchema {
  return z.toJSONSchema(schema, { io: "input", target: "draft-7" })
}
