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
