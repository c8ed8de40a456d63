import type { Marker } from "./markers.ts";
import { isPlaceholder } from "./plausibility.ts";
import type { SecretMatch } from "./scan.ts";

/** Tokens with a known shape that the preset misses: how one starts, and what follows. Every repeat is bounded. */
const VENDOR_TOKENS: [rule: string, prefix: RegExp, rest: RegExp][] = [
  ["aws-access-key-id", /A[KS]IA[A-Z2-7]{4}/, /[A-Z0-9]{12}/],
  ["stripe", /[sr]k_(?:live|test)_/, /[A-Za-z0-9]{24,247}/],
  ["stripe-webhook", /whsec_/, /[A-Za-z0-9+/]{32,100}/],
  ["google-api-key", /AIza/, /[\w-]{35}/],
  ["google-oauth", /GOCSPX-/, /[\w-]{28}/],
  ["google-oauth", /ya29\./, /[\w.-]{50,2000}/],
  ["gitlab", /gl(?:dt|rt|ptt|cbt|oas)-/, /[\w.-]{20,200}/],
  ["anthropic", /sk-ant-/, /[a-z]{3,5}\d\d-[\w-]{80,200}/],
  ["openai", /sk-(?:proj|svcacct|admin)-/, /[\w-]{40,250}/],
  ["openrouter", /sk-or-v1-/, /[a-f0-9]{64}/],
  ["pypi", /pypi-AgE/, /[\w-]{50,1000}/],
  ["rubygems", /rubygems_/, /[a-f0-9]{48}/],
  ["digitalocean", /do[opr]_v1_/, /[a-f0-9]{64}/],
  ["doppler", /dp\.(?:pt|st|sa|ct)\./, /(?:[\w-]{2,35}\.)?[A-Za-z0-9]{40,44}/],
  ["postman", /PMAK-/, /[a-f0-9]{24}-[a-f0-9]{34}/],
  ["atlassian", /ATATT3/, /[\w=-]{100,300}/],
  ["sentry", /sntry[su]_/, /[\w+/=]{60,400}/],
  ["tailscale", /tskey-/, /[a-z]{2,20}-\w{8,40}-\w{16,64}/],
  ["age", /AGE-SECRET-KEY-1/, /[A-Z0-9]{58}/],
  ["discord-webhook", /api\/webhooks\//, /\d{17,20}\/[\w-]{60,80}/],
  ["jwt", /eyJ(?:hbGc|0eXA|raWQ)/, /[\w-]{8,500}\.eyJ[\w-]{10,8000}\.[\w-]{40,1400}/],
];

export const VENDOR_MARKERS: Marker[] = VENDOR_TOKENS.map(([, prefix]) => [prefix]);

export function findVendorTokens(text: string): SecretMatch[] {
  return VENDOR_TOKENS.filter(([, prefix]) => prefix.test(text)).flatMap(([rule, prefix, rest]) =>
    [...text.matchAll(new RegExp(`(?<![A-Za-z0-9])${prefix.source}${rest.source}(?![A-Za-z0-9])`, "g"))]
      .filter(([token]) => !isPlaceholder(token))
      .map(({ 0: token, index }) => ({ rule, start: index, end: index + token.length })),
  );
}
