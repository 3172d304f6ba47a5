import { looksRandom } from "./randomness.ts"
import { isNoSecret, isPlaceholder } from "./shapes.ts"
import { characterTest, type Span } from "./span.ts"

/** Lengths are below the real ones where the prefix leaves no doubt, so that a key that was cut short still counts. */
const FORMATS: Record<string, RegExp> = {
  "age-key": /AGE-SECRET-KEY-1[A-Z\d]{20,}/,
  "1password-token": /ops_eyJ[\w+/=-]{40,}/,
  "airtable-token": /pat[A-Za-z\d]{14}\.[a-f\d]{40,}/,
  "alibaba-key-id": /LTAI[A-Za-z\d]{20}\b/,
  "anthropic-key": /sk-ant-[\w-]{16,}/,
  "artifactory-token": /AKCp[A-Za-z\d]{60,}|cmVmdGtu[A-Za-z\d]{48,}/,
  "atlassian-token": /ATATT3[\w=-]{24,}/,
  "aws-key-id": /A(?:[BKS]I|CC)A[A-Z\d]{16}\b/,
  "azure-secret": /[\w~.]{3}\dQ~[\w~.-]{31,}/,
  "bedrock-key": /ABSK[A-Za-z\d+/]{40,}=*|bedrock-api-key-[A-Za-z\d+/]{28,}=*/,
  "brevo-key": /xkeysib-[a-f\d]{32}[\w-]*/,
  "cloudflare-token": /cf(?:ut|at|k)_[A-Za-z\d]{32,}|v1\.0-[a-f\d]{24}-[a-f\d]{32,}/,
  "databricks-token": /dapi[a-f\d]{32}(?:-\d)?\b/,
  "digitalocean-token": /do[opr]_v1_[a-f\d]{16,}/,
  "docker-token": /dckr_[po]at_[\w-]{16,}/,
  "doppler-token": /dp\.(?:pt|st|sa|ct)\.[\w.-]{30,}/,
  "dynatrace-token": /dt0[cs]\d\d\.[A-Za-z\d]{8,24}\.[A-Za-z\d]{32,}/,
  "fly-token": /fo1_[\w-]{40,}|fm(?:1[ar]|2)_[A-Za-z\d+/]{40,}=*/,
  "github-token": /ghs_\d+_[\w.-]{36,}|gh[pousr]_[A-Za-z\d]{16,}|github_pat_\w{20,}/,
  "gitlab-token":
    /gl(?:pat|dt|rt|ptt|cbt|oas|ft|ffct|imt|agent|soat)-[\w-]{16,}(?:(?:\.\w{2})?\.\w{9})?|GR1348941[\w-]{20,}/,
  "google-key": /AIza[\w-]{24,}|AQ\.[\w-]{30,}|GOCSPX-[\w-]{16,}|ya29\.[\w.-]{24,}/,
  "grafana-token": /glsa_\w{32,}|glc_[\w+/=]{32,}|eyJrIjoi[A-Za-z\d]{60,}=*/,
  "groq-key": /gsk_[A-Za-z\d]{24,}/,
  "heroku-key": /HRKU-[\w-]{32,}/,
  "huggingface-token": /(?:hf|api_org)_[A-Za-z\d]{30,}/,
  jwt: /eyJ[\w-]{8,1000}\.eyJ[\w-]{8,}(?:\.[\w-]+)?/,
  "linear-key": /lin_api_[A-Za-z\d]{24,}/,
  "mailchimp-key": /[a-f\d]{32}-us\d{1,2}\b/,
  "new-relic-key": /NR(?:AK|II)-[\w-]{27,}/,
  "notion-token": /ntn_[A-Za-z\d]{36,}/,
  "npm-token": /npm_[A-Za-z\d]{30,}/,
  "openai-key": /sk-(?:(?:proj|svcacct|admin|or-v1|live|test)-[\w-]{16,}|[A-Za-z\d]{20}[\w-]*)/,
  "openshift-token": /sha256~[\w-]{43}/,
  "perplexity-key": /pplx-[A-Za-z\d]{32,}/,
  "planetscale-token": /pscale_(?:tkn|pw|oauth)_[\w=.-]{24,}/,
  "postman-key": /PMAK-[a-f\d-]{32,}/,
  "prefect-key": /pnu_[A-Za-z\d]{36}/,
  "pulumi-token": /pul-[a-f\d]{40}/,
  "pypi-token": /pypi-Ag[\w-]{24,}/,
  "replicate-token": /r8_[A-Za-z\d]{32,}/,
  "rubygems-key": /rubygems_[a-f\d]{32,}/,
  "sendgrid-key": /SG\.[\w-]{16,32}\.[\w-]{16,}/,
  "sentry-token": /sntry[su]_[\w+/=]{32,}/,
  "shopify-token": /shp(?:at|ca|pa|ss)_[a-fA-F\d]{24,}/,
  "slack-token": /(?:xox[abeoprs]|xapp)-\d[A-Za-z\d-]{14,}/,
  "sonar-token": /sq[apu]_[a-f\d]{40}/,
  "sourcegraph-token": /sgp_\w{40,}/,
  "square-token": /sq0atp-[\w-]{22,}/,
  "stripe-key": /[sr]k_(?:live|test|prod)_[A-Za-z\d]{12,}|whsec_[A-Za-z\d+/=]{20,}/,
  "supabase-key": /sbp_[a-f\d]{32,}|sb_secret_[\w-]{16,}/,
  "tailscale-key": /tskey-[a-z]{3,8}-[A-Za-z\d-]{20,}/,
  "telegram-token": /\d{8,10}:AA[\w-]{30,}/,
  "terraform-token": /[A-Za-z\d]{14}\.atlasv1\.[\w=-]{40,}/,
  "vault-token": /hv[sb]\.[\w-]{24,}/,
  webhook:
    /hooks\.slack\.com\/(?:services|workflows|triggers)\/[TE][\w/]{24,}|IncomingWebhook\/[a-f\d]{32}\/[\w/-]{36,}|discord(?:app)?\.com\/api\/webhooks\/\d{8,24}\/[\w-]{24,}/,
  "xai-key": /xai-[A-Za-z\d]{32,}/,
}

