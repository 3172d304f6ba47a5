import type { Host, Model, ModelChoice } from "../host.ts"
import { nearest } from "../nearest.ts"

export const MODEL_ID = /^[^/\s]+\/\S+$/
export const MODEL_ID_HINT = "Write it as provider/model"

export const nameOf = ({ id, effort }: ModelChoice) => (effort ? `${id} at ${effort} effort` : id)

export function isOn(current: ModelChoice | undefined, model: ModelChoice): boolean {
  return current?.id === model.id && current.effort === model.effort
}

/** The model, or what to tell the user. Hosts fail the whole turn on a model that they do not know. */
export async function findModel(host: Host, id: string): Promise<Model | { problem: string }> {
  const models = await host.models()
  const ids = models.map((model) => model.id)
  const hint = ids.length ? `; the nearest is ${nearest(id, ids)}` : ""
  return models.find((model) => model.id === id) ?? { problem: `OpenCode has no model ${id}${hint}.` }
}
