name: sql
description: SQL given to any client as an argument, a heredoc or a pipe, and the tools of SQL databases.

# The extractors report each destructive statement as an `sql` request, in a few words: `drop table users`.
programs:
  psql|pgcli|ysqlsh|vsql|usql|sq|sqlcmd|osql|mssql-cli|sqlplus|sqlcl|sql|isql|db2|hdbsql|crash: { extractor: sql }
  trino|presto|beeline|hive|spark-sql|impala-shell|snowsql|cqlsh|ycqlsh|cypher-shell|ksql|cbq: { extractor: sql }
  mysql|mariadb|mycli|mysqlsh|singlestore|clickhouse|clickhouse-client|dolt: { extractor: mysql }
  sqlite3|sqlite|litecli|duckdb|sqlite-utils: { extractor: sqlite }
  pg_dump|pg_dumpall|mysqldump|mariadb-dump: { extractor: sql-dump }
  cockroach: { subcommands: { sql: { extractor: sql } } }
  createdb|dropdb:
    { values: [-h, --host, -p, --port, -U, --username, --maintenance-db, -O, --owner, -T, --template, -E] }
  pg_restore: { aliases: { -c: --clean, -d: --dbname }, values: [--dbname, -h, -p, -U, -j, -n, -t, -f, -F] }
  pg_resetwal: { names: [pg_resetxlog], harmless: [-n, --dry-run] }
  pg_archivecleanup: { harmless: [-n] }
  mysqladmin: { names: [mariadb-admin], values: [-u, -h, -P, -S] }

rules:
  - id: sql.drop-database
    action: ask
    risk: danger
    reason: Drops a database or schema with all of its data ({target}).
    instead: pg_dump --format=custom --file=/tmp/before.dump DATABASE
    match:
      # Frameworks name the database that each test run rebuilds `NAME_test`.
      - request: sql
        subcommand: drop database|schema|keyspace|tablespace|catalog|dataset|warehouse|owned|objects|pluggable
        except: drop database *_test $
      - { program: dropdb, except: "*_test $" }
      - { program: pg_dropcluster }
      - { program: mysqladmin, subcommand: "** drop" }
    examples:
      match:
        - psql -h db.internal -Atc 'drop schema billing cascade'
        - cqlsh -e 'DROP KEYSPACE metrics'
        - sqlcmd -S . -Q "DROP DATABASE [Crm]"
        - dropdb -U admin crm
        - mysqladmin -u root -f drop crm
      pass: [psql -c 'CREATE DATABASE crm', createdb crm, mysqladmin ping, dropdb --help, dropdb crm_test]

  - id: sql.drop-table
    action: ask
    risk: danger
    clearable: own
    reason: Drops a table or a part of one, with the data in it ({target}).
    instead: psql -c 'ALTER TABLE name RENAME TO name_old'
    match:
      - { request: sql, subcommand: drop table|tables|column|partition|measurement|series|shard|stream|stage }
      - { request: sql, subcommand: drop, fact: cascade }
      - { program: sqlite-utils, subcommand: drop-table }
    examples:
      match:
        - echo 'DROP TABLE leads;' | mysql crm
        - "psql crm <<'SQL'\nALTER TABLE leads DROP COLUMN phone;\nSQL"
        - duckdb sales.duckdb 'drop table orders'
        - psql --command='DROP EXTENSION postgis CASCADE'
      pass:
        - psql -c "SELECT 'DROP TABLE leads'"
        - psql -c 'DROP INDEX CONCURRENTLY leads_email'
        - "sqlite3 :memory: 'DROP TABLE leads'"
        - sqlite3 /tmp/scratch.db 'DROP TABLE leads'

  - id: sql.delete-all
    action: ask
    risk: danger
    clearable: own
    reason: Deletes every row of a table ({target}).
    instead: psql -c 'DELETE FROM name WHERE id = 42'
    match:
      - { request: sql, subcommand: [truncate, delete all] }
      - { program: pt-archiver, flags: --purge, without: --dry-run }
    examples:
      match:
        - mariadb crm -e'TRUNCATE leads'
        - psql -c 'DELETE FROM leads WHERE 1=1'
        - cypher-shell 'MATCH (n) DETACH DELETE n'
      pass: [psql -c 'DELETE FROM leads WHERE id = 7', psql -c 'BEGIN; DELETE FROM leads; ROLLBACK']

  - id: sql.update-all
    action: ask
    risk: warning
    clearable: own
    reason: Overwrites a column in every row of a table ({target}).
    instead: psql -c 'UPDATE name SET note = NULL WHERE id = 42'
    match: { request: sql, subcommand: update all }
    examples:
      match: [mysql crm <<< "UPDATE leads SET owner = 1"]
      pass: [mysql crm -e "UPDATE leads SET owner = 1 WHERE id = $ID"]

  - id: sql.accounts
    action: ask
    risk: warning
    reason: Removes a database account, or gives one every right on the server ({target}).
    match:
      - { request: sql, subcommand: [drop user|role|login|group, grant all] }
      - { program: dropuser }
    examples:
      match: [psql -c 'DROP ROLE reporting', dropuser reporting, 'mysql -e "GRANT ALL ON *.* TO app"']
      pass: ['mysql -e "GRANT ALL ON crm.* TO app"']

  - id: sql.restore-over
    action: ask
    risk: danger
    clearable: own
    reason: Runs a dump or script that replaces the data in a database ({target}).
    instead: pg_restore --dbname=NEW_DATABASE backup.dump
    match:
      - { program: pg_restore, flags: [--clean, --dbname] }
      - { program: [mysqlimport, mariadb-import], flags: --delete }
      - { program: myloader, flags: -o|--overwrite-tables|--drop-table }
      - { request: sql, subcommand: restore database|from }
    examples:
      match: [pg_restore -c -d crm monday.dump, sqlite3 crm.db '.restore monday.db']
      pass: [pg_restore --list monday.dump, pg_restore --clean -f out.sql monday.dump, pg_dump --clean crm]

  - id: sql.server
    action: ask
    risk: warning
    reason: Stops a database server or its sessions, or breaks its recovery.
    match:
      - request: sql
        subcommand: [shutdown, call, reset master|binary|slave|replica, purge binary|master, drop subscription]
      - { program: mysqladmin, subcommand: "** shutdown" }
      - { program: [pg_resetwal, pg_archivecleanup] }
      - { program: pg_ctl, subcommand: stop|kill, flags: -m=i*|--mode=i* }
      - { program: pg_ctlcluster, subcommand: "** stop" }
      - { program: cockroach, subcommand: node decommission|drain }
      - { program: patronictl, subcommand: remove|reinit|failover }
    examples:
      match: [mysql -e 'RESET MASTER', pg_resetwal -f /var/lib/postgresql/data, cockroach node decommission 4]
      pass: [psql -c 'RESET search_path', pg_resetwal -n data, cockroach node status]
