import type { Guidance } from "../message/prompt.ts";
import type { Material, Prompt } from "../prompt.ts";
import { fillTemplate, joinLines } from "../text.ts";
import type { Change } from "./changes.ts";
import parts from "./parts.md";
import task from "./task.md";

export function planPrompt(guidance: Guidance, diff: Material, changes: Change[]): Prompt {
  return {
    task: joinLines(fillTemplate(task, { parts: parts.trim() }), guidance.text),
    answerShape: '{"commits": [{"message": "...", "changes": ["id or path"]}]}',
    materials: [...guidance.materials, diff],
    fields: { changes: changes.map(({ id, paths }) => ({ id, filePath: paths[0] })) },
  };
}
