name: languages
description: Other shells and inline scripts, which are translated and then meet the other packs' rules.
programs:
  python: { names: [python3, py, pypy, ipython], extractor: python }
  node: { names: [nodejs], extractor: javascript }
  bun: { extractor: javascript }
  deno: { extractor: javascript }
  tsx: { names: [ts-node], extractor: javascript }
  ruby: { extractor: ruby }
  perl: { extractor: perl }
  php: { extractor: php }
  lua: { names: [luajit], extractor: lua }
  awk: { names: [gawk, mawk, nawk], extractor: awk }
  pwsh: { names: [powershell], extractor: powershell }
  cmd: { extractor: cmd }
