import { configError } from "../../domain/failure.ts";
import type { Command } from "../../engine/command.ts";

export const command: Command<object> = {
  blank: () => ({}),
  run() {
    throw configError("The session names no command to go on with.", "Run the command again without the session.");
  },
};
