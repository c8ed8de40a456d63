import { withTrailer } from "./trailers.ts";

/** Takes every upper-case word and every number of an id, so that a part of one is never taken for the whole. */
const ID =
  /(?<![A-Za-z0-9])((?:[A-Z][A-Z0-9]*[-_]){0,3}[A-Z][A-Z0-9]+)-(\d+(?:[-.]\d+(?![A-Za-z0-9]))*)(?![A-Za-z0-9]|\.\d)/g;
/** A plain number, or a year and a serial number. Any other run of numbers is a version, a date or two ids. */
const TICKET_NUMBER = /^(?:\d+|20\d\d-\d{3,})$/;
const BRANCH_KIND = /^(?:FIX|BUG|BUGFIX|HOTFIX|FEAT|FEATURE|CHORE|TASK|WIP)[-_](?=[A-Z][A-Z0-9])/;
/** Names that are spelt like a ticket's project, without the digits that they may end in. */
const NOT_A_PROJECT = new Set(
  [
    "ISO IEC IEEE ANSI ASTM ITU ECMA NIST FIPS MIL RFC BCP PEP JEP JSR PSR EIP ERC BIP WCAG OWASP PCI SOC GDPR HIPAA",
    "CVE CWE CAPEC GHSA RUSTSEC PYSEC USN RHSA",
    "UTF UCS ASCII LATIN WINDOWS CP GB GBK EUC JIS KOI BASE UUID",
    "SHA SHAKE BLAKE MD CRC AES DES RSA ECDSA HMAC PBKDF PKCS CHACHA TLS SSL OAUTH SAML",
    "HTTP IPV USB RS MPEG HTML ES EPSG WGS UTC GMT",
    "GPL LGPL AGPL BSD MPL APACHE",
    "X ARM JDK RHEL GPT COVID V Q FY",
  ].flatMap((names) => names.split(" ")),
);

export function findTicket(text: string): string | undefined {
  // A report asks this of thousands of subjects, and most have no dash.
  if (!text.includes("-")) return undefined;
  for (const [id, project = "", number = ""] of text.matchAll(ID)) {
    const isStandard = project.split(/[-_]/).some((word) => NOT_A_PROJECT.has(word.replace(/\d+$/, "")));
    if (!isStandard && TICKET_NUMBER.test(number)) return id.replace(BRANCH_KIND, "");
  }
  return undefined;
}

/** Adds the ticket to a message that lacks it, as a footer or after the subject. */
export function withTicket(message: string, ticket: string, asFooter: boolean): string {
  if (new RegExp(`(?<![A-Za-z0-9])${ticket}(?!\\d)`).test(message)) return message;
  return asFooter ? withTrailer(message, `Refs: ${ticket}`) : message.replace(/(?=\n|$)/, ` (${ticket})`);
}
