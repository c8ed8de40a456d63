import { describe, expect, it } from "vitest";
import { diffMayHoldSecret, findSecrets, mayHoldSecret } from "../../src/domain/secrets/scan.ts";
import { asDiffBody, madeUp, madeUpCredentials } from "./credentials.ts";

async function valuesIn(text: string, filePath = "src/app.ts"): Promise<string[]> {
  return (await findSecrets(text, filePath)).map(({ start, end }) => text.slice(start, end));
}

describe("made-up credentials", () => {
  it.each(madeUpCredentials(1))("finds exactly the value of: $kind", async ({ rule, value, text, filePath }) => {
    const start = text.indexOf(value);
    expect(await findSecrets(text, filePath)).toEqual([{ rule, start, end: start + value.length }]);
    expect(mayHoldSecret(text)).toBe(true);
    for (const prefix of ["+", "-", " "]) expect(diffMayHoldSecret(asDiffBody(text, prefix))).toBe(true);
  });
});

describe("text that is not a secret", () => {
  const hash = madeUp("API key in a variable").value;
  it.each([
    "const token = await readToken(options.authenticationTokenFilePath);",
    "password: z.string().min(12),",
    "const apiKey = process.env.OPENAI_API_KEY_V2_PRODUCTION;",
    'secret: "projects/shop-42/secrets/database/versions/latest"',
    "token = SyntaxKind.Utf8StringLiteralExpression;",
    "see https://docs.test:8443/guide?user=a@b.test",
    "git@github.com:owner/project.git",
    `"integrity": "sha512-${madeUp("Azure storage key").value}"`,
    `golang.org/x/oauth2 v0.21.0 h1:${hash}${hash.slice(0, 11)}=`,
    `checksum = "${hash}${hash}"`,
    `cacheKey: "${hash}"`,
    "npm_config_cache task-list props_ready",
  ])("is ordinary and passes even the first test: %s", async (text) => {
    expect(mayHoldSecret(text)).toBe(false);
    expect(await valuesIn(text)).toEqual([]);
  });

  it.each([
    `ghp_${"x".repeat(36)}`,
    "AKIAIOSFODNN7EXAMPLE",
    "xoxb-your-bot-token",
    "SG.config.value",
    'API_KEY="your_api_key_goes_here_1234"',
    "postgres://user:password@localhost/db",
    "https://user:pass@host.test/",
    "https://me:hunter2@host.test/",
    // biome-ignore lint/suspicious/noTemplateCurlyInString: a shell variable is the case under test
    "redis://:${REDIS_PASSWORD_2}@cache",
    "-----BEGIN PRIVATE KEY-----\n...\n-----END PRIVATE KEY-----",
    'if (pem.startsWith("-----BEGIN RSA PRIVATE KEY-----")) return parseTraditionalPrivateKeyFromPemEncodedText(pem);',
  ])("is a placeholder: %s", async (text) => {
    expect(await valuesIn(text)).toEqual([]);
  });
});

describe("where a secret stands", () => {
  const token = madeUp("GitHub token").value;

  it.each(["secretlint-disable", "secretlint-disable-next-line"])("ignores a %s comment", async (comment) => {
    expect(await valuesIn(`// ${comment}\n${token} // secretlint-disable-line`)).toEqual([token]);
  });

  it("keeps offsets right after a byte-order mark, CRLF and wide characters", async () => {
    expect(await valuesIn(`\uFEFF密钥 😀\r\n${token}\r\n`)).toEqual([token]);
  });

  it("scans a commit message, which has no path", async () => {
    expect(await valuesIn(`fix: rotate ${token}`, "")).toEqual([token]);
  });

  it("reports each place of a repeated secret", async () => {
    expect(await valuesIn(`${token} ${token}`)).toEqual([token, token]);
  });

  it.each([63_990, 64_010, 75_990, 3_000_000])("finds a token once, %i characters into one line", async (offset) => {
    expect(await valuesIn(`${"a ".repeat(offset / 2)}${token} and more`)).toEqual([token]);
  });
});

describe("private keys", () => {
  const key = madeUp("RSA private key").value;
  const lines = key.split("\n");

  it.each([
    ["CRLF line ends", lines.join("\r\n")],
    ["indented lines", lines.join("\n      ")],
    ["concatenated string literals", lines.join('\\n" +\n    "')],
    ["comment lines", lines.join("\n# ")],
    ["a hunk that ends inside the key", lines.slice(0, 4).join("\n")],
    ["a hunk that starts inside the key", lines.slice(4).join("\n")],
  ])("matches all of: %s", async (_form, text) => {
    expect(await valuesIn(`before\n${text}\nafter`)).toEqual([text]);
  });

  it("keeps two keys apart", async () => {
    const other = madeUp("OpenSSH private key").value;
    expect(await valuesIn(`${key}\nbetween\n${other}`)).toEqual([key, other]);
  });

  it("leaves certificates and public keys alone", async () => {
    expect(await valuesIn(key.replaceAll("RSA PRIVATE KEY", "CERTIFICATE"))).toEqual([]);
    expect(await valuesIn(key.replaceAll("PRIVATE", "PUBLIC"))).toEqual([]);
  });
});