/** Keys with no prefix of their own, known by the words before them. */
const INTRODUCED: Record<string, RegExp> = {
  "aws-secret-key": /(?:secret_access_key|SECRET_ACCESS_KEY|ecretAccessKey)[\s"':=]{1,8}([A-Za-z\d+/]{30,})/,
  "azure-key": /(?:AccountKey|SharedAccessKey)=([A-Za-z\d+/]{30,}=*)/,
  "http-credentials": /(?:Bearer|ization: (?:Basic|[Tt]oken)) ([\w.+/-]{20,}=*)/,
  "npm-token": /_authToken=([\w+/-]{20,}=*)/,
}

const anyOf = (table: Record<string, RegExp>) =>
  new RegExp(Array.from(Object.values(table), ({ source }) => source).join("|"), "g")
const ANY_FORMAT = anyOf(FORMATS)
const ANY_INTRODUCED = anyOf(INTRODUCED)

/** Most long words are paths and names, which have neither digits among letters nor capitals close together. */
const MAY_HOLD_KEY = /\d[A-Za-z\d]{3}|[A-Za-z\d]{3}\d[A-Za-z]|[A-Z][a-z]?[A-Z]/
const SHORTEST_KEY = 20
const LONGEST_INTRODUCTION = 28
const isKeyCharacter = characterTest(/[\w.+/=:~-]/)

/** The words that are long enough to hold a key. It strides ahead and looks back, so most text is never read. */
export function longWords(text: string, shortest = SHORTEST_KEY): [start: number, end: number][] {
  const words: [number, number][] = []
  for (let probe = shortest - 1; probe < text.length; ) {
    let before = probe
    while (before > probe - shortest && isKeyCharacter(text, before)) before--
    if (before === probe - shortest) {
      while (probe < text.length && isKeyCharacter(text, probe)) probe++
      words.push([before + 1, probe])
      before = probe
    }
    probe = before + shortest
  }
  return words
}

const nameOf = (table: Record<string, RegExp>, match: string) =>
  Object.keys(table).find((name) => table[name]?.exec(match)?.index === 0) ?? "key"

/** An escape such as `\n` or `%3D` ends the word before it. */
const startsWord = (text: string, start: number) =>
  /(?:^|[^A-Za-z\d]|\\[nrt]|%[\dA-F]{2}|bot)$/.test(text.slice(Math.max(0, start - 3), start))

export function findKeyFormats(text: string): Span[] {
  const spans: Span[] = []
  for (const [start, end] of longWords(text)) {
    const word = text.slice(start, end)
    if (!MAY_HOLD_KEY.test(word)) continue
    for (let match = ANY_FORMAT.exec(word); match; match = ANY_FORMAT.exec(word)) {
      const [key, at] = [match[0], start + match.index]
      if (!startsWord(text, at) || isPlaceholder(key) || /[-_]your[-_]/i.test(key)) continue
      spans.push({ start: at, end: at + key.length, name: nameOf(FORMATS, key) })
    }
    const from = Math.max(0, start - LONGEST_INTRODUCTION)
    const phrase = text.slice(from, end)
    for (let match = ANY_INTRODUCED.exec(phrase); match; match = ANY_INTRODUCED.exec(phrase)) {
      const [key, keyEnd] = [match.slice(1).join(""), from + ANY_INTRODUCED.lastIndex]
      if (keyEnd <= start || !looksRandom(key) || isNoSecret(key)) continue
      spans.push({ start: keyEnd - key.length, end: keyEnd, name: nameOf(INTRODUCED, match[0]) })
    }
  }
  return spans
}
