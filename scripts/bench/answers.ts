export const MESSAGE = "feat: load items by key";

/** Answers by the purpose of their turn. */
export type Answers = Record<string, unknown>;

const USUAL: Answers = {
  "commit-message": MESSAGE,
  "code-review": { score: 9, decision: "pass", summary: "No defects.", details: [] },
  "pr-content": { title: "Load items by key", description: "Adds a loader for each kind of item." },
};

/** What an agent that answers at once would reply to a brief, by turn id. */
export function answerBrief(brief: string, answers: Answers): Answers {
  const tasks = [...brief.matchAll(/^## (\d{4}) (\S+)$/gm)];
  return Object.fromEntries(tasks.map(([, turnId, purpose = ""]) => [turnId, answers[purpose] ?? USUAL[purpose]]));
}
