const TRAILER = /^(?:(?:[\w-]+|BREAKING CHANGE): |[\w-]+ #\d|\(cherry picked from )/;
const SIGN_OFF = "Signed-off-by:";

/** Adds a line to the message's footers, unless it is there. Sign-offs stay last, where hooks look for them. */
export function withTrailer(message: string, trailer: string): string {
  const start = message.lastIndexOf("\n\n") + 2;
  const lines = start < 2 ? [] : message.slice(start).split("\n");
  if (lines.includes(trailer)) return message;
  const areFooters = TRAILER.test(lines[0] ?? "") && lines.every((line) => TRAILER.test(line) || /^\s/.test(line));
  if (!areFooters) return `${message}\n\n${trailer}`;
  const at = trailer.startsWith(SIGN_OFF)
    ? lines.length
    : lines.findLastIndex((line) => !line.startsWith(SIGN_OFF)) + 1;
  return message.slice(0, start) + [...lines.slice(0, at), trailer, ...lines.slice(at)].join("\n");
}

/** `identity` is `Name <email>`. */
export function signOffLine(identity: string): string {
  return `${SIGN_OFF} ${identity}`;
}
