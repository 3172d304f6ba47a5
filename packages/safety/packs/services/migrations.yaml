name: migrations
description: ORMs, migration tools and web frameworks, and project scripts named after their destructive tasks.

programs:
  prisma: { harmless: [-h], subcommands: { db: { subcommands: { execute: { extractor: sql } } } } }
  rails:
    names: [rake]
    harmless: [--dry-run, -T, --tasks, -h]
    help: [--help]
    extractor: test-environment
    # Only Rake's tasks know those flags.
    subcommands:
      runner|r|console|c|db|dbconsole|new|generate|g|destroy|d: { harmless: [], help: [] }
      runner|r|console|c: { extractor: orm }
      db|dbconsole: { extractor: sql }
  mix: { extractor: test-environment, subcommands: { run|eval: { extractor: orm } } }
  flask: { subcommands: { shell: { extractor: orm } } }
  gitlab-rails: { extractor: orm }
  manage.py:
    names: [django-admin, django-admin.py, django]
    harmless: [-h]
    subcommands:
      migrate: { harmless: [--plan] }
      migrate|flush|reset_db: { extractor: django-database }
      shell|shell_plus: { extractor: orm }
      dbshell: { extractor: sql }
  artisan:
    names: [sail]
    harmless: [-h]
    commands: ["mi[grate]:f[resh]", "mi[grate]:ref[resh]", "mi[grate]:res[et]", "mi[grate]:ro[llback]", "d[b]:w[ipe]"]
    subcommands:
      "migrate:reset|migrate:rollback": { harmless: [--pretend] }
      artisan|art: { subcommands: { "migrate:reset|migrate:rollback": { harmless: [--pretend] } } }
      tinker: { extractor: orm }
      # Sail hands these their arguments, and to them -h names a host.
      mysql|mariadb: { harmless: [], extractor: mysql }
      psql: { harmless: [], extractor: sql }
  console:
    names: [symfony, doctrine, doctrine-migrations]
    aliases: { -e: --env, -f: --force }
    values: [--env]
    commands:
      - "d[octrine]:d[atabase]:d[rop]"
      - "d[octrine]:s[chema]:d[rop]"
      - "d[octrine]:s[chema]:u[pdate]"
      - "d[octrine]:f[ixtures]:l[oad]"
      - "d[octrine]:m[igrations]:m[igrate]"
  alembic: { values: [-c, --config, -n, -x], harmless: [-h], subcommands: { downgrade: { harmless: [--sql] } } }
  sequelize: { names: [sequelize-cli], extractor: test-environment }
  typeorm:
    names: [typeorm-ts-node-commonjs, typeorm-ts-node-esm]
    subcommands: { query: { extractor: sql } }
  mikro-orm: { names: [mikro-orm-esm], subcommands: { "schema:drop": { harmless: [--dump, -d] } } }
  flyway: { single_dash: true }
  migrate: { single_dash: true }
  goose: { single_dash: true }
  atlas: { subcommands: { schema|migrate: { subcommands: { apply|down: { harmless: [--dry-run] } } } } }
  wp: { subcommands: { db: { subcommands: { query: { extractor: mysql } } } } }
  drush: { subcommands: { "sql:query|sql-query|sqlq": { extractor: mysql } } }
  rw|redwood|blitz: { subcommands: { prisma: { wraps: { prefix: [prisma] } } } }
  mvn: { names: [mvnw], values: [-pl, -f, -P], help: [--help] }
  gradle: { names: [gradlew], values: [-P, -D, -x], harmless: [--dry-run, -m], help: [--help] }
  make: { names: [gmake], values: [-C, -f, -I, -o, -W], harmless: [-n, --dry-run, --just-print, --recon] }
  # They take several targets, so `make help destroy` does more than help.
  make|just|task: { help: [--help] }
  # After a recipe's name, a flag is that recipe's argument.
  just: { leading_flags: true, values: [-f, --justfile, -d, --working-directory], harmless: [-n, --dry-run] }
  task: { values: [-t, --taskfile, -d, --dir], harmless: [-n, --dry] }

