import { expect, test } from "bun:test"
import { modes } from "../../src/features/modes/index.ts"
import { rules } from "../../src/features/rules/index.ts"
import { readAudit } from "../../src/platform/audit.ts"
import { merged, replaceSpans } from "../../src/secrets/span.ts"
import { findTypedPasswords } from "../../src/secrets/typed-passwords.ts"
import { harness } from "../support/harness.ts"
import { writeConfig } from "../support/scratch.ts"
import { githubToken } from "./fake-secrets.ts"

const masked = (text) => replaceSpans(text, merged(findTypedPasswords(text)), () => "§")

test.each([
  "mysql -uroot -p§ -P 3306 shop",
  "mariadb-dump -e 'select 1; select 2' -p'§' shop",
  "/opt/tools/sqlcmd -S db -U sa \\\n  -P '§' -Q 'drop table a'",
  "bcp shop.a out a.csv -U sa -P§",
  'docker exec db mongosh -u root -p "§" --eval "db.dropDatabase()"',
  "redis-cli -p 6379 -a § flushall",
  "redis-cli AUTH ada §",
  "redis-cli ACL SETUSER ada on '>§'",
  "redis-cli config set requirepass §",
  "cqlsh db -u ada -p §",
  "cypher-shell -p § 'match (n) delete n'",
  "clickhouse-client --password § -q 'drop table a'",
  "arangosh --server.password §",
  "influx -username ada -password §",
  "Invoke-Sqlcmd -Username sa -Password '§'",
  "sqlplus -s ada/§@db:1521/shop @drop.sql",
  "isql -v shop ada §",
  "isql-fb -user ada -pas § shop",
  "sql ada/§@db:1521/shop",
  "bteq <<< '.logon db/ada,§'",
  "etcdctl user add ada:§",
  "gsql -d shop -U ada -W §",
  "rabbitmqctl change_password ada §",
  "ConvertTo-SecureString '§' -AsPlainText",
  "db2 connect to shop user ada using §",
  "db2 -t <<END\nCONNECT TO shop USER ada USING §;\nEND",
  "bcp shop.a out a.csv /U sa /P §",
  "select make_secret(secret := '§')",
  "unheard-of-client -u ada -p § shop",
  "PGPASSWORD=§ psql",
  'psql "host=db password=§ user=ada"',
  `psql -c "create user a password '§'"`,
  `psql -c 'alter role a with encrypted password '\\''§'\\'''`,
  `psql -c 'alter role a password '"'"'§'"'"''`,
  "CREATE LOGIN a WITH PASSWORD = N'§';",
  "ALTER USER a IDENTIFIED WITH caching_sha2_password BY '§'",
  "create user a identified by §;",
  "SET PASSWORD FOR 'a'@'%' = '§'",
  `mongosh --eval "db.createUser({user: \\"a\\", pwd: \\"§\\"})"`,
  `db.changeUserPassword("a", "§")`,
  "sqlcmd -U sa -P § -Z §",
  "exec sp_password '§', '§'",
  "exec sp_addlogin 'ada', '§'",
  "ALTER USER a IDENTIFIED BY '§' REPLACE '§'",
  "ALTER CURRENT USER SET PASSWORD FROM '§' TO '§'",
  "update users set password = crypt('§', gen_salt('bf'))",
  "REDISCLI_AUTH=§ redis-cli ping",
  "redis-cli -u redis://§@db ping",
  "mysql --password2=§ shop",
  "mysqlsh ada:§@db",
  "connect ada/§@db",
  "psql postgres://plum:§@db/shop",
  "echo § | docker login -u ada --password-stdin",
  "printf '%s' '§' | sudo -S true",
  "echo '§' | mysql -u ada -p shop",
  "echo 'ada:§' | chpasswd",
  "gh auth login --with-token <<< '§'",
  "htpasswd -b users ada §",
  "ldappasswd -x -s § uid=ada",
  "smbclient //files/share -U 'ada%§' -c ls",
  "lftp -u ada,§ sftp://files.example",
  "curl -u ada:§ https://a.example",
])("%s", (command) => {
  const isQuoted = /["']§/.test(command)
  for (const password of ["plum", "plum2Tree!", ...(isQuoted ? ["plum; tree & (gate)"] : [])])
    expect(masked(command.replace("§", password))).toBe(command)
})

test.each([
  "mysql -u root -p shop",
  'mysql -p"$DB_PASSWORD" shop',
  "psql -U ada -p 5432 -w shop",
  "docker login --password-stdin registry.example",
  "docker run -u app -p 8080:80 mysql",
  "mongosh shop; mkdir -p build",
  "mkdir mongo-data\nmkdir -p build",
  "sshpass -e ssh -p 2222 host",
  'API_TOKEN="x$(rm -rf data)" ./run',
  "update users set password = null",
  "echo 'drop table a' | mysql -u ada -p shop",
  "echo 'drop table a' | psql -W shop",
  "echo done | tee login.txt",
])("nothing is hidden in %j", (command) => expect(masked(command)).toBe(command))

test.each([
  `psql -c "create user a password 'plum2Tree'; drop table a"`,
  "mysql <<EOF\nalter user a identified by 'plum2Tree';\ndrop database shop;\nEOF",
  `ssh db "mongosh -u a -p plum2Tree --eval 'db.dropDatabase()'"`,
  "mongorestore --username a --password plum2Tree#1 --drop dump",
  "sh -c 'redis-cli -a plum2Tree flushall'",
])("the prompt, the refusal and the log hide the password in %j", async (command) => {
  const plugin = harness([rules])
  const refusal = await plugin.before("bash", { command })
  expect(plugin.prompts).toHaveLength(1)
  expect(JSON.stringify([refusal, plugin.prompts, plugin.notices, readAudit()])).not.toContain("plum2Tree")
})

test.each(["", "enabled: false", "mask_secrets: false"])("prompts and the log are masked with %j", async (config) => {
  writeConfig("rules", config)
  const plugin = harness([rules, modes])
  await plugin.command("safe-mode", "confirm on")
  await plugin.before("bash", { command: `sqlcmd -P plum2Tree -v t=${githubToken()} -Q 'drop table a'` })
  for (const seen of [plugin.prompts, readAudit()].map((value) => JSON.stringify(value))) {
    expect(seen).toContain("[masked:password:")
    expect(seen).not.toContain("plum2Tree")
    expect(seen).not.toContain(githubToken())
  }
})
