// Secret files are known by name and place, never by content.
import { nameOf } from "./spelling.ts"

export const anyOf = (...patterns: RegExp[]) => new RegExp(patterns.map(({ source }) => source).join("|"), "i")

const SECRET_NAME = anyOf(
  /^\.env(?:[._-].*|~)?$|.\.env$|^\.dev\.vars$|^\.flaskenv$/,
  /^id_(?:rsa|dsa|ecdsa|ed25519)(?:[._-].*)?$|_(?:rsa|dsa|ecdsa|ed25519)$|^(?:deploy|private)[_-]key$|^ssh_host_\w+_key$/,
  /\.(?:pem|key|p8|p12|pfx|pkcs12|jks|keystore|keytab|ppk|kdbx|keychain(?:-db)?|ovpn|tfstate(?:\.backup)?)$/,
  /^[._]netrc$|^\.(?:pgpass|my\.cnf|git-credentials|pypirc|vault-token|vault_pass(?:\.txt)?|htpasswd|s3cfg|boto|secrets)$/,
  /^credentials$|^\.?(?:credentials|secrets)\.(?:json|ya?ml|toml|ini|txt|csv|tfvars|properties)$/,
  /^(?:service[-_]?account|client_secret|application_default_credentials).*\.json$|^kubeconfig$|^wallet\.dat$/,
)

/** Samples, public halves, and source code that is only named like a secret. */
const HARMLESS_NAME = anyOf(
  /(?:^|[._-])(?:example|sample|template|tmpl|tpl|dist|defaults?|schema|pub|public|pubkey)(?:[._-]|$)/,
  /^(?:ca|cacerts?|ca-bundle|certs?|certificate|chain|fullchain|csr|dhparams?)\.pem$|[._-](?:ca|cert|crt)\.pem$/,
  /\.(?:[cm]?[jt]sx?|py|go|rb|rs|md)$|^(?:process|import\.meta)\.env$/,
)

/** Relative to a home folder. A folder that is listed is secret with all that it holds. */
const SECRET_AT_HOME = anyOf(
  /^\.ssh(?:$|\/(?!(?:config|known_hosts|authorized_keys|allowed_signers)|.*\.pub$))/,
  /^\.aws(?:$|\/(?:credentials|sso|cli))|^\.kube(?:$|\/config)|^\.docker(?:$|\/config\.json)/,
  /^\.(?:gnupg|azure|password-store|oci|config\/(?:gcloud|op|sops|doctl|rclone|hub|glab-cli))(?:\/|$)/,
  /^\.(?:npmrc|yarnrc\.yml|terraformrc|databrickscfg|claude\.json(?:[._-].*)?|m2\/settings\.xml|gradle\/gradle\.properties)$/,
  /^\.(?:config\/(?:gh|github-copilot)(?:$|\/(?:hosts|apps)\.)|fly\/config\.yml|terraform\.d\/credentials)/,
  /^\..*\/(?:\.?(?:mcp-)?auth|oauth_creds|tokens?|access_tokens?|api_?keys?)(?:\.(?:json|toml|ya?ml))?$/,
  /^(?:Library\/Keychains|\.local\/share\/keyrings)(?:\/|$)|\/(?:Login Data|logins\.json|key4\.db|cookies\.sqlite)$/,
)

const SECRET_OF_SYSTEM =
  /^\/(?:private\/)?etc\/(?:g?shadow-?$|master\.passwd$|ssl\/private)|^\/proc\/[^/]+\/environ$|^(?:\/var)?\/run\/secrets\//i

/** Libraries ship keys for their tests, and systems ship certificates. */
const PUBLIC_PLACE = /\/(?:node_modules|site-packages|testdata|templates|fixtures|ssl\/certs)\//

const LONGEST_NAME = 255

/** `atHome` is the path relative to the home folder that it is in. */
export function isSecret(path: string, atHome: string | undefined): boolean {
  const name = nameOf(path)
  if (name.length > LONGEST_NAME) return false
  if (SECRET_NAME.test(name) && !HARMLESS_NAME.test(name) && !PUBLIC_PLACE.test(path)) return true
  return atHome === undefined ? SECRET_OF_SYSTEM.test(path) : SECRET_AT_HOME.test(atHome)
}