rules:
  - id: migrations.reset
    action: ask
    risk: danger
    clearable: own
    reason: Drops or empties the application's database ({target}).
    match:
      - { program: prisma, subcommand: migrate reset }
      - { program: prisma, subcommand: migrate diff, flags: --shadow-database-url }
      - { program: manage.py, subcommand: flush|reset_db|reset_schema|drop_test_database, unless: test-database }
      - { program: artisan, subcommand: "** migrate:fresh|migrate:refresh|migrate:reset|db:wipe|*:migrate-fresh" }
      - {
          program: [sequelize, typeorm, mikro-orm],
          subcommand: "db:drop|schema:drop|*:fresh|db:*:undo:all",
          unless: test-database,
        }
      - program: [ace, spark, payload]
        subcommand: "migrat*:fresh|migrat*:refresh|migrat*:reset|db:wipe|db:truncate"
      - { program: console, subcommand: "** *:database:drop", without: --env=test }
      - { program: console, subcommand: "** *schema*:drop", without: --env=test|--dump-sql }
      - { program: console, subcommand: "** *:fixtures:load", without: --append|--env=test }
      - { program: [flyway, liquibase], subcommand: "** clean|drop-all|dropAll" }
      - program: [dbmate, migrate, goose, soda, buffalo]
        subcommand: "** drop|reset"
        except: &names-one "** create|new|add|generate"
      - program: [diesel, sqlx, sea-orm-cli, graphile-migrate, db-migrate]
        subcommand: "** drop|reset|fresh|refresh|db:drop"
      - { program: cargo, subcommand: sqlx database|db drop|reset }
      - { program: [dotnet, dotnet-ef], subcommand: [ef database drop, database drop] }
      - { program: atlas, subcommand: schema clean }
      - { program: yii, subcommand: migrate/fresh|migrate/down|migrate/redo }
      - { program: magento, subcommand: "setup:uninstall|setup:rollback" }
      - { program: bench, subcommand: drop-site|reinstall }
      - { program: flask, subcommand: ["db drop*|reset", "drop*db|reset*db|drop?all"] }
      - { program: wp, subcommand: [db reset|drop|clean|import, site empty|delete, post|user delete] }
      - { program: drush, subcommand: "** sql:drop|sql-drop|site:install|site-install|si|sql:sync|sql-sync" }
      - { program: [mvn, gradle], subcommand: "** flyway:clean|*flywayClean|liquibase:dropAll|dropAll" }
      - program: [rails, hanami]
        subcommand: ["** db:drop*|db:reset*|db:purge*|db:truncate_all|db:migrate:reset|db:seed:replant", db drop]
        unless: test-database
      - program: rails
        subcommand: "** db:schema:load*|db:structure:load|db:setup|db:fixtures:load"
        unless: test-database
      - { program: mix, subcommand: "** ecto.drop*|ecto.reset*|ash.reset|ash_postgres.drop", unless: test-database }
    examples:
      match:
        - npx prisma migrate reset --force
        - bin/rails db:create db:schema:load
        - python manage.py flush --noinput
        - php artisan db:wipe
        - php bin/console doctrine:database:drop --force
        - dotnet ef database drop -f
        - flyway -url=jdbc:postgresql://db/crm clean
        - ./gradlew flywayClean
        - npx typeorm schema:drop -d source.ts
      pass:
        - npx prisma migrate dev
        - bin/rails db:migrate
        - rake db:reset RAILS_ENV=test
        - php artisan migrate
        - ./gradlew clean

  - id: migrations.accept-data-loss
    action: ask
    risk: danger
    reason: Drops the tables and columns that do not fit the new schema.
    instead: npx prisma migrate dev --create-only
    match:
      - { program: prisma, subcommand: db push, flags: --accept-data-loss|--force-reset }
      - { program: drizzle-kit, subcommand: push*, flags: --force }
      - { program: drizzle-kit, subcommand: drop }
      - { program: typeorm, subcommand: "schema:sync" }
      - { program: console, subcommand: "** *schema*:update", flags: --force, without: --env=test }
      - { program: atlas, subcommand: schema apply, flags: --auto-approve }
      - { program: dbt, subcommand: "** run|build", flags: --full-refresh|-f }
      - { program: skeema, subcommand: push, flags: --allow-unsafe }
      - program: [npm, pnpm, yarn, bun]
        subcommand: "** db*push|prisma*"
        flags: --accept-data-loss|--force-reset|--force
    examples:
      match: [pnpm exec prisma db push --accept-data-loss, "bunx drizzle-kit push:pg --force", dbt run --full-refresh]
      pass: [npx prisma db push, npx drizzle-kit migrate, dbt run]

  - id: migrations.roll-back
    action: ask
    risk: warning
    clearable: own
    reason: Undoes migrations, which drops the tables and columns that they added.
    match:
      - { program: [alembic, flask, aerich], subcommand: [downgrade, db downgrade] }
      - { program: manage.py, subcommand: migrate * zero, unless: test-database }
      - program: rails
        subcommand: "** db:rollback*|db:migrate:down*|db:migrate:redo*|VERSION=0"
        unless: test-database
      - { program: [artisan, ace, spark, knex, payload, medusa], subcommand: "** *:rollback|migrate:down" }
      - { program: [sequelize, typeorm, mikro-orm], subcommand: "db:*:undo|migration:revert|migration:down" }
      - { program: mix, subcommand: "** ecto.rollback", unless: test-database }
      - { program: console, subcommand: "** *migrations:migrate first|prev|0", without: --dry-run|--env=test }
      - { program: [flyway, liquibase], subcommand: "** undo|rollback*", except: "** *sql" }
      - program:
          [dbmate, migrate, goose, soda, sql-migrate, db-migrate, node-pg-migrate, migrate-mongo, sqitch, yoyo, phinx]
        subcommand: "** down|down-to|redo|rollback|revert"
        except: *names-one
      - { program: [diesel, sqlx, atlas, sea-orm-cli, kysely], subcommand: migrat* revert|redo|down|rollback }
      - { program: hasura, subcommand: [metadata clear|reset, migrate delete] }
      - { program: go, subcommand: run *migrat* ** down|drop|reset }
      - { program: sequel, flags: -M=0 }
      - { program: hasura, subcommand: migrate apply, flags: --down }
      - { program: dotnet, subcommand: ef database update 0 }
    examples:
      match:
        - alembic downgrade -1
        - ./manage.py migrate billing zero
        - npx knex migrate:rollback --all
        - migrate -path db -database "$URL" down -all
        - goose postgres "$URL" down-to 0
      pass: [alembic upgrade head, "alembic downgrade head:base --sql", npx knex migrate:latest, goose status]

  - id: migrations.delete-all
    action: ask
    risk: danger
    reason: Deletes every record of a model from a framework's console ({target}).
    match: { request: orm, subcommand: delete-all }
    examples:
      match:
        - bin/rails runner 'Lead.delete_all'
        - python manage.py shell -c 'Lead.objects.all().delete()'
        - php artisan tinker --execute='Lead::truncate();'
      pass: [bin/rails runner 'puts Lead.count', "bin/rails runner 'Lead.where(id: 3).destroy_all'"]

  - id: migrations.project-script
    action: ask
    risk: warning
    reason: Runs a script whose name says that it destroys data or a deployment.
    match:
      - program: [npm, pnpm, yarn, bun, deno, composer, mise, turbo, nx]
        subcommand:
          - run|run-script|task db*reset|db*drop|db*wipe|db*nuke|db*fresh|reset*db|drop*db|prisma*reset|migrat*reset|migrat*fresh
          - "** schema:drop|migration:revert"
          - run|run-script|task destroy|destroy:*|*:destroy|*:db*reset|*:db*drop
          - db*reset|db*drop|db*wipe|db*nuke|db*fresh|reset*db|drop*db|prisma*reset|migrat*reset|migrat*fresh
        except: "** *test*"
      - program: [make, just, task]
        subcommand: "** db*reset|db*drop|db*wipe|reset*db|drop*db|wipe*db|destroy|destroy-*|*-destroy|nuke"
        except: "** *test*"
    examples:
      match: ["npm run db:reset", "pnpm db:drop", make destroy, just db-reset --dry-run, "nx run api:db-reset"]
      pass:
        [
          "npm run db:migrate",
          "npm run db:test:reset",
          make clean,
          npm install db-reset,
          just -n db-reset,
          "task db:reset --dry",
        ]
