import { join } from "node:path";
import { stringifyJSON } from "confbox/json";
import { isRecord } from "../../domain/text.ts";
import type { Context } from "../../steps/context.ts";
import { type Edit, readIfPresent } from "../install/files.ts";
import { parseSettings, type Settings, unreadable } from "../install/json-settings.ts";

interface Format {
  file: string;
  /** What a file needs beside its hooks. */
  required: Settings;
  /** The host's name for each of our moments. */
  events: { turn: string; tool: string };
  entry(command: string): Settings;
}

const GROUPED = {
  required: {},
  events: { turn: "Stop", tool: "PostToolUse" },
  entry: (command: string): Settings => ({ hooks: [{ type: "command", command }] }),
};

const FORMATS = {
  claude: { ...GROUPED, file: ".claude/settings.json" },
  codex: { ...GROUPED, file: ".codex/hooks.json" },
  cursor: {
    file: ".cursor/hooks.json",
    required: { version: 1 },
    events: { turn: "stop", tool: "postToolUse" },
    entry: (command: string): Settings => ({ command }),
  },
} satisfies Record<string, Format>;

/** Known by its last words, because the first ones depend on which copy installed it. */
const OUR_COMMAND = / hook run (?:claude|codex|cursor) (?:turn|tool)$/;

export async function editAgentSettings(
  ctx: Context,
  root: string,
  host: keyof typeof FORMATS,
  isWanted: boolean,
): Promise<Edit> {
  const { file, required, events, entry }: Format = FORMATS[host];
  const path = join(root, file);
  const text = readIfPresent(path);
  const settings = parseSettings(
    text?.trim() ? text : `${JSON.stringify({ ...required, hooks: {} }, null, 2)}\n`,
    path,
  );
  const hooks = settings.hooks ?? {};
  if (!isRecord(hooks)) throw unreadable(path, '"hooks" is not an object');

  let isChanged = false;
  for (const [moment, event] of Object.entries(events)) {
    const entries = hooks[event] ?? [];
    if (!Array.isArray(entries)) throw unreadable(path, `"hooks.${event}" is not a list`);
    const command = ctx.spell("hook", "run", host, moment);
    const installed = entries.flatMap(ourCommands);
    if (isWanted ? installed.length === 1 && installed[0] === command : installed.length === 0) continue;
    isChanged = true;
    const edited = [...entries.flatMap(withoutOurs), ...(isWanted ? [entry(command)] : [])];
    if (edited.length > 0) hooks[event] = edited;
    else delete hooks[event];
  }
  if (!isChanged) return { path, content: text };

  Object.assign(settings, { ...required, ...settings, hooks });
  if (Object.keys(hooks).length === 0) delete settings.hooks;
  const isBare = Object.keys(settings).every((key) => key in required);
  return { path, content: isBare ? undefined : stringifyJSON(settings) };
}

function ourCommands(entry: unknown): string[] {
  if (!isRecord(entry)) return [];
  if (Array.isArray(entry.hooks)) return entry.hooks.flatMap(ourCommands);
  return typeof entry.command === "string" && OUR_COMMAND.test(entry.command) ? [entry.command] : [];
}

/** A group that the user has added hooks of their own to stays, with those. */
function withoutOurs(entry: unknown): unknown[] {
  if (ourCommands(entry).length === 0) return [entry];
  const group = entry as { hooks?: unknown[] };
  const hooks = group.hooks?.flatMap(withoutOurs) ?? [];
  return hooks.length > 0 ? [{ ...group, hooks }] : [];
}
