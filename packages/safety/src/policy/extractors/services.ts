import type { LocalExtractor } from "../analysis/look-into.ts"
import * as administration from "./administration.ts"
import * as containers from "./containers.ts"
import * as django from "./django.ts"
import * as http from "./http/clients.ts"
import * as lines from "./lines.ts"
import * as mongo from "./mongo/shell.ts"
import * as orm from "./orm.ts"
import * as redis from "./redis.ts"
import * as scaffolders from "./scaffolders.ts"
import * as sql from "./sql/clients.ts"
import * as verbs from "./verbs.ts"

/** By the name that a `programs` entry gives as its `extractor`. */
export const SERVICE_EXTRACTORS: Record<string, LocalExtractor> = {
  sql: sql.sql,
  mysql: sql.mysql,
  sqlite: sql.sqlite,
  "sql-dump": sql.dump,
  mongodb: mongo.mongodb,
  redis: redis.redis,
  orm: orm.orm,
  "test-environment": orm.testEnvironment,
  "container-list": containers.containerList,
  "pod-list": containers.podList,
  http: http.http,
  grpc: http.grpc,
  httpie: http.httpie,
  lines: lines.lines,
  transfer: lines.transfer,
  verbs: verbs.verbs,
  "create-package": scaffolders.createPackage,
  scaffold: scaffolders.scaffold,
  kill: administration.kill,
  crontab: administration.crontab,
  ansible: administration.ansible,
  ssm: administration.ssm,
  salt: administration.salt,
  token: administration.token,
  "django-database": django.database,
}
