import type { SecretMatch } from "./scan.ts";

/** Each starts a value that is made to be committed, although it stands under a telling name. */
const CIPHERTEXT = [
  /ENC[[(]/, // SOPS, eyaml, Jasypt
  /EJ\[1:/, // EJSON
  /\{cipher\}/, // Spring Cloud Config
  /\{[A-Za-z0-9+/]{20,}={0,2}\}$/, // Maven, Jenkins
  /encrypted:/, // dotenvx
  /vault:v\d+:/, // Vault's transit engine
  /\$ANSIBLE_VAULT/,
  /AQ[IE]CAH/, // AWS KMS
  /U2FsdGVkX1/, // openssl enc
  /Ag[A-Za-z0-9+/]{170}/, // Sealed Secrets
  /\$(?:2[abxy]|[156]|y(?=\$j)|apr1|argon2\w{1,2}|scrypt|pbkdf2[\w-]*)\$|pbkdf2_sha\d+\$|\{(?:S?SHA|bcrypt)\}/, // Password hashes
];
const PUBLIC_IDENTIFIERS = [
  /pk_(?:live|test)_/, // Stripe, Clerk, Paystack
  /pk\.eyJ/, // Mapbox
  /phc_/, // PostHog
  /sb_publishable_/, // Supabase
  /pub[0-9a-f]{32}$/, // Datadog's browser token
  /public-token-/, // Stytch
  /age1[a-z0-9]{58}$/,
  /0x[0-9a-fA-F]{40}$/, // An Ethereum address
  /[\w-]+\.apps\.googleusercontent\.com$/,
  /arn:aws|sha(?:1|256|384|512)[:-]/,
];
const COMMITTABLE = new RegExp(`^(?:${[...CIPHERTEXT, ...PUBLIC_IDENTIFIERS].map(({ source }) => source).join("|")})`);

export function isCommittable(value: string): boolean {
  return COMMITTABLE.test(value);
}

/** A SealedSecret's `encryptedData`, in braces or as the lines indented below it. */
const SEALED_BLOCK = /encryptedData"?: ?\{[^{}]*\}|^( *)encryptedData:.*(?:\r?\n\1 .*){1,2000}/gm;
/** Anything shorter is no ciphertext, but a plain value that was pasted there. */
const SEALED_VALUE = /^(?:Ag|[A-Za-z0-9+/]{64})/;

/** Drops the matches that are a SealedSecret's ciphertext. `matches` are sorted. */
export function withoutSealed(text: string, matches: SecretMatch[]): SecretMatch[] {
  if (matches.length === 0 || !text.includes("encryptedData")) return matches;
  const blocks = text.matchAll(SEALED_BLOCK);
  let block = blocks.next().value;
  return matches.filter(({ start }) => {
    while (block && block.index + block[0].length <= start) block = blocks.next().value;
    return !block || start < block.index || !SEALED_VALUE.test(text.slice(start, start + 64));
  });
}
