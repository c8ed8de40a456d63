import { maskSecrets } from "../../domain/secrets/gate.ts";
import { unwrapText } from "../../domain/unwrap.ts";
import type { Command } from "../../engine/command.ts";
import type { ProbeFields } from "./schema.ts";

export const command: Command<ProbeFields> = {
  blank: () => ({ content: null }),
  async run({ turns }, result) {
    result.content = await turns.ask({
      key: "probe",
      purpose: "probe",
      prompt: () => ({
        task: "This tests the pause and resume loop. Reply with any short text.",
        answerShape: "any text",
        materials: [],
      }),
      parse: (content) => maskSecrets(unwrapText(content)),
    });
    return { status: "ok", summary: `The host agent answered: ${result.content}` };
  },
};
