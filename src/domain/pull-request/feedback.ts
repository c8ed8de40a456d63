import type { Material, Prompt } from "../prompt.ts";
import { joinLines, listPaths, showPlace } from "../text.ts";
import task from "./address.md";

/** Someone's words, masked and cut to size. */
export interface ShownRemark {
  author: string;
  role: string;
  body: string;
  verdict?: string;
  /** How many of the remarks that follow it are not shown. */
  leftOutAfter?: number;
}

export interface ShownThread {
  /** As the agent names it: t1, t2 and so on. */
  id: string;
  filePath: string | null;
  lineNumber: number | null;
  isOutdated: boolean;
  code: string;
  comments: ShownRemark[];
}

export interface ShownCheck {
  name: string;
  /** The failing part of its log, or else its own summary. */
  excerpt: string;
  /** The file with the whole log, or else the check's web page. */
  source: string;
}

export interface ShownFeedback {
  url: string;
  hasConflicts: boolean;
  threads: ShownThread[];
  summaries: ShownRemark[];
  failedChecks: ShownCheck[];
  /** Absent when it is too long to show, and so to rewrite. */
  description?: string;
  /** Files with changes from before the first call, which the run does not commit. */
  uncommittedFiles: string[];
}

const VERDICTS: Record<string, string> = { approved: ", approved", "changes-requested": ", requests changes" };

/** Later lines are indented, so that a comment cannot pass for the next one, by someone else. */
export function describeRemark({ author, role, body, verdict = "", leftOutAfter }: ShownRemark): string {
  const gap = leftOutAfter ? `\n(${leftOutAfter} more not shown)` : "";
  return `${author} (${role}${VERDICTS[verdict] ?? ""}): ${body.replace(/\n(?=.)/g, "\n  ")}${gap}`;
}

function describeThread({ id, filePath, lineNumber, isOutdated, code, comments }: ShownThread): string {
  const place = filePath ? ` ${showPlace(filePath, lineNumber)}` : "";
  const heading = `[${id}]${place}${isOutdated ? " (the code has changed since)" : ""}`;
  return joinLines(heading, code !== "" && code.replace(/^/gm, "| "), ...comments.map(describeRemark));
}

export function addressPrompt(feedback: ShownFeedback): Prompt {
  const { url, hasConflicts, threads, summaries, failedChecks, description, uncommittedFiles } = feedback;
  const material = (title: string, parts: string[]): Material[] =>
    parts.length > 0 ? [{ title, subject: title, text: parts.join("\n\n") }] : [];
  const replies = threads.length > 0 ? '{"thread": "t1", "body": "...", "resolve": true}' : "";
  return {
    task: joinLines(
      `Address the feedback on ${url}. ${task.trim()}`,
      threads.length > 0 &&
        "Reply to each thread with what you changed, or why not; the reply is posted after the push. Resolve only what you fixed.",
      description && 'If your edits make the description untrue, add "description" with the whole new text.',
      uncommittedFiles.length > 0 &&
        "Only edits from now on are committed. The uncommitted changes listed below stay out, and hold back the replies on their files: if they are your fix, commit them with git before you answer.",
      hasConflicts && "It also conflicts with its target: leave that for afterwards.",
    ),
    answerShape: `{"replies": [${replies}]}`,
    materials: [
      ...material("description", description ? [description] : []),
      ...material("uncommitted changes", uncommittedFiles.length > 0 ? [listPaths(uncommittedFiles, 50)] : []),
      ...material("reviews", summaries.map(describeRemark)),
      ...material("open threads", threads.map(describeThread)),
      ...material(
        "failed checks",
        failedChecks.map(({ name, source, excerpt }) => joinLines(`=== ${name}${source && ` (${source})`}`, excerpt)),
      ),
    ],
    fields: {
      threads: threads.map(({ id, filePath, lineNumber, comments }) => ({
        id,
        filePath,
        lineNumber,
        author: comments[0]?.author,
      })),
    },
  };
}
