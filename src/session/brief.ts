import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { paginate } from "../domain/pages.ts";
import { DATA_NOTICE, fence, type Material } from "../domain/prompt.ts";
import { joinLines } from "../domain/text.ts";
import { pagePath, requestPath } from "./folder.ts";
import { correctionNote } from "./requests.ts";
import type { Session } from "./session.ts";
import { slot } from "./slot.ts";
import type { Question } from "./turns.ts";

/** Agents cut the output of a command that exits non-zero near 10,000 bytes. */
const PRINTED_WHOLE_BYTES = 9000;

export interface BriefOptions {
  pageBytes: number;
  /** Shown first, since they may change what the agent should do. */
  warnings: string[];
  /** Spells a command of ours as this copy was started. */
  spell(...words: string[]): string;
}

export interface Brief {
  paths: string[];
  /** What `--output text` prints: the whole brief, or the tasks and where the pages are. */
  printed: string;
}

const LAST_BRIEF = slot<Brief & { ids: string }>("brief");

/** Writes the brief's pages, unless the same questions were already briefed. */
export function writeBrief(
  session: Session,
  questions: Question[],
  { pageBytes, spell, warnings }: BriefOptions,
): Brief {
  const folder = session.folder();
  const ids = questions.map(({ issued }) => issued.turnId).join();
  const last = session.recall(LAST_BRIEF);
  if (last?.ids === ids) return last;

  // The agent that answered wrongly has read the material already.
  const unread = questions.filter(({ issued }) => issued.attempt === 1);
  const tasks = joinLines(...warnings.map((warning) => `Warning: ${warning}`), describeTasks(questions, folder));
  const next = nextCommand(spell("resume", folder, "--answer"), answerShape(questions));
  const whole = [tasks, ...describeMaterials(unread), next].join("\n\n");

  const pages = paginate(whole, pageBytes);
  const paths = pages.map((_, index) => pagePath(folder, index + 1));
  const pageFolder = dirname(pagePath(folder, 1));
  if (existsSync(pageFolder)) rmSync(pageFolder, { recursive: true });
  mkdirSync(pageFolder);
  // The pages count only once the brief is recorded, so a crash here just has them written again.
  for (const [index, page] of pages.entries()) writeFileSync(pagePath(folder, index + 1), page);

  const where = joinLines(
    `The brief is too long to print. Read all of it first: page${pages.length > 1 ? `s 1 to ${pages.length}` : " 1"}.`,
    ...(paths.length > 8 ? [paths[0], "...", paths.at(-1)] : paths),
    `Or print a page: ${spell("brief", folder, "--page", "1")}`,
  );
  const printed =
    [whole, `${tasks}\n\n${where}\n\n${next}`].find((text) => Buffer.byteLength(text) <= PRINTED_WHOLE_BYTES) ?? where;
  return session.record(LAST_BRIEF, { ids, paths, printed });
}

/** The brief for an agent that starts afresh each time and replies with text instead of running a command. */
export function unattendedBrief(questions: Question[]): string {
  const reply = `Run nothing that changes the repository. Reply with only this JSON object:\n${answerShape(questions)}`;
  return [describeTasks(questions), ...describeMaterials(questions), reply].join("\n\n");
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
  return distinct.map((material) => {
    const readers = all.filter((other) => identity(other) === identity(material)).map(({ issued }) => issued.turnId);
    return fence(distinct.length > 1 ? `${material.title}, for ${readers.join(" ")}` : material.title, material.text);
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

function nextCommand(resume: string, shape: string): string {
  // cmd and PowerShell have no here-documents.
  if (process.platform === "win32") {
    return `Save your answers as a UTF-8 file outside the repository:\n${shape}\nThen run:\n${resume} FILE`;
  }
  return `Then run, with your answers:\n${resume} - <<'EOF'\n${shape}\nEOF`;
}
