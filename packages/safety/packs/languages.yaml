name: languages
description: Other shells and inline scripts, which are translated and then meet the other packs' rules.
programs: {}
