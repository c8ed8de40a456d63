import { configError } from "../../domain/failure.ts";
import { LIMITS } from "../../domain/limits.ts";
import type { GivenFlags } from "../../engine/flags.ts";
import { readUserText } from "../../system/files.ts";

const SERVER_FLAGS = ["repo", "config", "set", "session-base"];

/** Checks the flags that the server was started with. The function gives those that each new session gets. */
export function serverSettings(flags: GivenFlags): () => GivenFlags {
  const other = Object.keys(flags).find((name) => !SERVER_FLAGS.includes(name));
  if (other)
    throw configError(`mcp takes no --${other}.`, `It takes ${SERVER_FLAGS.map((name) => `--${name}`).join(", ")}.`);
  const { repo: _ownFolder, ...shared } = flags;
  const path = flags.config as string | undefined;
  const readConfig = (): string => (path ? readUserText(path, "the config file", LIMITS.settingsFileBytes) : "");
  const atStart = readConfig();
  return () => {
    // The file may lie where the agent can write, and it says where tokens go.
    if (readConfig() === atStart) return shared;
    throw configError(
      `${path} has changed since the server started.`,
      "Have the user check it and restart the server.",
    );
  };
}
