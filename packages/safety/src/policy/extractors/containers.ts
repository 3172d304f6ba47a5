import { UNKNOWN } from "../../shell/unknown.ts"
import type { LocalExtractor } from "../analysis/look-into.ts"

const LISTINGS = new Set(["ps", "images", "container ls", "container list", "image ls", "image list"])

/** An unfiltered list of ids reads as `all…`, so that a rule can tell `docker rm $(docker ps -aq)` from `docker rm "$id"`. */
export const containerList: LocalExtractor = ({ operands, flags }, emit) => {
  const isFiltered = ["-f", "--filter", "-l", "--latest", "-n", "--last"].some((flag) => flags.has(flag))
  if (LISTINGS.has(operands.join(" ")) && !isFiltered && (flags.has("-q") || flags.has("--quiet"))) {
    emit.output = `all${UNKNOWN}\n`
  }
}

/** The same for `kubectl delete pods $(kubectl get pods -o name)`. */
export const podList: LocalExtractor = ({ operands, flags }, emit) => {
  const isFiltered = operands.length > 2 || ["-l", "--selector", "--field-selector"].some((flag) => flags.has(flag))
  const format = flags.get("-o") ?? flags.get("--output")
  if (!isFiltered && format?.[0] === "name") emit.output = `all${UNKNOWN}\n`
}
