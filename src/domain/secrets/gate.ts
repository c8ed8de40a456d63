import { showPath } from "../diff/paths.ts";
import { Failure } from "../failure.ts";
import { globMatcher } from "../globs.ts";
import { listSome, plural } from "../text.ts";
import { findSecrets, mayHoldSecret, type SecretMatch } from "./scan.ts";

export interface Secret {
  filePath: string;
  /** 0 when the secret is in the file's name. */
  lineNumber: number;
  rule: string;
  /** Identifies the value, wherever it stands, without revealing it. */
  fingerprint: string;
}

export interface Scanned {
  masked: string;
  /** Each with the first and last line of the scanned text that it covers. */
  hits: (Secret & { lastLine: number })[];
}

export interface SecretPolicy {
  /** Fingerprints, and globs of files that may hold secrets. */
  allow: string[];
  /** Values that are secret whatever they look like: the user's own forge token. */
  known: string[];
}

const FINGERPRINT = /^[0-9a-f]{16}$/;
const MASK = "[REDACTED]";
const MOST_REPORTED = 100;

export function needsScan(text: string, known: string[]): boolean {
  return mayHoldSecret(text) || holdsKnown(text, known);
}

export function holdsKnown(text: string, known: string[]): boolean {
  return known.some((value) => text.includes(value));
}

/** Finds and masks the secrets in a text. Masking keeps every line break, so line numbers still hold. */
export async function scanText(text: string, filePath: string, known: string[] = []): Promise<Scanned> {
  const found = needsScan(text, known) ? [...(await findSecrets(text, filePath)), ...knownMatches(text, known)] : [];
  if (found.length === 0) return { masked: text, hits: [] };

  const { createHash } = await import("node:crypto");
  const scanned: Scanned = { masked: "", hits: [] };
  let [done, lineNumber] = [0, 1];
  for (const { rule, start, end } of found.sort((a, b) => a.start - b.start)) {
    if (end <= done) continue;
    const [before, value] = [text.slice(done, Math.max(start, done)), text.slice(Math.max(start, done), end)];
    lineNumber += before.split("\n").length - 1;
    const lastLine = lineNumber + value.split("\n").length - 1;
    const fingerprint = createHash("sha256").update(value.replaceAll("\r", "")).digest("hex").slice(0, 16);
    scanned.hits.push({ filePath, lineNumber, lastLine, rule, fingerprint });
    scanned.masked += before + value.replace(/[^\r\n]+/g, MASK);
    [done, lineNumber] = [end, lastLine];
  }
  scanned.masked += text.slice(done);
  return scanned;
}

function knownMatches(text: string, known: string[]): SecretMatch[] {
  const matches: SecretMatch[] = [];
  for (const value of known) {
    for (let start = text.indexOf(value); start >= 0; start = text.indexOf(value, start + value.length)) {
      matches.push({ rule: "forge-token", start, end: start + value.length });
    }
  }
  return matches;
}

export async function maskSecrets(text: string): Promise<string> {
  return (await scanText(text, "")).masked;
}

/** Gates text that is about to be committed or posted. `label` stands where a file's path would. */
export async function assertCleanText(
  text: string,
  label: string,
  policy: SecretPolicy,
  remedy = "Write the text again without it.",
): Promise<void> {
  const { hits } = await scanText(text, "", policy.known);
  const fingerprintsOnly = policy.allow.filter((entry) => FINGERPRINT.test(entry));
  await assertNoSecrets(
    hits.map((hit) => ({ ...hit, filePath: label })),
    fingerprintsOnly,
    remedy,
  );
}

export async function withoutAllowed(secrets: Secret[], allow: string[]): Promise<Secret[]> {
  if (secrets.length === 0) return secrets;
  const isAllowedFile = await globMatcher(allow.filter((entry) => !FINGERPRINT.test(entry)));
  return secrets.filter(({ filePath, fingerprint }) => !allow.includes(fingerprint) && !isAllowedFile(filePath));
}

export async function assertNoSecrets(found: Secret[], allow: string[], remedy: string): Promise<void> {
  const blocking = await withoutAllowed(found, allow);
  if (blocking.length === 0) return;
  const secrets = blocking
    .slice(0, MOST_REPORTED)
    .map(({ filePath, lineNumber, rule, fingerprint }) => ({ filePath, lineNumber, rule, fingerprint }));
  const places = secrets.map(
    ({ filePath, lineNumber, rule, fingerprint }) =>
      `${lineNumber === 0 ? `the name of ${showPath(filePath)}` : `${showPath(filePath)}:${lineNumber}`} (${rule}, fingerprint ${fingerprint})`,
  );
  throw new Failure(
    "SECRET_DETECTED",
    `Found ${plural(blocking.length, "secret")}: ${listSome(places)}.`,
    `${remedy} If the user confirms that it is no real secret, add --allow-secret FINGERPRINT.`,
    { secrets },
  );
}
