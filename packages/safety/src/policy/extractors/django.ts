// The database of a Django project, where its settings plainly name one SQLite file.
import type { LocalExtractor } from "../analysis/look-into.ts"
import { effectOf } from "../paths/effect.ts"
import { parentOf } from "../paths/spelling.ts"

const SETTINGS_MODULE = /DJANGO_SETTINGS_MODULE["'], ?["']((?:\w+\.)?\w+)["']/
const SQLITE =
  /["']ENGINE["']: ?["']django\.db\.backends\.sqlite3["'],\s*["']NAME["']: ?(?:BASE_DIR \/ |os\.path\.join\(BASE_DIR, ?)?["']([\w.:-]+)["']\)?,?\s*\}/
/** With one of these, the database may be another. */
const MAY_DIFFER = /environ|getenv|import \*|local_settings/

export const database: LocalExtractor = ({ argv: [script = ""], flags, env }, emit) => {
  const { changes, surroundings } = emit.analysis
  if (!emit.disk || flags.has("--settings") || env.has("DJANGO_SETTINGS_MODULE") || process.env.DJANGO_SETTINGS_MODULE)
    return
  const folder = parentOf(emit.resolve(script))
  const module = SETTINGS_MODULE.exec(changes.scriptAt(emit.resolve(script)) ?? "")?.[1]
  const settings = (module && changes.scriptAt(`${folder}/${module.replace(".", "/")}.py`)) ?? ""
  const file = SQLITE.exec(settings)?.[1]
  const isPlain = file && settings.split(/ENGINE|DATABASES/).length === 3 && !MAY_DIFFER.test(settings)
  const effect = isPlain && effectOf("write", file, folder, surroundings)
  if (!effect) return
  if (!effect.exists || effect.class === "temp") emit.addFact("test-database")
  emit.invocation.pathspecs = [effect]
}
