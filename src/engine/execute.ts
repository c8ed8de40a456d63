import { join } from "node:path";
import { buildConfig } from "../config/settings.ts";
import { configError, type Failure } from "../domain/failure.ts";
import { maskSecrets } from "../domain/secrets/gate.ts";
import { plural } from "../domain/text.ts";
import { unattendedBrief, writeBrief } from "../session/brief.ts";
import { requestPath } from "../session/folder.ts";
import { Session } from "../session/session.ts";
import { shellBrief } from "../session/shell-brief.ts";
import { slot } from "../session/slot.ts";
import { FOLDER_STORE } from "../session/store.ts";
import { type Answers, Turns } from "../session/turns.ts";
import type { Context } from "../steps/context.ts";
import type { Environment } from "../system/environment.ts";
import { writeAtomically } from "../system/files.ts";
import { createScratch, privateFolder, pruneOldEntries } from "../system/private-folder.ts";
import {
  type CatalogEntry,
  type Command,
  type CommandLookup,
  type Definition,
  type FlagsOf,
  flagsOf,
} from "./command.ts";
import { createContext, openGit } from "./create-context.ts";
import type { Envelope } from "./envelope.ts";
import { withDefaults } from "./flags.ts";
import type { Host } from "./host.ts";
import type { Invocation, Manifest, Setup } from "./invocation.ts";
import { createLog, type Log } from "./log.ts";
import {
  blankEnvelope,
  describeFailure,
  type Outcome,
  PAUSED,
  type PauseDetails,
  type Presentation,
  toFailure,
  toOutcome,
} from "./outcome.ts";
import { setUpNew, toManifest } from "./setup-new.ts";
import { setUpResume } from "./setup-resume.ts";

interface Ending {
  exitCode: number;
  result: Envelope;
  brief?: string;
  pause?: PauseDetails;
}

const ENDING = slot<Ending>("ending");

/** A token this short is no real one, and hiding it would garble ordinary words. */
const SHORTEST_TOKEN = 8;

/** One pass over a command: from the start, or over its session's journal. It never throws. */
export async function execute(
  findCommand: CommandLookup,
  invocation: Invocation,
  host: Host,
  readAnswers: () => Promise<Answers>,
): Promise<Outcome> {
  const log = createLog(host.progress);
  const store = host.server?.sessions ?? FOLDER_STORE;
  const scratch = createScratch(tempEnv(host));
  const git = openGit(host, scratch, log);
  const folder = findCommand(invocation.command)?.onlyReadsSession
    ? undefined
    : (invocation.flags.session as string | undefined);
  let [name, session, setup]: [string, Session?, Setup?] = [invocation.command];
  try {
    if (folder) {
      const manifest = store.readManifest<Manifest>(folder);
      if (name === "resume") name = manifest.command;
      session = await Session.resume(store, folder);
      setup = await setUpResume(session, invocation, flagsOf(findCommand(name)), host.env);
    } else {
      if (invocation.flags.answer)
        throw configError("--answer needs a session.", "Use it with resume, or beside --session.");
      const table = flagsOf(findCommand(name));
      setup = await setUpNew(invocation, table, host, git);
      session = Session.start(
        store,
        () => (invocation.flags["session-base"] as string | undefined) ?? defaultBase(host),
        toManifest(setup, table),
      );
    }

    const spec = findCommand(name) as CatalogEntry;
    const config = buildConfig(setup.config);
    const known = setup.token.length >= SHORTEST_TOKEN ? [setup.token] : [];
    log.start(config.output.logLevel, known);
    session.debug = log.debug;
    const warnings = new Set<string>();
    const turns = new Turns(session, await readAnswers());
    const ctx = createContext({ host, git, log, setup, config, session, turns, known, warnings });
    const { command } = await spec.load();
    const flags = withDefaults(flagsOf(spec), setup.flags) as FlagsOf<Definition>;
    const isTrial = folder !== undefined && "dry-run" in invocation.flags;
    const { exitCode, result, brief, pause } =
      session.recall(ENDING) ?? (await run(ctx, { name, host, log, command, flags, warnings, isTrial }));
    const chosen = "output.format" in setup.sources ? config.output.format : (spec.defaultFormat ?? "json");
    const format = host.server ? "text" : chosen;
    // A session that an earlier release finished lacks the fields that were added since.
    const whole = { ...blankEnvelope(name), ...command.blank(), ...result };
    return {
      ...toOutcome(exitCode, whole, { format, command, brief, hidden: known, reword: host.server?.reword }),
      pause,
    };
  } catch (error) {
    await log.unexpected(error);
    const asked = setup && "output.format" in setup.sources ? setup.config["output.format"] : undefined;
    return refuse(name, findCommand(name), toFailure(error, host.signal), {
      format: refusalFormat(findCommand(name), invocation.flags.output ?? asked, host),
      sessionPath: session?.path,
      reword: host.server?.reword,
    });
  } finally {
    session?.close();
    scratch.remove();
    await log.flush();
  }
}

