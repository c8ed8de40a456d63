import type { Guidance } from "../message/prompt.ts";
import type { Material, Prompt } from "../prompt.ts";
import { joinLines } from "../text.ts";
import descriptionTask from "./description.md";

export interface Content {
  title: string;
  description: string;
}

export type Part = keyof Content;

/** The forges stop at 255, and a draft's prefix needs room. */
export const TITLE_CHARS = 240;

interface ContentBrief {
  /** Says what the text is for. */
  opening: string;
  asked: Part[];
  language: Guidance;
  titlePrompt: string;
  descriptionPrompt: string;
  template?: { text: string; isForm: boolean };
  /** The branch's commits and diffs. */
  work: Material[];
}

export function contentPrompt(brief: ContentBrief): Prompt {
  const { opening, asked, language, titlePrompt, descriptionPrompt, template, work } = brief;
  const [asksTitle, asksDescription] = [asked.includes("title"), asked.includes("description")];
  const fill = template?.isForm
    ? "Write the description as the template's form, a heading a field"
    : "Fill in the template as the description";
  return {
    task: joinLines(
      [
        opening,
        asksTitle && "Title: one line, worded like a commit subject.",
        asksDescription && descriptionTask.trim(),
        language.text,
      ]
        .filter(Boolean)
        .join(" "),
      template && `${fill}, ticking only boxes that are true.`,
      asksTitle && titlePrompt && `For the title: ${titlePrompt}`,
      asksDescription && descriptionPrompt && `For the description: ${descriptionPrompt}`,
    ),
    answerShape: `{${asked.map((part) => `"${part}": "..."`).join(", ")}}`,
    materials: [
      ...language.materials,
      ...(template ? [{ title: "template", subject: "template", text: template.text }] : []),
      ...work,
    ],
  };
}

/** Why a title cannot be used, if it cannot. */
export function titleProblem(title: string): string | undefined {
  if (title === "") return "is empty";
  if (/\p{Cc}/u.test(title)) return "must be one line of plain text";
  return title.length > TITLE_CHARS ? `is over ${TITLE_CHARS} characters` : undefined;
}
