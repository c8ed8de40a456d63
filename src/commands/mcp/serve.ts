import { configError } from "../../domain/failure.ts";
import type { Command } from "../../engine/command.ts";

/** The executable starts the server itself, so only a caller of the library gets here. */
export const command: Command = {
  blank: () => ({}),
  run: () =>
    Promise.reject(configError("The MCP server needs a process of its own.", "Start the executable: scha mcp")),
};
