import { isDeepStrictEqual } from "node:util";
import { configError } from "../../domain/failure.ts";
import { isRecord } from "../../domain/text.ts";

export const SERVER_NAME = "scha";

export interface Launch {
  command: string;
  args: string[];
}

/** Gets the entry that the file has for us already, if any. */
export type LaunchOver = (earlier: unknown) => Launch;

/** Through JSON, so that neither prototypes nor a parser's notes on formatting count. */
export function isSameData(a: object | undefined, b: object): boolean {
  return isDeepStrictEqual(JSON.parse(JSON.stringify(a ?? null)), JSON.parse(JSON.stringify(b)));
}

/** How the server starts. Flags that the user has added to an earlier entry stay, unless `flags` replaces them. */
export function launchOver(
  earlier: unknown,
  [command = "", ...words]: string[],
  flags: string[],
  path: string,
): Launch {
  if (earlier === undefined) return { command, args: [...words, "mcp", ...flags] };
  const args = isRecord(earlier) && Array.isArray(earlier.args) ? (earlier.args as string[]) : [];
  const at = args.indexOf("mcp");
  const start = [isRecord(earlier) && earlier.command, ...args.slice(0, at)].join(" ");
  if (at < 0 || !(start === [command, ...words].join(" ") || /\bscha\b|smart-commit|\bcli\.c?js$/.test(start))) {
    throw configError(
      `${path} already has another server named ${SERVER_NAME}.`,
      "The file was not changed. Rename or remove that server, then run this again.",
    );
  }
  return { command, args: [...words, "mcp", ...(flags.length > 0 ? flags : args.slice(at + 1))] };
}
