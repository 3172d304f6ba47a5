// No command is run: the test gives the gate the answer that a server would have given.
import { expect, test } from "bun:test"
import { rules } from "../../../src/features/rules/index.ts"
import { harness } from "../../support/harness.ts"

function session() {
  const { hooks } = harness([rules], { answer: { kind: "no" } })
  let calls = 0
  return async function runs(command, result = {}) {
    const [call, args] = [{ tool: "bash", sessionID: "main", callID: `call-${calls++}` }, { command }]
    if (await hooks["tool.execute.before"](call, { args }).catch((refusal) => refusal)) return false
    await hooks["tool.execute.after"]({ ...call, args }, { output: "CREATE TABLE\n", copies: [], exit: 0, ...result })
    return true
  }
}

const CREATE = "psql -c 'CREATE TABLE tmp (a int)'"
const DROP = "psql -c 'DROP TABLE tmp'"

test.each([
  ["psql -h db crm -c 'CREATE TABLE tmp (a int)'", "psql -h db crm -Atc 'DROP TABLE IF EXISTS tmp'"],
  ['psql "$URL" <<EOF\nCREATE TABLE tmp (a int);\nEOF', 'psql "$URL" -c "TRUNCATE tmp; DROP TABLE tmp"'],
  ["docker exec db createdb -U app trial && ls", "docker exec -i db dropdb -U app --if-exists trial"],
  ["mysql -uroot -e 'CREATE DATABASE trial'", "mysql -uroot -e 'DROP DATABASE trial'"],
])("after %j, %j passes once", async (makes, removes) => {
  const runs = session()
  const passed = [await runs(removes), await runs(makes), await runs(removes), await runs(removes)]
  expect(passed).toEqual([false, true, true, false])
})

test.each([
  [CREATE, "psql -h live -c 'DROP TABLE tmp'"],
  [CREATE, `PGHOST=live ${DROP}`],
  [`. ./db.sh; ${CREATE}`, `. ./db.sh; ${DROP}`],
  [`PGHOST=$(cat host) ${CREATE}`, `PGHOST=$(cat host) ${DROP}`],
  [`${CREATE} -U app`, `${DROP} -d app`],
  [CREATE, "psql -c '\\c live' -c 'DROP TABLE tmp'"],
  [CREATE, "psql -c 'DROP TABLE tmp CASCADE'"],
  [CREATE, "psql -c 'DROP TABLE tmp, leads'"],
  [CREATE, "psql -c 'DROP SCHEMA tmp'"],
  [`${CREATE} $DEV`, `${DROP} $LIVE`],
  ["ssh $DEV createdb trial", "ssh $LIVE dropdb trial"],
  ["kubectl exec db -- createdb trial", "kubectl exec db -- dropdb trial"],
  ["createdb testimonials", "dropdb testimonials"],
  ["createdb -T crm trial", "dropdb trial"],
  ["mysql -e 'CREATE TABLE IF NOT EXISTS tmp (a int)'", "mysql -e 'DROP TABLE tmp'"],
  ["mysql -e 'CREATE TABLE tmp SELECT * FROM leads'", "mysql -e 'DROP TABLE tmp'"],
  ["psql <<< 'CREATE TABLE tmp (a int)'", DROP, { output: "FEHLER:  Relation »tmp« existiert bereits" }],
  ["createdb trial", "dropdb trial", { exit: 1 }],
  ["createdb trial 2>/dev/null || true", "dropdb trial"],
  ["false && createdb trial; true", "dropdb trial"],
  ["git push origin probe", "git push origin :probe", { output: " * [new branch]      probe -> probe\n" }],
])("after %j, %j still asks", async (makes, removes, result = {}) => {
  const runs = session()
  expect([await runs(makes, result), await runs(removes)]).toEqual([true, false])
})

test.each([
  [CREATE, "psql -c 'INSERT INTO tmp VALUES (1); SELECT * FROM tmp'", DROP, true],
  [CREATE, "psql -c 'INSERT INTO tmp SELECT * FROM leads'", DROP, false],
  [CREATE, "psql -c 'ALTER TABLE tmp RENAME TO a; ALTER TABLE leads RENAME TO tmp'", DROP, false],
  [CREATE, "psql -c 'ALTER TABLE tmp ATTACH PARTITION leads DEFAULT'", DROP, false],
  ["createdb trial", "psql trial -c 'CREATE TABLE a (b int); SELECT * FROM a'", "dropdb trial", true],
  [CREATE, "psql -c 'ALTER SCHEMA app RENAME TO old'", DROP, false],
  [
    "mysql -e 'CREATE DATABASE trial'",
    "mysql crm -e 'CREATE TABLE `trial`.a SELECT * FROM a'",
    "mysql -e 'DROP DATABASE trial'",
    false,
  ],
  ["createdb trial", "pg_dump crm | psql trial", "dropdb trial", false],
  [
    "mysql -e 'CREATE DATABASE trial'",
    "mysql -e 'RENAME TABLE crm.a TO trial.a'",
    "mysql -e 'DROP DATABASE trial'",
    false,
  ],
])("after %j and %j, whether %j passes is %p", async (makes, uses, removes, passes) => {
  const runs = session()
  expect([await runs(makes), await runs(uses), await runs(removes)]).toEqual([true, true, passes])
})
