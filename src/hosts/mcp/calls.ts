import { accessSync, constants, mkdirSync } from "node:fs";
import { resolve } from "node:path";
import type { CallToolResult } from "@modelcontextprotocol/server";
import { findCommand } from "../../commands/catalog.ts";
import { configError } from "../../domain/failure.ts";
import { hintAmong } from "../../domain/nearest.ts";
import { shorten } from "../../domain/text.ts";
import { execute, refuse } from "../../engine/execute.ts";
import type { Host } from "../../engine/host.ts";
import type { Invocation, Manifest } from "../../engine/invocation.ts";
import { blankEnvelope, type Outcome, PAUSED, toFailure } from "../../engine/outcome.ts";
import { RememberedSessions } from "../../session/remembered.ts";
import type { Environment } from "../../system/environment.ts";
import { shellWords } from "../../system/shell-words.ts";
import { userCache } from "../../system/user-cache.ts";
import { parseArguments } from "../arguments.ts";
import { toArguments } from "../named-flags.ts";
import { type Arguments, checkArguments, readAnswers } from "./arguments.ts";
import { spawnUntil } from "./children.ts";
import { admitPullRequestUrl } from "./forge-host.ts";
import type { Roots } from "./roots.ts";
import { TOOLS, type ToolSpec } from "./tools.ts";
import { rewordFor, showPage, spellAsTool, toolBrief } from "./wording.ts";

export interface Call {
  tool: string;
  given: Arguments;
  /** The name that the client gave. */
  client: string;
  roots: Roots;
  signal: AbortSignal;
  progress(message: string): void;
}

/** Runs tool calls, any number at once. */
export class Calls {
  private readonly sessions = new RememberedSessions();
  /** By session, the last call that was queued for it. */
  private readonly queues = new Map<string, Promise<unknown>>();
  private readonly tempFolder: string | undefined;
  private readonly host: Host;
  private readonly settings: () => Invocation["flags"];

  /** `settings` gives the flags that the user started the server with. */
  constructor(host: Host, settings: () => Invocation["flags"]) {
    this.host = host;
    this.settings = settings;
    this.tempFolder = folderOutsideSandboxes(host.env);
  }

  /** It never rejects: a failure is a tool error. */
  async run(call: Call): Promise<CallToolResult> {
    const spec = Object.hasOwn(TOOLS, call.tool) ? TOOLS[call.tool] : undefined;
    try {
      if (!spec)
        throw configError(
          `There is no tool "${shorten(call.tool, 60)}".`,
          hintAmong(call.tool, Object.keys(TOOLS), "The tools are"),
        );
      return await (call.tool === "answer" ? this.answer(spec, call) : this.start(spec, call));
    } catch (error) {
      const [name, reword] = [spec?.command ?? "", spec && this.rewordFor(spec)];
      return toResult(await refuse(name, findCommand(name), toFailure(error), { format: "text", reword }));
    }
  }

  private async start(spec: ToolSpec, call: Call): Promise<CallToolResult> {
    const given = checkArguments(call.tool, spec, call.given);
    const repos = ([given.repo ?? []].flat() as string[]).map((folder) => call.roots.admitFolder(folder));
    // Relative paths start at `repo`, as they do after a `cd` there.
    const cwd = repos[0] ?? call.roots.usual;
    const { command, flags } = await parseArguments(
      toArguments(spec.command, { ...given, repo: given.repo ? repos : undefined }),
      cwd,
    );
    const own = this.settings();
    const set = [own.set ?? [], flags.set ?? []].flat() as string[];
    return this.execute({ command, flags: { ...own, ...flags, set } }, {}, spec, cwd, call);
  }

  private async answer(spec: ToolSpec, call: Call): Promise<CallToolResult> {
    const { answers, ...rest } = call.given;
    const { page, ...given } = checkArguments(call.tool, spec, rest);
    if (!given.session) throw configError("answer needs a session.", "Pass the one that the brief ended with.");
    const folder = resolve(given.session as string);
    const { command, cwd } = this.sessions.readManifest<Manifest>(folder);
    const byTurnId = readAnswers(answers);
    if (page && Object.keys(byTurnId).length === 0) {
      const text = showPage(folder, this.sessions.readPages(folder), Number(page));
      const result = { ...blankEnvelope("brief"), status: "ok", summary: `Page ${page}.`, sessionPath: folder };
      return toResult({ exitCode: 0, result, format: "text", output: () => text });
    }
    const invocation = await parseArguments(toArguments(spec.command, given), cwd);
    const first = Object.values(TOOLS).find((tool) => tool.command === command) as ToolSpec;
    return this.inTurn(folder, () => {
      this.sessions.repair(folder);
      return this.execute(invocation, byTurnId, { ...first, flags: { ...spec.flags, ...first.flags } }, cwd, call);
    });
  }

  /** A second answer to one session waits for the first, and then gets its result. */
  private async inTurn<T>(folder: string, work: () => Promise<T>): Promise<T> {
    const turn = (this.queues.get(folder) ?? Promise.resolve()).then(work, work);
    this.queues.set(folder, turn);
    try {
      return await turn;
    } finally {
      if (this.queues.get(folder) === turn) this.queues.delete(folder);
    }
  }

  private async execute(
    invocation: Invocation,
    byTurnId: Arguments,
    spec: ToolSpec,
    cwd: string,
    { client, roots, signal, progress }: Call,
  ): Promise<CallToolResult> {
    signal.throwIfAborted();
    const server: Host["server"] = {
      sessions: this.sessions,
      tempFolder: this.tempFolder,
      brief: (ctx) => toolBrief(ctx, client),
      // A hinted call that named no repo would work on another one.
      spell: (words) => spellAsTool(words, cwd === roots.usual ? undefined : cwd),
      reword: this.rewordFor(spec),
      admitRepository: (repo) => roots.admitRepository(repo),
      admitRun: async (ctx, { url }) => (typeof url === "string" ? admitPullRequestUrl(ctx, url) : undefined),
      spawn: spawnUntil(signal, this.host),
    };
    const host = { ...this.host, cwd, signal, progress, server };
    const outcome = await execute(findCommand, invocation, host, async () => ({ byTurnId }));
    const { sessionPath } = outcome.result;
    if (sessionPath) this.sessions.release(sessionPath, outcome.exitCode === 0);
    return toResult(outcome);
  }

  private rewordFor(spec: ToolSpec): (advice: string) => string {
    return (advice) => rewordFor(spec, advice, shellWords(this.host.launcher()));
  }
}

/** An agent's sandbox can write to the temp directory, and could swap our files there while we use them. */
function folderOutsideSandboxes(env: Environment): string | undefined {
  const cache = userCache(env);
  if (!cache) return undefined;
  try {
    const folder = resolve(cache, "mcp");
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    accessSync(folder, constants.W_OK);
    return folder;
  } catch {
    return undefined;
  }
}

function toResult({ exitCode, result, output }: Outcome): CallToolResult {
  const isError = exitCode !== 0 && exitCode !== PAUSED;
  const text = output();
  // A hint that says "resume" is of no use without the session, which the agent sees nowhere else.
  const canResume =
    /resum/i.test(result.error?.hint ?? "") && result.sessionPath && !text.includes(JSON.stringify(result.sessionPath));
  const resume = canResume ? `\nTo resume, call ${spellAsTool(["resume", result.sessionPath as string])}` : "";
  return { content: [{ type: "text", text: text + resume }], isError, _meta: { "scha/result": result } };
}
