import { parseTOML } from "confbox/toml";
import { configError, ifPossible } from "../../domain/failure.ts";
import { isRecord } from "../../domain/text.ts";
import type { Environment } from "../../system/environment.ts";
import { BRIEFING_TOOLS } from "./definition.ts";
import { isSameData, type Launch, type LaunchOver, SERVER_NAME } from "./entry.ts";

type Config = { mcp_servers?: Record<string, object | undefined> };

/** Codex gives a server only a few variables unless told: these reach git's remotes, its signer and the forge. */
const PASSED_ON = [
  ...["SSH_AUTH_SOCK", "GNUPGHOME", "DBUS_SESSION_BUS_ADDRESS", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME"],
  ...["SMART_COMMIT_PULL_REQUEST_AUTH_TOKEN", "GH_TOKEN", "GITHUB_TOKEN", "GITLAB_TOKEN", "GITEA_TOKEN"],
  ...["HTTPS_PROXY", "NO_PROXY", "NODE_EXTRA_CA_CERTS"],
];
/** Codex's own minute is too short for hooks that run tests, or for waiting on checks. */
const CALL_SECONDS = 3600;
/** With a model that it does not know, Codex cuts a result at 12,000 bytes. */
const RESULT_TOKENS = 12_000;

const HEADER = new RegExp(`^[ \\t]*\\[ *["']?mcp_servers["']? *\\. *["']?${SERVER_NAME}["']? *\\].*\\n`, "m");
const STRING = String.raw`"(?:[^"\\\n]|\\.)*"|'[^'\n]*'`;
const VALUE = String.raw`${STRING}|\[(?:${STRING}|#.*\n|[^\]"'#])*\]`;

/** Edits the text, since writing parsed TOML back would lose its comments. The result is parsed to prove it right. */
export function withCodexServer(text: string, path: string, launchOver: LaunchOver, env: Environment): string {
  const before = parse(text);
  const refuse = (reason: string, remedy: string): Error =>
    configError(`Cannot merge into ${path}: ${reason}.`, `The file was not changed. ${remedy}, then run this again.`);
  if (!before) throw refuse("it is not valid TOML", "Correct it");

  const earlier = before.mcp_servers?.[SERVER_NAME];
  const launch = launchOver(earlier);
  const entry = { ...(earlier ?? firstEntry(launch, env)), ...launch };
  const wanted = { ...before, mcp_servers: { ...before.mcp_servers, [SERVER_NAME]: entry } };
  if (isSameData(before, wanted)) return text;
  const edited = earlier ? withLaunch(text, launch) : withTable(text, entry);
  if (isSameData(parse(edited), wanted)) return edited;
  throw refuse("its servers are written inline", "Give each its own [mcp_servers.NAME] table");
}

function firstEntry(launch: Launch, env: Environment): object {
  const settings = Object.keys(env).filter((name) => name.startsWith("SMART_COMMIT_"));
  return {
    ...launch,
    env_vars: [...new Set([...PASSED_ON, ...settings])],
    tool_timeout_sec: CALL_SECONDS,
    tools: Object.fromEntries(BRIEFING_TOOLS.map((tool) => [tool, { output_token_limit: RESULT_TOKENS }])),
  };
}

function parse(text: string): Config | undefined {
  return ifPossible(() => ({ ...parseTOML<Config>(text) }));
}

/** JSON's strings and numbers are TOML's too. */
function toToml(value: unknown): string {
  return Array.isArray(value) ? `[${value.map(toToml).join(", ")}]` : JSON.stringify(value);
}

function toTables(name: string, table: object): string {
  const entries = Object.entries(table);
  const lines = entries.flatMap(([key, value]) => (isRecord(value) ? [] : `${key} = ${toToml(value)}\n`));
  const inner = entries.flatMap(([key, value]) => (isRecord(value) ? toTables(`${name}.${key}`, value) : []));
  return [...(lines.length > 0 ? [`[${name}]\n`] : []), ...lines, ...inner].join("");
}

function withTable(text: string, entry: object): string {
  const gap = text.trim() === "" ? "" : text.endsWith("\n") ? "\n" : "\n\n";
  return text + gap + toTables(`mcp_servers.${SERVER_NAME}`, entry);
}

function withLaunch(text: string, launch: Launch): string {
  const start = HEADER.exec(text)?.index ?? text.length;
  const table = Object.entries(launch).reduce(
    (rest, [key, value]) =>
      rest.replace(new RegExp(`^([ \\t]*${key} *= *)(?:${VALUE})`, "m"), (_, name: string) => name + toToml(value)),
    text.slice(start),
  );
  return text.slice(0, start) + table;
}
