import { createHash } from "node:crypto";

// Every credential is put together here at run time, so that this repository passes its own secret gate.
const DIGITS = "0123456789";
const UPPER = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
const LETTERS = UPPER + UPPER.toLowerCase();
const ALPHANUMERIC = LETTERS + DIGITS;

export interface Credential {
  kind: string;
  rule: string;
  /** The part that must be matched, exactly. */
  value: string;
  text: string;
  filePath: string;
}

/** The same seed gives the same made-up credentials. */
export function madeUpCredentials(seed: number): Credential[] {
  let draws = 0;
  const bytes = (length: number): Buffer =>
    createHash("shake256", { outputLength: length }).update(`${seed}/${draws++}`).digest();
  const from =
    (alphabet: string) =>
    (length: number): string =>
      [...bytes(length)].map((byte) => alphabet[byte % alphabet.length]).join("");
  const [any, hex, digits, letters] = [from(ALPHANUMERIC), from(`${DIGITS}abcdef`), from(DIGITS), from(LETTERS)];
  const base32 = from(`${UPPER}234567`);
  const json = (value: object, encoding: BufferEncoding): string =>
    Buffer.from(JSON.stringify(value)).toString(encoding);
  const pem = (label: string, start: string, headers = ""): string => {
    const lines = `${start}${bytes(400).toString("base64")}`.replace(/.{64}(?=.)/g, "$&\n");
    return `-----BEGIN ${label}-----\n${headers}${lines}\n-----END ${label}-----`;
  };
  const password = (): string => `${any(5)}7${any(5)}Q2${any(4)}`;

  const rows: [kind: string, rule: string, value: string, line?: string, filePath?: string][] = [
    ["AWS access key id", "aws-access-key-id", `AKIA${base32(16)}`],
    ["AWS temporary key id", "aws-access-key-id", `ASIA${base32(16)}`],
    ["AWS secret key", "aws", any(40), "aws_secret_access_key = @@"],
    ["GitHub token", "github", `ghp_${any(36)}`],
    ["GitHub app token", "github", `ghs_${any(36)}`],
    ["GitHub fine-grained token", "github", `github_pat_${any(22)}_${any(59)}`],
    [
      "GitHub token in a dependency URL",
      "npm",
      hex(40),
      '"a": "https://@@:x-oauth-basic@github.com/o/a"',
      "package.json",
    ],
    ["GitLab token", "gitlab", `glpat-${any(20)}`],
    ["GitLab runner token", "gitlab", `glrt-${any(20)}`],
    ["npm token", "npm", `npm_${any(36)}`],
    ["npm registry login", "npm", `${hex(8)}-${hex(4)}-${hex(12)}`, "//registry.test/:_authToken=@@", ".npmrc"],
    ["PyPI token", "pypi", `pypi-AgE${any(150)}`],
    ["RubyGems key", "rubygems", `rubygems_${hex(48)}`],
    ["Docker token", "docker", `dckr_pat_${any(27)}`],
    ["Slack bot token", "slack", ["xoxb", digits(12), digits(13), any(24)].join("-")],
    ["Slack app token", "slack", ["xapp", 1, base32(11), digits(13), hex(40)].join("-")],
    ["Slack webhook", "slack", `https://hooks.slack.com/services/T${base32(9)}/B${base32(9)}/${any(24)}`],
    ["Discord webhook", "discord-webhook", `api/webhooks/${digits(18)}/${any(68)}`, "https://discord.com/@@"],
    ["Telegram bot token", "assigned-secret", `${digits(10)}:AA${any(31)}42`, "TELEGRAM_TOKEN=@@"],
    ["SendGrid key", "sendgrid", `SG.${any(22)}.${any(43)}`],
    ["Shopify token", "shopify", `shpat_${hex(32)}`],
    ["Stripe key", "stripe", `sk_live_${any(99)}`],
    ["Stripe webhook secret", "stripe-webhook", `whsec_${any(32)}`],
    ["Google API key", "google-api-key", `AIza${any(35)}`],
    ["Google OAuth client secret", "google-oauth", `GOCSPX-${any(28)}`],
    ["Google access token", "google-oauth", `ya29.${any(160)}`],
    ["Azure storage key", "assigned-secret", bytes(64).toString("base64"), "AccountName=a;AccountKey=@@;Suffix=b"],
    ["DigitalOcean token", "digitalocean", `dop_v1_${hex(64)}`],
    ["Vercel token", "vercel", `vcp_${any(40)}`],
    ["Databricks token", "databricks", `dapi${hex(32)}`],
    ["Grafana cloud token", "grafana", `glc_${any(64)}`],
    ["Grafana service account", "grafana", `glsa_${any(32)}_${hex(8)}`],
    ["Sentry token", "sentry", `sntryu_${hex(64)}`],
    ["OpenAI key", "openai", `sk-proj-${any(74)}T3BlbkFJ${any(74)}`],
    ["OpenAI legacy key", "openai", `sk-${any(20)}T3BlbkFJ${any(20)}`],
    ["Anthropic key", "anthropic", `sk-ant-api03-${any(93)}AA`],
    ["Anthropic OAuth token", "anthropic", `sk-ant-oat01-${any(95)}`],
    ["OpenRouter key", "openrouter", `sk-or-v1-${hex(64)}`],
    ["Groq key", "groq", `gsk_${any(52)}`],
    ["Hugging Face token", "huggingface", `hf_${letters(34)}`],
    ["Linear key", "linear", `lin_api_${any(40)}`],
    ["Notion token", "notion", `ntn_${digits(11)}${any(35)}`],
    ["GitHub App token", "github", `ghs_123456_${any(20)}.${any(60)}.${any(43)}`],
    ["Cloudflare token", "cloudflare", `cfut_${any(40)}${from("0123456789abcdef")(8)}`],
    ["Figma token", "figma", `figd_${any(40)}`],
    ["Atlassian token", "atlassian", `ATATT3${any(186)}`],
    ["Postman key", "postman", `PMAK-${hex(24)}-${hex(34)}`],
    ["1Password service account", "1password", `ops_${json({ key: any(120) }, "base64")}`],
    ["Vault token", "hashicorp-vault", `hvs.${any(95)}`],
    ["Doppler token", "doppler", `dp.pt.${any(43)}`],
    ["Tailscale key", "tailscale", `tskey-auth-${any(12)}-${any(32)}`],
    ["age identity", "age", `AGE-SECRET-KEY-1${base32(58)}`],
    [
      "signed JWT",
      "jwt",
      [json({ alg: "HS256" }, "base64url"), json({ sub: any(12) }, "base64url"), any(43)].join("."),
    ],
    ["PostgreSQL URL", "database-connection-string", password(), "postgres://app:@@@db.internal/shop"],
    ["MongoDB URL", "database-connection-string", password(), "mongodb+srv://app:@@@db.internal/shop"],
    ["Redis URL", "url-password", password(), "redis://:@@@cache:6379"],
    ["HTTPS URL with a login", "basicauth", password(), "https://deploy:@@@git.corp.test/a.git"],
    ["bearer header", "authorization-header", `${any(38)}42`, 'curl -H "Authorization: Bearer @@"'],
    ["API key in a variable", "assigned-secret", hex(32), 'API_KEY="@@"'],
    ["client secret in JSON", "assigned-secret", `${any(38)}42`, '{"clientSecret": "@@"}'],
    ["token on the line after its name", "assigned-secret", hex(64), 'const accessToken =\n  "@@";'],
    ["password in YAML", "assigned-password", `${password()}!`, "  db_password: @@"],
    ["RSA private key", "private-key", pem("RSA PRIVATE KEY", "MIIE"), "@@"],
    ["OpenSSH private key", "private-key", pem("OPENSSH PRIVATE KEY", btoa("openssh-key-v1\0\0\0\0")), "@@"],
    ["encrypted private key", "private-key", pem("EC PRIVATE KEY", "", `DEK-Info: AES-128-CBC,${hex(32)}\n\n`), "@@"],
    ["PGP private key", "private-key", pem("PGP PRIVATE KEY BLOCK", "lQOY", "\n"), "@@"],
    [
      "Google service account file",
      "private-key",
      pem("PRIVATE KEY", "MIIE").replaceAll("\n", "\\n"),
      '{"private_key_id": "1", "private_key": "@@\\n"}',
      "account.json",
    ],
  ];
  return rows.map(([kind, rule, value, line = 'connect("@@");', filePath = "src/app.ts"]) => ({
    kind,
    rule,
    value,
    text: `first line\n${line.replace("@@", () => value)}\nlast line\n`,
    filePath,
  }));
}

export function madeUp(kind: string): Credential {
  const credential = madeUpCredentials(1).find((candidate) => candidate.kind === kind);
  if (!credential) throw new Error(`No made-up credential of the kind "${kind}"`);
  return credential;
}

export function asDiffBody(text: string, prefix: string): string {
  return `@@ -1 +1 @@\n${text}`.replaceAll("\n", `\n${prefix}`);
}
