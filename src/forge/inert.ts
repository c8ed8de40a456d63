/** Below GitHub's 65,536, the smallest limit of the three, with room for what escaping adds. */
const MAX_LENGTH = 60_000;
const ZERO_WIDTH_SPACE = "\u200b";

const AT_SIGN = String.raw`(?<![\p{L}\p{N}])(?:@|&#0*64;|&#x0*40;|&commat;)`;
const ANY_MENTION = new RegExp(String.raw`${AT_SIGN}(?=[\w.-])`, "giu");
const CROWD_MENTION = new RegExp(String.raw`${AT_SIGN}(?=(?:all|everyone|here|channel)(?![\w-])|[\w.-]+\/\w)`, "giu");
const PLAIN_CODE = /(^```\w*\n[^`]*\n```$|(?<![\\`])`[^`\n]+`(?!`))/m;
/** An image is fetched as soon as anyone looks, and its URL could carry away what a model was tricked into adding. */
const IMAGE = /!(?=\[)|<(?=img\b|source\b|video\b)/gi;
const COMMAND_SLASH = /^([^\S\n]*)\/(?=[\p{L}_][^\s/]*(?:\s|$))/gmu;

declare const brand: unique symbol;
/** Only `inert` makes one, so a write that takes it cannot be given raw text. */
export type InertText = string & { readonly [brand]: true };

/**
 * Makes text safe to post with the user's rights: it runs no quick action or bot command, and notifies no crowd.
 * On GitLab a group is written like a person, so only text that the user typed keeps its mentions.
 */
export function inert(text: string, mentions: "people" | "nobody"): InertText {
  // GitLab deletes carriage returns before it looks for commands.
  const plain = text.replaceAll("\r", "");
  const cut = plain.length > MAX_LENGTH ? `${plain.slice(0, MAX_LENGTH).replace(/[\ud800-\udbff]$/, "")}…` : plain;
  const active = mentions === "people" ? CROWD_MENTION : new RegExp(`${ANY_MENTION.source}|${IMAGE.source}`, "giu");
  const quiet = cut
    .split(PLAIN_CODE)
    .map((part, index) => (index % 2 === 1 ? part : part.replace(active, `$&${ZERO_WIDTH_SPACE}`)))
    .join("");
  // Commands are escaped in code too: a forge may not agree with us on where a code block ends.
  return quiet.replace(COMMAND_SLASH, "$1\\/") as InertText;
}
