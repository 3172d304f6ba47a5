name: scaffolders
description: Programs that start a project in a folder, and with a flag empty or overwrite that folder first.

# They have no rules: what they would lose meets fs.delete and fs.overwrite, which ask only over the user's work.
programs:
  npm: { subcommands: { init: { extractor: create-package } } }
  pnpm|yarn|bun: { subcommands: { create: { extractor: create-package } } }

  create-vite: { values: [-t, --template], scaffolds: { flag: --overwrite, operation: delete }, extractor: scaffold }
  create-vue|create-tauri-app: &empties
    values: [-t, --template, -m, --manager, -p, --preset]
    scaffolds: { flag: --force|-f, operation: delete }
    extractor: scaffold
  vue: { subcommands: { create: *empties } }
  laravel: { subcommands: { new: *empties } }
  venv|virtualenv: &clears
    values: [--prompt, -p, --python]
    scaffolds: { flag: --clear, operation: delete }
    extractor: scaffold
  uv: { subcommands: { venv: { <<: *clears, aliases: { -c: --clear } } } }

  express|express-generator|create-nuxt: &overwrites
    values: [-t, --template, -d, --database, -v, --view, -c, --css, -m]
    scaffolds: { flag: --force|-f, operation: write }
    extractor: scaffold
  rails|jekyll: { subcommands: { new: *overwrites } }
  nuxi|nuxt: { subcommands: { init: *overwrites } }
  flutter: { subcommands: { create: { <<: *overwrites, scaffolds: { flag: --overwrite, operation: write } } } }

  # The template comes before the folder.
  degit|tiged: &from-template { scaffolds: { flag: --force|-f, operation: write, skip: 1 }, extractor: scaffold }
  giget: { <<: *from-template, scaffolds: { flag: --force|--force-clean|--forceClean, operation: write, skip: 1 } }
  cookiecutter:
    aliases: { -o: --output, --output-dir: --output, -f: --overwrite-if-exists }
    values: [--output, -c, --checkout, --directory, --config-file, --replay-file]
    scaffolds: { flag: --overwrite-if-exists, operation: write, skip: 1 }
    extractor: scaffold
  copier:
    subcommands:
      copy: { <<: *from-template, scaffolds: { flag: --force|-f|--overwrite|-w, operation: write, skip: 1 } }
  ng: { subcommands: { new|n: { <<: *overwrites, aliases: { --directory: --output }, values: [--output] } } }
  dotnet:
    subcommands: { new: { <<: *from-template, aliases: { -o: --output, -n: --name }, values: [--output, --name] } }
