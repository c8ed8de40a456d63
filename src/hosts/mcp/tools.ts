import type { JSONObject, Tool } from "@modelcontextprotocol/server";
import { type COMMANDS, type CommandName, findCommand } from "../../commands/catalog.ts";
import { BRIEFING_TOOLS } from "../../commands/mcp/definition.ts";
import { DISMISS } from "../../commands/shared-flags.ts";
import { type FlagTableOf, flagsOf } from "../../engine/command.ts";
import type { FlagDef, FlagTable } from "../../engine/flags.ts";

export interface ToolSpec {
  command: string;
  /** The flags that the agent may give, by the names that the command line has for them. */
  flags: FlagTable;
}

function offer<Name extends CommandName>(
  command: Name,
  ...allowed: Extract<keyof FlagTableOf<(typeof COMMANDS)[Name]>, string>[]
): ToolSpec {
  const table = flagsOf(findCommand(command));
  return { command, flags: Object.fromEntries(["repo", ...allowed].map((name) => [name, table[name] as FlagDef])) };
}

const COMMITTING = ["paths", "all", "branch", "split", "message", "commit-message", "signoff"] as const;

/**
 * The server has more rights than the agent, so each argument is listed by hand. None may name a command, a file to
 * read, a setting, a host or a token, let a secret through or publish a trunk.
 */
export const TOOLS: Record<string, ToolSpec> = {
  review: offer("review", "range", "paths", "all", "target-branch"),
  commit: offer("commit", ...COMMITTING, "amend", "verbatim", "exclude", "dry-run"),
  ship: offer(
    "ship",
    ...COMMITTING,
    "no-push",
    "no-pull-request",
    "draft",
    "target-branch",
    "force-with-lease",
    "dry-run",
  ),
  push: offer("push", "force-with-lease", "dry-run"),
  rewrite: offer("rewrite", "base", "root", "message", "split", "dry-run"),
  sync: offer("sync", "onto", "merge", "dry-run"),
  status: offer("status", "url", "wait", "timeout"),
  undo: offer("undo", "dry-run"),
  report: offer("report generate", "period", "start-date", "end-date", "report-ai"),
  pull_request_review: offer("pull-request review", "url", "dry-run"),
  pull_request_address: offer("pull-request address", "url", "dry-run"),
  pull_request_update: offer(
    "pull-request update",
    "url",
    "title",
    "description",
    "target-branch",
    "ready",
    "draft",
    "dry-run",
  ),
  pull_request_merge: offer("pull-request merge", "url", "method", "wait", "timeout", "dry-run"),
  answer: {
    command: "resume",
    flags: {
      session: { type: "positional", required: true, description: "From the end of the brief, or from a hint" },
      page: { type: "string", valueHint: "n", description: "Read this page of a long brief instead" },
      ...DISMISS,
    },
  },
};

/** `--no-push` is `push: false`, as in the library. */
export const argumentName = (flag: string): string => flag.replace(/^no-/, "");

/** Every byte of a definition is sent with each model request, so these go without a description. */
const SELF_EXPLAINING = [
  "repo",
  "url",
  "dry-run",
  "signoff",
  "title",
  "description",
  "target-branch",
  "draft",
  "ready",
];
/** Value hints that tell more than the type does. */
const UNITS = ["seconds", "YYYY-MM-DD"];

/** Without this, Claude Code shows only the first 2 KB of a result over 50,000 characters. */
const LONG_RESULTS = { "anthropic/maxResultSizeChars": 99_000 };

const ANSWERS = { type: "object", description: "Keyed by turn id, in the shape that the brief ends with" };

/** None is marked read-only, which would let clients skip asking: even `git status` runs what a repository configures. */
export function listTools(): Tool[] {
  return Object.entries(TOOLS).map(([name, { command, flags }]) => {
    const entries = Object.entries(flags);
    const properties = Object.fromEntries(entries.map(([flag, spec]) => [argumentName(flag), schemaOf(flag, spec)]));
    const required = entries.filter(([, flag]) => flag.required).map(([flag]) => flag);
    return {
      name,
      description:
        name === "answer"
          ? "Answer a brief, or go on with a blocked or failed session"
          : findCommand(command)?.description,
      inputSchema: {
        type: "object",
        properties: name === "answer" ? { ...properties, answers: ANSWERS } : properties,
        ...(required.length > 0 && { required }),
      },
      ...(BRIEFING_TOOLS.includes(name) && { _meta: LONG_RESULTS }),
    };
  });
}

function schemaOf(name: string, flag: FlagDef): JSONObject {
  if (SELF_EXPLAINING.includes(name)) return { type: scalarType(flag) };
  const text = flag.description?.replace(/^(?:After --|On a resume): /, "").replaceAll("--", "");
  const unit = UNITS.includes(flag.valueHint ?? "") ? ` (${flag.valueHint})` : "";
  const description = `${name.startsWith("no-") ? "false: " : ""}${text}${unit}`;
  if (flag.repeats) return { type: "array", items: { type: scalarType(flag) }, description };
  return { type: scalarType(flag), ...("options" in flag && { enum: [...(flag.options ?? [])] }), description };
}

export function scalarType({ type, valueHint }: FlagDef): "boolean" | "integer" | "string" {
  return type === "boolean" ? type : valueHint === "n" || valueHint === "seconds" ? "integer" : "string";
}
