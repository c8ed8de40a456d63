import type { ShownFile } from "../diff/parse.ts";
import { digest } from "../diff/render.ts";
import type { Guidance } from "../message/prompt.ts";
import type { Prompt } from "../prompt.ts";
import parts from "../split/parts.md";
import { fillTemplate, firstLine, joinLines } from "../text.ts";
import type { HistoryChange } from "./history.ts";
import task from "./task.md";

/** A commit as the agent sees it, with secrets masked. The uncommitted work has no `id`. */
export interface ShownCommit {
  id: string | null;
  sha: string;
  message: string;
  files: ShownFile[];
}

interface RewriteBrief {
  /** Names this state of the branch and the work tree. */
  subject: string;
  commits: ShownCommit[];
  changes: HistoryChange[];
  /** What the user asked for. */
  request: string | undefined;
  guidance: Guidance;
  maxChars: number;
}

export function rewritePrompt({ subject, commits, changes, request, guidance, maxChars }: RewriteBrief): Prompt {
  const goal = request ? `The user asked: ${request}` : "Change only what the user asked for.";
  const text = digest(
    commits.flatMap((commit) => [headingOf(commit), ...commit.files]),
    maxChars,
  );
  return {
    task: joinLines(fillTemplate(task, { goal, parts: parts.trim() }), guidance.text),
    answerShape: '{"commits": [{"changes": ["id"]}, {"message": "...", "changes": ["id"]}], "skip": []}',
    materials: [...guidance.materials, { title: "commits, oldest first", subject, text }],
    fields: {
      commits: commits.flatMap(({ id, sha, message }) => (id ? { id, sha, subject: firstLine(message) } : [])),
      changes: changes.map(({ id, paths, commit }) => ({ id, filePath: paths[0], commit })),
    },
  };
}

// The message is indented, so that no line of it can pose as a heading or as part of a diff.
function headingOf({ id, sha, message }: ShownCommit): ShownFile {
  const [subject, ...rest] = message.replace(/[^\t\n -\uffff]/g, "").split("\n");
  const body = rest.flatMap((line) => (line.trim() ? `    ${line}` : [])).join("\n");
  return { path: "", heading: id ? `# ${id} ${sha.slice(0, 7)} ${subject}` : "# uncommitted", body };
}
