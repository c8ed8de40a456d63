export const MESSAGE = "feat: load items by key";

/** What an agent that answers at once would reply to a brief. `plan` lists each commit's changes. */
export function answerBrief(brief, plan = []) {
  const answers = {
    "commit-message": MESSAGE,
    "code-review": { score: 9, decision: "pass", summary: "No defects.", details: [] },
    "commit-plan": { commits: plan.map((changes) => ({ message: MESSAGE, changes })) },
  };
  const tasks = [...brief.matchAll(/^## (\d{4}) (\S+)$/gm)];
  return JSON.stringify(Object.fromEntries(tasks.map(([, turnId, purpose]) => [turnId, answers[purpose]])));
}
