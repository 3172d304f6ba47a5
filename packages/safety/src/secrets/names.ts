// What a name says about its value. Names are compared in snake case.
import { randomness } from "./randomness.ts"
import { detached } from "./span.ts"

/**
 * - `password`: the value is a secret, and a person may have chosen it.
 * - `key`: it may be a secret, or else a setting or an identifier, as with `TOKEN_KEY` and a lexer's `token`.
 * - `id`: it is most often an id, as with a bare `key`.
 */
export type NameKind = "password" | "key" | "id"

/** A text is searched for these, to find the names in it. */
export const NAME_HINTS =
  `pass pwd pw= pw: pw" pw' pw_ dpw jwt _pw .pw bpw tpw npw secret token key auth cred cookie salt pepper psk bearer mnemonic phrase _pat= _pat" _pat: _pin
  "pin" pin: refresh" access" sig= signature= session= _session sessid sessionid sid= totp _otp _seed _sk= _code= _codes _license sonar.login
  community hmac _headers= _headers: webhook rpc_url kennwort wachtw senha contrase _psw pswd _private _sas`
    .split(/\s+/)
    .concat("pw ")

export const words = (list: string) => `(?:${list.trim().split(/\s+/).join("|")})`

const PASSWORD = words(`
  passw(?:or)?ds? passwort wachtwoord kennwort senha contrasena bind_credentials? pass_?phrase passcode secret mnemonic seed_phrase (?:^|_)(?:pass|pwd?|psk|pswd?) (?:^|_)pin
  (?:db|pg|sql|smtp|mail|ftp|ssh|redis|admin|root|user|store|key|require|bind|rpc|auth|vnc|wifi|priv|src|dest|new|old)(?:pass|pwd?) masterauth
  (?:api|access|secret|private|master|signing|encryption|auth|license|shared)_?key
  (?:api|access|auth|refresh|admin|bot|bearer|private|secret)_?token`)
/** Words after the one that matters, as in `SECRET_KEY_BASE` and `PASSWORD_2`. */
const QUALIFIER = words(
  "base value string data plain raw b64 base64 hex old new prod production staging live dev admin root \\d+ for_[a-z]+",
)
const PASSWORD_NAME = new RegExp(`${PASSWORD}\\d*(?:_${QUALIFIER})*$`)
const KEY_NAME =
  /secret|passw(?:or)?d|credential|(?:api|access|private|master|app)key|token(?:_|\d|$)|(?:^|_)(?:keys?|pass|pw|pin|salt|pepper|creds|pat)(?:_|\d|$)|_auth_(?:b64|base64|prod\w*)$|_pwd_|(?:^|_)(?:o?auth|auth_(?:string|code)|authorization|cookie|bearer|jwt|t?otp|hmac|sonar_login|(?:ro|rw|snmp\w*)_?community|(?:recovery|access|backup|admin|master|unlock)_codes?)$|_(?:seed|sk|sas|license|private)$|(?:sign|crypt|priv|auth|enc|lic)[a-z]*key$|sessid$|^j?sessionid$/
const ID_NAME = /^(?:keys?\d*|refresh|access|sig|x_(?:amz|goog)_signature)$|(?:^|_)(?:session|sid)$/
const SETTING = words(`
  file path dir name names type mode header field prefix length size limit ttl timeout expiry expiration in at days hours
  minutes seconds rounds algorithm alg enabled required provider backend store helper policy method format user username
  email host region url uri endpoint address id ids arn ref version hash sha\\d* digest fingerprint accessor
  [cm]?[jt]sx? py rb go rs java php json ya?ml toml md txt html`)
/** Keys that name or order things, and keys made to be published. */
const OPEN_KEY =
  words(`cache sort partition foreign routing object project idempotency idempotent dedupe? row issue host
  gpg socket public pub publishable site`)
/** Tokens that a caller must send back to go on. */
const OPEN_TOKEN = words(
  "page next lock continuation pagination sync cursor csrf xsrf csrfmiddleware authenticity (?:un)?escape",
)
const OPEN_NAME = new RegExp(`(?:^|_)(?:${OPEN_KEY}_?key|(?:${OPEN_TOKEN}|public|idempotency)_?(?:key|token))s?(?:_|$)`)
const SETTING_NAME = new RegExp(
  `(?:^|_)${SETTING}$|_id_hex$|^hashed_|_last_(?:four|eight|\\d)$|^(?:fake|dummy|mock|example|sample)_|existing_secret|token_data$|^git_config_key|^(?:old)?pwd_`,
)
/** The last word decides: `HOST_KEY_PASSPHRASE` is a secret. */
const isOpen = (snake: string) =>
  SETTING_NAME.test(snake) || (OPEN_NAME.test(snake) && !/(?:pass\w*|secret)$/.test(snake))

export const snakeCase = (name: string) =>
  name
    .replace(/([a-z\d])([A-Z][a-z])|([a-z])([A-Z])/g, "$1$3_$2$4")
    .replace(/[ .-]/g, "_")
    .toLowerCase()

/** A list of cookies or headers, or an address with a token in its path: only a part of the value is secret. */
export const HOLDS_PARTS = /[Cc]ookie$|COOKIE$|_HEADERS$|(?:[Ww]ebhook|WEBHOOK|RPC)_?(?:[Uu]rl|URL)$|_WEBHOOK$/

/** A table in which some column is likely to be secret. */
export const HOLDS_LOGINS = /user|account|client|login|admin|credential|secret|token|key|passw/i

/** Labels what is random and no secret. */
const OPEN_LABEL =
  /(?:^|_)(?:[gu]?u?id|kid|oid|sub|commit|rev(?:ision)?|etag|checksum|integrity|md5|h1|nonce|cursor|serial|trace|request|image|container|pod|build|job|run|tx|public|pub|by)$/
export const namesNoSecret = (name: string) => isOpen(snakeCase(name)) || OPEN_LABEL.test(snakeCase(name))

/** Most likely an error's code or message, as with `INVALID_TOKEN`. */
const FAILURE =
  /(?:^|_)(?:err|error|invalid|missing|expired|malformed|unexpected|incorrect|weak|bad)_(?:(?:api|access|auth|refresh)_)?[a-z]+$/

function classify(name: string): NameKind | undefined {
  const snake = snakeCase(name)
  // Vault and Consul call a credential a secret id.
  if (/secret_id$|auth(?:orization)?_header$|^(?:password|token)_\w+_user$/.test(snake) || HOLDS_PARTS.test(name))
    return "key"
  // Encoded data holds a hint now and then.
  if (
    isOpen(snake) ||
    /^test[A-Z]|--$|(?:\d[a-z]*|[A-Z]{2}[a-z]?)Pw$/.test(name) ||
    (name.length > 24 && randomness(name) > 20)
  )
    return undefined
  if (PASSWORD_NAME.test(snake) || /^[A-Z\d_]+_TOKEN$/.test(name)) return FAILURE.test(snake) ? "key" : "password"
  if (ID_NAME.test(snake)) return "id"
  return KEY_NAME.test(snake) ? "key" : undefined
}

const MAX_REMEMBERED = 10_000
const kinds = new Map<string, NameKind | false>()

export function kindOfName(name: string): NameKind | undefined {
  let kind = kinds.get(name)
  if (kind === undefined) {
    if (kinds.size >= MAX_REMEMBERED) kinds.clear()
    kind = classify(name) ?? false
    kinds.set(detached(name), kind)
  }
  return kind || undefined
}
