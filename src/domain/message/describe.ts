import { type FileDiff, linesOf } from "../diff/parse.ts";
import { fileName, foldersAbove, showPath } from "../diff/paths.ts";
import { plural, shorten } from "../text.ts";
import type { MessageRules } from "./rules.ts";
import { scopeOf } from "./subject.ts";

const LISTED_FILES = 20;
const SUBJECT_CHARS = 72;
const TYPE_BY_PATH: [string, RegExp][] = [
  ["docs", /(?:^|\/)docs?\/|\.(?:md|rst|adoc)$/i],
  ["test", /(?:^|\/)(?:tests?|__tests__|spec)\/|[._](?:test|spec)\.\w+$/],
  ["ci", /^\.(?:github\/workflows|circleci)\/|^\.gitlab-ci\.yml$/],
];

/**
 * A message made from the changed lines alone, or undefined if they hold nothing to quote.
 * `usedSubjects` limits the type and scope to those that the repository uses; pass none to allow any.
 */
export function describeChange(
  files: FileDiff[],
  rules: MessageRules,
  usedSubjects: string[],
  isTyped: boolean,
): string | undefined {
  const changes = files.map((file) => ({ file, phrase: phraseFor(file) }));
  const telling = changes.filter(({ phrase }) => phrase).sort((a, b) => size(b.file) - size(a.file))[0];
  if (!telling) return undefined;

  const scope = scopeFor(files, rules, usedSubjects);
  const phrase = telling.phrase as string;
  const typed = `${typeFor(files, usedSubjects)}${scope ? `(${scope})` : ""}: ${phrase}`;
  const subject = shorten(isTyped ? typed : phrase.charAt(0).toUpperCase() + phrase.slice(1), SUBJECT_CHARS);
  const total = (side: "added" | "removed"): number => files.reduce((sum, file) => sum + file[side], 0);
  const listed = changes.slice(0, LISTED_FILES).map(({ file, phrase }) => {
    return `- ${showPath(file.path)} (+${file.added}/-${file.removed})${phrase ? `: ${shorten(phrase, SUBJECT_CHARS)}` : ""}`;
  });
  const rest = files.length > LISTED_FILES ? [`- and ${files.length - LISTED_FILES} more`] : [];
  const totals = `${plural(files.length, "file")} changed, +${total("added")}/-${total("removed")}.`;
  return [subject, "", totals, ...listed, ...rest].join("\n");
}

const size = ({ added, removed }: FileDiff): number => added + removed;

function phraseFor({ body, summarizedAs, status, oldPath, path }: FileDiff): string | undefined {
  const lines = summarizedAs ? [] : [...linesOf(body)].filter(({ text }) => /[\p{L}\d]{2}/u.test(text));
  const line = lines.find(({ kind }) => kind === "added") ?? lines.find(({ kind }) => kind === "removed");
  if (!line) return status === "renamed" ? `rename ${showPath(oldPath)} to ${showPath(path)}` : undefined;
  const words = line.text
    .slice(0, 200)
    .replace(/[\s\p{Cc}]+/gu, " ")
    .replace(/^[\s#/*-]+|[\s;,{]+$/g, "");
  return `${line.kind === "added" ? "add" : "remove"} ${words}`;
}

function typeFor(files: FileDiff[], usedSubjects: string[]): string {
  const byPath = TYPE_BY_PATH.find(([, pattern]) => files.every(({ path }) => pattern.test(path)))?.[0];
  const type = byPath ?? (files.some(({ status }) => status === "added") ? "feat" : "chore");
  const used = usedSubjects.flatMap((subject) => /^([a-z]+)(?:\(.*\))?!?: /.exec(subject)?.[1] ?? []);
  return used.length === 0 || used.includes(type) ? type : used.includes("chore") ? "chore" : (used[0] as string);
}

function scopeFor(files: FileDiff[], { allowedScopes }: MessageRules, usedSubjects: string[]): string | undefined {
  const common = foldersAbove(files[0]?.path ?? "").filter((folder) =>
    files.every(({ path }) => path.startsWith(`${folder}/`)),
  );
  const permitted = [allowedScopes, usedSubjects.flatMap((subject) => scopeOf(subject) ?? [])].find(
    (names) => names.length > 0,
  );
  return common.map(fileName).find((name) => !/[()\p{Cc}]/u.test(name) && (!permitted || permitted.includes(name)));
}
