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
    await hooks["tool.execute.after"]({ ...call, args }, { output: "", copies: [], exit: 0, ...result })
    return true
  }
}

const PUSHED = { output: "To example.com:a/b\n * [new branch]      probe -> probe\n" }

test.each([
  ["psql -h db crm -c 'CREATE TABLE t (a int)'", "psql -h db crm -Atc 'DROP TABLE IF EXISTS t'"],
  ['psql "$URL" <<EOF\nCREATE TABLE t AS SELECT 1;\nEOF', 'psql "$URL" -c "TRUNCATE t; DROP TABLE t"'],
  ["docker exec db createdb -U app trial && ls", "docker exec -i db dropdb -U app --if-exists trial"],
  ["mysql -uroot -e 'CREATE DATABASE trial'", "mysql -uroot -e 'DROP DATABASE trial'"],
  ["git push -u origin probe", "git push origin --delete probe", PUSHED],
])("after %j, %j passes once", async (makes, removes, result = {}) => {
  const runs = session()
  expect([await runs(removes), await runs(makes, result), await runs(removes), await runs(removes)]).toEqual([
    false,
    true,
    true,
    false,
  ])
})

test.each([
  ["psql -c 'CREATE TABLE t (a int)'", "psql -h live -c 'DROP TABLE t'"],
  ["psql -c 'CREATE TABLE t (a int)'", "PGHOST=live psql -c 'DROP TABLE t'"],
  ["psql -c 'CREATE TABLE t (a int)'", "source live.sh; psql -c 'DROP TABLE t'"],
  ["psql -c 'CREATE TABLE t (a int)'", "psql -c '\\c live' -c 'DROP TABLE t'"],
  ["psql -c 'CREATE TABLE t (a int)'", "psql -c 'DROP TABLE t CASCADE'"],
  ["psql -c 'CREATE TABLE t (a int)'", "psql -c 'DROP TABLE t, leads'"],
  ["psql -c 'CREATE TABLE t (a int)'", "psql -c 'DROP SCHEMA t'"],
  ["psql $DEV -c 'CREATE TABLE t (a int)'", "psql $LIVE -c 'DROP TABLE t'"],
  ["ssh $DEV createdb crm", "ssh $LIVE dropdb crm"],
  ["kubectl exec db -- createdb crm", "kubectl exec db -- dropdb crm"],
  ["mysql -e 'CREATE TABLE IF NOT EXISTS t (a int)'", "mysql -e 'DROP TABLE t'"],
  ["psql <<< 'CREATE TABLE t (a int)'", "psql -c 'DROP TABLE t'", { output: 'ERROR:  relation "t" already exists' }],
  ["createdb crm", "dropdb crm", { exit: 1 }],
  ["createdb crm 2>/dev/null || true", "dropdb crm"],
  ["false && createdb crm; true", "dropdb crm"],
  ["git push origin probe", "git push origin :probe", { output: "   1a2b..3c4d  probe -> probe" }],
  ["git push origin probe", "git push origin --delete probe main", PUSHED],
  ["git push -n origin probe", "git push origin --delete probe", PUSHED],
  ["git push fork probe", "git push origin --delete probe", PUSHED],
])("after %j, %j still asks", async (makes, removes, result = {}) => {
  const runs = session()
  expect([await runs(makes, result), await runs(removes)]).toEqual([true, false])
})
