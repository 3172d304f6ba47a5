import type { LocalExtractor } from "../analysis/look-into.ts"

const sql = (): typeof import("./sql/clients.ts") => require("./sql/clients.ts")
const mongo = (): typeof import("./mongo/shell.ts") => require("./mongo/shell.ts")
const redis = (): typeof import("./redis.ts") => require("./redis.ts")
const orm = (): typeof import("./orm.ts") => require("./orm.ts")
const http = (): typeof import("./http/clients.ts") => require("./http/clients.ts")
const containers = (): typeof import("./containers.ts") => require("./containers.ts")
const lines = (): typeof import("./lines.ts") => require("./lines.ts")
const verbs = (): typeof import("./verbs.ts") => require("./verbs.ts")
const administration = (): typeof import("./administration.ts") => require("./administration.ts")

export const serviceExtractors: Record<string, () => LocalExtractor> = {
  sql: () => sql().sql,
  mysql: () => sql().mysql,
  sqlite: () => sql().sqlite,
  "sql-dump": () => sql().dump,
  mongodb: () => mongo().mongodb,
  redis: () => redis().redis,
  orm: () => orm().orm,
  "test-environment": () => orm().testEnvironment,
  "container-list": () => containers().containerList,
  "pod-list": () => containers().podList,
  http: () => http().http,
  grpc: () => http().grpc,
  httpie: () => http().httpie,
  lines: () => lines().lines,
  transfer: () => lines().transfer,
  verbs: () => verbs().verbs,
  kill: () => administration().kill,
  crontab: () => administration().crontab,
  ansible: () => administration().ansible,
  ssm: () => administration().ssm,
  salt: () => administration().salt,
}
