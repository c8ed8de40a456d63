import { anyOf, type Marker } from "./markers.ts";
import { isLocalLogin, isPlaceholder, isPlaceholderPassword } from "./plausibility.ts";
import { PRIVATE_KEY_MARKER } from "./private-keys.ts";
import type { SecretMatch } from "./scan.ts";

/**
 * For each rule of secretlint's recommended preset, markers of which every match of that rule contains one.
 * A rule runs, and secretlint is loaded, only where one of its markers occurs.
 *
 * Four rules are absent on purpose. `filter-comments` would let a change silence its own scan. `gcp` opens `.p12`
 * files on disk and reports a whole JSON file; the key inside such a file is found by `private-keys.ts`.
 * `stripe` and `tailscale` find no more than those of `vendor-rules.ts`, which need no loading.
 */
export const PRESET_MARKERS: Record<string, Marker[]> = {
  aws: [[/(?:CCESS|ccess)_?[Kk]/, /(?:EY|ey)["']?[\s+-]*(?::|=>|=)[\s+-]*["']?[A-Za-z0-9/+=]{40}/]],
  privatekey: [PRIVATE_KEY_MARKER],
  npm: [[/npm_/, /\w{36}/], [/:x-oauth-/], [/_authToken=/, /[^$]/]],
  basicauth: [[/:\/\//, /[\w-]{1,256}:[\w-]{1,256}@/]],
  slack: [[/xox[bpaor]-/], [/xapp-/], [/\.[Ss][Ll][Aa][Cc][Kk]\./, /[Cc][Oo][Mm]\/[Ss]/]],
  sendgrid: [[/SG\./, /\w{1,128}\.\w/]],
  shopify: [[/shp(?:pa|ca|at|ss)_/]],
  github: [[/gh[pousr]_/, /\w{36}/], [/ghs_/, /\d{1,20}_[\w-]{1,1000}\./], [/github_pat_/]],
  gitlab: [[/glpat-/]],
  grafana: [[/gl(?:c|sa)_/, /[A-Za-z0-9+/]{32}/]],
  openai: [[/T3BlbkFJ/]],
  anthropic: [[/sk-ant-/]],
  groq: [[/gsk_/, /\w{52}/]],
  huggingface: [[/hf_/, /[A-Za-z]{34}/]],
  linear: [[/lin_api_/]],
  notion: [[/ntn_/, /\d/]],
  "1password": [[/ops_/, /ey/]],
  "database-connection-string": [[/:\/\//, /[^:/\s]{1,100}:[^@/\s]{1,200}@/]],
  "hashicorp-vault": [[/hv[sbr]\./, /[\w-]{90}/]],
  vercel: [[/vc[piark]_/, /[A-Za-z0-9]{20}/]],
  databricks: [[/dapi/, /[A-Fa-f0-9]{32}/]],
  docker: [[/dckr_pat_/]],
  cloudflare: [[/cf(?:k|ut|at)_/, /[A-Za-z0-9]{48}/]],
  figma: [[/figd_/]],
};

const TRIGGERS = Object.entries(PRESET_MARKERS).map(([name, markers]) => ({ name, trigger: anyOf(markers) }));

const RULE_ID_PREFIX = "@secretlint/secretlint-rule-";
const URL_RULES = new Set(["basicauth", "database-connection-string"]);
const URL_PASSWORD = /:\/\/[^:]+:([^@]+)@/d;

// secretlint compares every finding with every other, so it gets the text in windows.
// They overlap by more than its longest match, a private key of 10,000 characters.
const WINDOW_STEP = 64_000;
const WINDOW_OVERLAP = 12_000;

export async function findWithPreset(text: string, filePath: string): Promise<SecretMatch[]> {
  const windows: SecretMatch[][] = [];
  for (let offset = 0; offset < text.length; offset += WINDOW_STEP) {
    const matches = await lintWindow(text.slice(offset, offset + WINDOW_STEP + WINDOW_OVERLAP), filePath);
    windows.push(matches.map(({ rule, start, end }) => ({ rule, start: offset + start, end: offset + end })));
  }
  return windows.flat();
}

async function lintWindow(text: string, filePath: string): Promise<SecretMatch[]> {
  const needed = TRIGGERS.filter(({ trigger }) => trigger.test(text)).map(({ name }) => RULE_ID_PREFIX + name);
  if (needed.length === 0) return [];

  const [{ lintSource }, preset] = await Promise.all([
    import("@secretlint/core"),
    import("@secretlint/secretlint-rule-preset-recommend"),
  ]);
  const rules = preset.rules.filter(({ meta }) => needed.includes(meta.id)).map((rule) => ({ id: rule.meta.id, rule }));
  const { messages } = await lintSource({
    source: { content: text, filePath: filePath || "message", contentType: "text" },
    options: { config: { rules }, noPhysicFilePath: true },
  });
  return messages.flatMap(({ ruleId, range, data }) => {
    // Some rules report a range that starts at the variable's name, so the value is looked up from there.
    const values = Object.values(data ?? {}).map(String);
    const value = values.toSorted((a, b) => b.length - a.length)[0] ?? "";
    const start = text.indexOf(value, range[0]);
    const rule = ruleId.slice(RULE_ID_PREFIX.length);
    return URL_RULES.has(rule) && isLocalLogin(text, start + value.indexOf("://")) ? [] : toMatch(rule, value, start);
  });
}

function toMatch(rule: string, value: string, start: number): SecretMatch[] {
  if (URL_RULES.has(rule)) {
    const [from, to] = URL_PASSWORD.exec(value)?.indices?.[1] ?? [0, value.length];
    return isPlaceholderPassword(value.slice(from, to)) ? [] : [{ rule, start: start + from, end: start + to }];
  }
  if (rule === "privatekey") return [{ rule: "private-key", start, end: start + value.length }];
  return isPlaceholder(value) ? [] : [{ rule, start, end: start + value.length }];
}
