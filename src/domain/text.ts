import { showPath, unquotePath } from "./diff/paths.ts";

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

export function shorten(text: string, maxChars: number): string {
  return text.length <= maxChars ? text : `${text.slice(0, wholeCharacterEnd(text, maxChars - 1))}…`;
}

/** Moves a cut back so that it does not fall inside a surrogate pair. */
export function wholeCharacterEnd(text: string, end: number): number {
  return (text.codePointAt(end - 1) ?? 0) > 0xffff ? end - 1 : end;
}

export function listSome(items: string[], most = 10): string {
  const rest = items.length - most;
  return items.slice(0, most).join(", ") + (rest > 0 ? ` and ${rest} more` : "");
}

export function firstLine(text: string): string {
  return text.split("\n", 1)[0] ?? "";
}

export function joinLines(...lines: (string | false | null | undefined)[]): string {
  return lines.filter(Boolean).join("\n");
}

/** Fills each `{{name}}` of a prompt file in one pass, so that a value is never read as a template. */
export function fillTemplate(template: string, values: Record<string, string | number>): string {
  return template.trim().replace(/\{\{(\w+)\}\}/g, (_, name: string) => String(values[name]));
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Runs `make` on first use only. */
export function once<T>(make: () => T): () => T {
  let made: { value: T } | undefined;
  return () => {
    made ??= { value: make() };
    return made.value;
  };
}

/** The text with each run of white space as one space, and none at its ends. */
export function squeeze(text: string): string {
  return text.trim().replace(/\s+/g, " ");
}

export function listPaths(paths: string[], most?: number): string {
  return listSome(paths.map(showPath), most);
}

export const listGitPaths = (gitPaths: string[], most?: number): string => listPaths(gitPaths.map(unquotePath), most);

/** `path:line`, or the path alone. */
export function showPlace(path: string, line: number | null | undefined): string {
  return showPath(path) + (line ? `:${line}` : "");
}

/** Someone else's words on one line, with nothing that a terminal would act on. */
export function oneLine(text: string): string {
  return text.replace(/\p{Cc}+/gu, " ");
}

/** Each line with its line break. */
export function splitLines(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

export function isAscii(text: string): boolean {
  return !/[\u0080-\uffff]/.test(text);
}