/** The format for a run that failed before all of its settings were known. */
export function refusalFormat(
  entry: CatalogEntry | undefined,
  asked: unknown,
  { env, server }: Host,
): Outcome["format"] {
  const format = asked ?? (env.SMART_COMMIT_OUTPUT_FORMAT || entry?.defaultFormat);
  return server || String(format).toLowerCase() === "text" ? "text" : "json";
}

/** The outcome of a run that failed before its command began. */
export async function refuse(
  name: string,
  entry: CatalogEntry | undefined,
  failure: Failure,
  { sessionPath, ...presentation }: Pick<Presentation, "format" | "reword"> & { sessionPath?: string | null },
): Promise<Outcome> {
  const loaded = await entry?.load();
  const { exitCode, fields } = await describeFailure(failure);
  const result = { ...blankEnvelope(name), ...loaded?.command.blank(), sessionPath: sessionPath ?? null, ...fields };
  return toOutcome(exitCode, result, { ...presentation, command: undefined, hidden: [] });
}

/** Only our own files move: hooks and other programs keep the user's temp directory. */
function tempEnv({ env, server }: Host): Environment {
  return server?.tempFolder ? { ...env, TMPDIR: server.tempFolder } : env;
}

function defaultBase(host: Host): string {
  const base = privateFolder(tempEnv(host));
  pruneOldEntries(base);
  return base;
}

interface Pass {
  name: string;
  host: Host;
  log: Log;
  command: Command;
  flags: FlagsOf<Definition>;
  warnings: Set<string>;
  /** `--dry-run` was added on a resume. */
  isTrial: boolean;
}

async function run(ctx: Context, { name, host, log, command, flags, warnings, isTrial }: Pass): Promise<Ending> {
  const { session } = ctx;
  const own = command.blank();
  const end = (exitCode: number, fields: Partial<Envelope>): Ending => ({
    exitCode,
    result: { ...blankEnvelope(name), ...own, sessionPath: session.path, warnings: [...warnings], ...fields },
  });
  // Warnings name files and branches, and a name can hold a secret.
  const finalWarnings = async (): Promise<string[]> => {
    await ctx.catchUp().catch(() => {});
    const masked = await Promise.all([...warnings].map(maskSecrets));
    warnings.clear();
    for (const warning of masked) warnings.add(warning);
    return [...warnings];
  };
  const saveState = (): void => {
    const { stateFile } = command;
    if (stateFile && session.path)
      writeAtomically(join(session.path, stateFile.name), JSON.stringify(stateFile.content(own), null, 2));
  };
  try {
    await host.server?.admitRun(ctx, flags);
    const completion = await command
      .run(ctx, flags, (fields) => Object.assign(own, fields))
      .catch((error: unknown) => {
        if (!session.paused) throw error;
      });
    if (session.paused || !completion) return await pause(ctx, host, finalWarnings, end).finally(saveState);
    await finalWarnings();
    const { exitCode = 0, status, summary } = completion;
    const ending = end(exitCode, { status, summary });
    saveState();
    // Work that partly failed can be tried again, and a dry run added on a resume decides nothing.
    return exitCode === 4 || isTrial ? ending : session.record(ENDING, ending);
  } catch (error) {
    await finalWarnings();
    if (!ctx.signal?.aborted) await log.unexpected(error);
    const { exitCode, fields } = await describeFailure(toFailure(error, ctx.signal));
    // A full disk may refuse the state file too, and that must not hide the first failure.
    await Promise.resolve()
      .then(saveState)
      .catch(() => {});
    return end(exitCode, fields);
  }
}

const STALE_ANSWERS = "Your answers were for turns that are closed. Key them by the turn ids below.";

async function pause(
  ctx: Context,
  { server }: Host,
  finalWarnings: () => Promise<string[]>,
  end: (exitCode: number, fields: Partial<Envelope>) => Ending,
): Promise<Ending> {
  const questions = await ctx.turns.issue();
  const warnings = await finalWarnings();
  const folder = ctx.session.folder();
  const style = server?.brief(ctx) ?? shellBrief(ctx.config.output.pageBytes, ctx.spell);
  const { paths, printed, isRepeated } = writeBrief(
    ctx.session,
    questions,
    style,
    warnings.map(server?.reword ?? String),
  );
  const pendingTurns = questions.map(({ issued: { turnId, purpose } }) => ({
    turnId,
    purpose,
    requestPath: requestPath(folder, turnId),
  }));
  const summary = `Waiting for ${plural(questions.length, "answer")}. Read the pages in briefPaths: they end with the command to run.`;
  return {
    ...end(PAUSED, { status: "needs_host_agent", summary, ...pendingTurns[0], pendingTurns, briefPaths: paths }),
    brief: isRepeated && ctx.turns.hasOnlyStaleAnswers ? `${STALE_ANSWERS}\n${printed}` : printed,
    pause: {
      brief: () => unattendedBrief(questions),
      requests: () => pendingTurns.map(({ turnId }) => ctx.session.store.readRequest(folder, turnId)),
      agent: { ...ctx.config.hostAgent, cwd: ctx.repoPaths[0] ?? ctx.cwd, hidden: ctx.secrets.known },
      progress: ctx.progress,
    },
  };
}
