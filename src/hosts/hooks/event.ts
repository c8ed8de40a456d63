import { readToEnd } from "../../system/files.ts";

/** What an agent tells a hook, whichever agent it is. */
export interface AgentEvent {
  host: string;
  moment: string;
  folders: string[];
  /** The turn was itself started by a stop hook, or it did not end well. Asking for more could loop. */
  isContinuation: boolean;
  toolName: string;
  toolInput: unknown;
}

interface Payload {
  cwd?: unknown;
  workspace_roots?: unknown;
  stop_hook_active?: unknown;
  loop_count?: unknown;
  status?: unknown;
  tool_name?: unknown;
  tool_input?: unknown;
}

export function readEvent(host: string, moment: string): AgentEvent {
  const { cwd, workspace_roots: roots, stop_hook_active, loop_count, status, tool_name, tool_input } = readPayload();
  const named = (Array.isArray(roots) ? roots : [cwd]).filter((folder) => typeof folder === "string" && folder !== "");
  const isCutShort = status === "aborted" || status === "error";
  return {
    // Cursor also runs the hooks in Claude Code's settings.
    host: Array.isArray(roots) ? "cursor" : host,
    moment,
    folders: named.length > 0 ? named.map((folder) => toNativePath(folder)) : [process.cwd()],
    isContinuation: moment === "turn" && (stop_hook_active === true || Number(loop_count) > 0 || isCutShort),
    toolName: String(tool_name ?? ""),
    toolInput: tool_input,
  };
}

/** Cursor sends the path of a file URL, which on Windows has a slash before the drive: `/c:/Users/me`. */
export function toNativePath(folder: string, platform: string = process.platform): string {
  const isUrl = folder.startsWith("file:///");
  const path = isUrl ? decodeURIComponent(folder.slice("file://".length)) : folder;
  return platform === "win32" ? path.replace(/^[/\\]([a-z])(?::|%3A)(?:[/\\]|$)/i, "$1:/") : path;
}

// process.stdin would load the streams and sockets, which costs more than the rest of an idle hook.
function readPayload(): Payload {
  const bytes = readToEnd(0, Number.POSITIVE_INFINITY);
  try {
    return { ...JSON.parse(bytes.toString().trim()) };
  } catch {
    throw new Error("The hook's standard input is not JSON. An agent sends its event there.");
  }
}
