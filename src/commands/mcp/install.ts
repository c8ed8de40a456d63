import { join } from "node:path";
import type { Command } from "../../engine/command.ts";
import type { Environment } from "../../system/environment.ts";
import {
  applyEdits,
  describeFiles,
  installRoot,
  keptFlags,
  readIfPresent,
  warnIfPathIsLocal,
} from "../install/files.ts";
import { hostNamed } from "../install/host-name.ts";
import type { InstallFields } from "../install/schema.ts";
import { withCodexServer } from "./codex-config.ts";
import type { installMcp } from "./definition.ts";
import { type LaunchOver, launchOver } from "./entry.ts";
import { withJsonServer } from "./json-config.ts";

interface Client {
  /** From the repository's root. */
  file: string;
  /** From the home folder. */
  userFile: string;
  /** A variable that moves the user's file, and the file's name there. */
  moved?: [string, string];
  edit(text: string, path: string, launchOver: LaunchOver, env: Environment): string;
  /** What is left to do after installing in a repository. */
  approval: string;
}

const CLIENTS: Record<string, Client> = {
  claude: {
    file: ".mcp.json",
    userFile: ".claude.json",
    moved: ["CLAUDE_CONFIG_DIR", ".claude.json"],
    edit: withJsonServer,
    approval: "It will ask you to approve the server.",
  },
  codex: {
    file: ".codex/config.toml",
    userFile: ".codex/config.toml",
    moved: ["CODEX_HOME", "config.toml"],
    edit: withCodexServer,
    approval: "It reads this file only in a project that you trust.",
  },
  cursor: {
    file: ".cursor/mcp.json",
    userFile: ".cursor/mcp.json",
    edit: withJsonServer,
    approval: "Turn the server on in its MCP settings.",
  },
};

export const command: Command<typeof installMcp, InstallFields> = {
  blank: () => ({ files: [] }),
  text: describeFiles,
  async run(ctx, flags, report) {
    const name = hostNamed(flags.host, Object.keys(CLIENTS), "The server cannot be installed");
    const { file, userFile, moved: [variable, movedFile] = ["", ""], edit, approval } = CLIENTS[name] as Client;
    const movedTo = flags.user && ctx.env[variable];
    const path = movedTo
      ? join(movedTo, movedFile)
      : join(await installRoot(ctx, flags.user), flags.user ? userFile : file);
    const kept = keptFlags(flags, "config", "set");
    const content = edit(
      readIfPresent(path) ?? "",
      path,
      (earlier) => launchOver(earlier, ctx.launcher(), kept, path),
      ctx.env,
    );
    applyEdits([{ path, content }], report);
    warnIfPathIsLocal(ctx, flags.user);
    return {
      status: "ok",
      summary: `The MCP server is registered. Restart ${name}. ${flags.user ? "" : approval}`.trim(),
    };
  },
};
