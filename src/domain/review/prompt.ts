import type { Material, Prompt } from "../prompt.ts";
import { fillTemplate, joinLines, listPaths, showPlace } from "../text.ts";
import type { Finding } from "./answer.ts";
import fix from "./fix.md";
import type { ReviewSkill } from "./names.ts";
import type { Checklist } from "./skills.ts";
import task from "./task.md";

export interface ReviewRules {
  threshold: number;
  language: string;
  skill: ReviewSkill;
  /** The text of the user's own skill file, which replaces the checklist. */
  customSkill?: string;
  tuning: string;
  /** The work tree whose instructions for agents apply, if one's do. */
  rulesRoot?: string;
}

interface ReviewSubject {
  diff: Material;
  /** Chosen for the whole change, so that all its parts get one task. */
  checklist: Checklist;
  earlierFindings?: Finding[];
  /** Shown before the diff: a pull request's own text, for one. */
  context?: Material[];
  /** The instructions for agents, such as AGENTS.md, nearest to the changed files. */
  rulesFiles: string[];
  /** More sentences for the task. */
  notes?: string[];
}

const ANSWER_SHAPE =
  '{"score": 0-10, "decision": "pass|block", "summary": "...", "details": [{"severity": "P0|P1|P2|P3", "message": "...", "filePath": "...", "lineNumber": 1, "quote": "that line"}]}';

export function reviewPrompt(
  rules: ReviewRules,
  { diff, checklist, earlierFindings, context = [], rulesFiles, notes = [] }: ReviewSubject,
): Prompt {
  const { detected, name, text } = checklist;
  const guidance = joinLines(
    `Detected domain: ${detected}. ${rules.customSkill ? `Review by these rules:\n${rules.customSkill}` : `Check (${name} list): ${text}`}`,
    rulesFiles.length > 0 && `Apply the rules in ${listPaths(rulesFiles, 20)}.`,
    rules.tuning,
    ...notes,
  );
  const language = `Write in ${rules.language === "auto" ? "the user's language" : `this language: ${rules.language}`}.`;
  const earlier = earlierFindings && {
    title: "earlier findings",
    subject: diff.subject,
    text: earlierFindings.map(describeFinding).join("\n") || "None.",
  };
  return {
    task: joinLines(
      earlier && fix.trim(),
      `${fillTemplate(task, { guidance, threshold: rules.threshold })} ${language}`,
    ),
    answerShape: ANSWER_SHAPE,
    materials: [...context, ...(earlier ? [earlier] : []), diff],
  };
}

export function describeFinding({ number, severity, filePath, lineNumber, message }: Finding): string {
  const place = filePath ? ` ${showPlace(filePath, lineNumber)}` : "";
  return `${number ? `${number}. ` : ""}${severity}${place}: ${message}`;
}
