import { maskSecrets } from "../../domain/secrets/gate.ts";
import { unwrapText } from "../../domain/unwrap.ts";
import type { Command, Definition } from "../../engine/command.ts";
import type { ProbeFields } from "./schema.ts";

export const command: Command<Definition, ProbeFields> = {
  blank: () => ({ content: null }),
  async run({ turns }, _flags, report) {
    const content = await turns.ask({
      key: "probe",
      purpose: "probe",
      prompt: () => ({
        task: "This tests the pause and resume loop. Reply with any short text.",
        answerShape: "any text",
        materials: [],
      }),
      parse: (content) => maskSecrets(unwrapText(content)),
    });
    report({ content });
    return { status: "ok", summary: `The host agent answered: ${content}` };
  },
};
