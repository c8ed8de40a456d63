import { paginate } from "../domain/pages.ts";
import { DATA_NOTICE, fenceLines, type Material } from "../domain/prompt.ts";
import { joinLines } from "../domain/text.ts";
import { pagePath, requestPath } from "./folder.ts";
import { correctionNote } from "./requests.ts";
import type { Session } from "./session.ts";
import { slot } from "./slot.ts";
import type { Question } from "./turns.ts";

/** A brief in the pieces from which a host makes what it shows. */
interface BriefParts {
  folder: string;
  whole(): string;
  tasks: string;
  /** How to answer. The whole brief ends with it. */
  closing: string;
  pages: Buffer[];
}

/** How a brief reaches the agent, and how the agent replies. */
export interface BriefStyle {
  pageBytes: number;
  closing(folder: string, answerShape: string): string;
  show(parts: BriefParts): string;
}

interface Brief {
  paths: string[];
  /** What `--output text` prints: the whole brief, or the tasks and where the pages are. */
  printed: string;
  /** The same questions were briefed before. */
  isRepeated?: boolean;
}

const LAST_BRIEF = slot<Brief & { ids: string }>("brief");

/** Writes the brief's pages, unless the same questions were already briefed. */
export function writeBrief(session: Session, questions: Question[], style: BriefStyle, warnings: string[]): Brief {
  const folder = session.folder();
  const ids = questions.map(({ issued }) => issued.turnId).join();
  const last = session.recall(LAST_BRIEF);
  if (last?.ids === ids) return { ...last, isRepeated: true };

  // The agent that answered wrongly has read the material already.
  const unread = questions.filter(({ issued }) => issued.attempt === 1);
  // Warnings come first, since they may change what the agent should do.
  const tasks = joinLines(...warnings.map((warning) => `Warning: ${warning}`), describeTasks(questions, folder));
  const closing = style.closing(folder, answerShape(questions));
  // A large brief is never joined: each copy of it would cost milliseconds.
  const pieces = [tasks, "", ...describeMaterials(unread), closing];
  const whole = (): string => pieces.join("\n");

  const pages = paginate(pieces, style.pageBytes);
  session.store.writePages(folder, pages);
  const paths = pages.map((_, index) => pagePath(folder, index + 1));
  return session.record(LAST_BRIEF, { ids, paths, printed: style.show({ folder, whole, tasks, closing, pages }) });
}

/** The brief for an agent that starts afresh each time and replies with text instead of running a command. */
export function unattendedBrief(questions: Question[]): string {
  const reply = `Run nothing that changes the repository. Reply with only this JSON object:\n${answerShape(questions)}`;
  return [describeTasks(questions), "", ...describeMaterials(questions), reply].join("\n");
}

function describeTasks(questions: Question[], folder?: string): string {
  const headingsByTask = new Map<string, string[]>();
  for (const { issued, prompt } of questions) {
    const again = issued.reason && folder && `The full request is in ${requestPath(folder, issued.turnId)}`;
    const task = joinLines(prompt().task, correctionNote(issued.reason), again);
    headingsByTask.set(task, [...(headingsByTask.get(task) ?? []), `## ${issued.turnId} ${issued.purpose}`]);
  }
  const tasks = [...headingsByTask].map(([task, headings]) => joinLines(...headings, task));
  return [`Answer every task below. ${DATA_NOTICE}`, ...tasks].join("\n\n");
}

/** Lines, with an empty one after each material. */
function describeMaterials(questions: Question[]): string[] {
  const all = questions.flatMap(({ issued, prompt }) =>
    prompt().materials.map((material) => ({ ...material, issued })),
  );
  const fullSubjects = new Set(all.filter(({ digest }) => !digest).map(({ subject }) => subject));
  const identity = ({ subject, title, digest }: Material): string => (digest ? subject : `${subject}\0${title}`);
  const shown = all.filter(({ digest, subject }) => !digest || !fullSubjects.has(subject));
  const distinct = shown.filter(
    (material, index) => shown.findIndex((other) => identity(other) === identity(material)) === index,
  );
  return distinct.flatMap((material) => {
    const readers = all.filter((other) => identity(other) === identity(material)).map(({ issued }) => issued.turnId);
    const title = distinct.length > 1 ? `${material.title}, for ${readers.join(" ")}` : material.title;
    return [...fenceLines(title, material.text), ""];
  });
}

function answerShape(questions: Question[]): string {
  const firstWithShape = new Map<string, string>();
  const entries = questions.map(({ issued: { turnId, answerShape: shape } }) => {
    const twin = firstWithShape.get(shape);
    if (!twin) firstWithShape.set(shape, turnId);
    return `"${turnId}": ${!shape.startsWith("{") ? `"<${shape}>"` : twin ? `{as ${twin}}` : shape}`;
  });
  return `{${entries.join(", ")}}`;
}
