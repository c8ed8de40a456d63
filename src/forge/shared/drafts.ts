import type { PullRequest, PullRequestEdit } from "../types.ts";

/** How a forge marks a draft in its title. */
export interface DraftMark {
  prefix: string;
  /** Matches every spelling that the forge knows, however often it is repeated. */
  pattern: RegExp;
}

export function markedAsDraft(title: string, { prefix, pattern }: DraftMark): string {
  return pattern.test(title) ? title : prefix + title;
}

/** The title that carries out an edit, or nothing if the edit leaves the title alone. */
export function editedTitle(pull: PullRequest, { title, draft }: PullRequestEdit, mark: DraftMark): string | undefined {
  if (title === undefined && (draft ?? pull.draft) === pull.draft) return undefined;
  const words = title ?? pull.title;
  if (draft === false) return words.replace(mark.pattern, "");
  return draft || pull.draft ? markedAsDraft(words, mark) : words;
}
