import { buildConfig, type Config } from "../config/settings.ts";
import { configError } from "../domain/failure.ts";
import { scanText } from "../domain/secrets/gate.ts";
import { once } from "../domain/text.ts";
import { locateGit } from "../git/locate.ts";
import { openRepository, type Repository } from "../git/repository.ts";
import type { Git } from "../git/run.ts";
import type { Session } from "../session/session.ts";
import type { Turns } from "../session/turns.ts";
import type { Context } from "../steps/context.ts";
import type { Scratch } from "../system/private-folder.ts";
import { shellWords } from "../system/shell-words.ts";
import type { Host } from "./host.ts";
import type { Setup } from "./invocation.ts";
import type { Log } from "./log.ts";

export interface GitAccess {
  git(cwd: string): Promise<Git>;
  repository(path: string): Promise<Repository>;
}

export function openGit({ env, signal, server }: Host, scratch: Scratch, { debug }: Log): GitAccess {
  const program = once(() => locateGit(env));
  const opened = new Map<string, Promise<Repository>>();
  const git = async (cwd: string): Promise<Git> => ({
    cwd,
    env,
    signal,
    scratch,
    debug,
    program: await program(),
    ...(server && { spawn: server.spawn }),
  });
  const open = async (path: string): Promise<Repository> => {
    const repo = await openRepository(await git(path));
    await server?.admitRepository(repo);
    return repo;
  };
  const repository = (path: string): Promise<Repository> => {
    if (!opened.has(path)) opened.set(path, open(path));
    return opened.get(path) as Promise<Repository>;
  };
  return { git, repository };
}

interface Parts {
  host: Host;
  git: GitAccess;
  log: Log;
  setup: Setup;
  config: Config;
  session: Session;
  turns: Turns;
  known: string[];
  warnings: Set<string>;
}

export function createContext({ host, git, log, setup, config, session, turns, known, warnings }: Parts): Context {
  const { flags, cwd, sources, token, tokenSource } = setup;
  const unfinished: Promise<void>[] = [];
  const list = (name: string): string[] => [flags[name] ?? []].flat() as string[];
  const secretsOf = ({ secrets }: Config): Context["secrets"] => ({
    allow: [...secrets.allow, ...list("allow-secret")],
    known,
  });
  for (const warning of setup.warnings ?? []) warnings.add(warning);
  const ctx: Context = {
    cwd,
    env: host.env,
    engine: host.engine,
    signal: host.signal,
    repoPaths: list("repo"),
    isDryRun: "dry-run" in flags,
    config,
    sources,
    teamFiles: setup.teamFiles ?? {},
    within({ root }) {
      const team = setup.teams?.[root];
      if (!team) return ctx;
      if ("hint" in team) throw configError(team.message, team.hint);
      const own = buildConfig({ ...setup.config, ...team.config });
      return {
        ...ctx,
        config: own,
        sources: { ...sources, ...team.sources },
        teamFiles: team.teamFiles ?? {},
        secrets: secretsOf(own),
      };
    },
    session,
    turns,
    secrets: secretsOf(config),
    mask: async (text) => (await scanText(text, "", known)).masked,
    token() {
      if (token || !tokenSource) return token;
      throw configError(
        `The token that this session began with (${tokenSource}) is gone.`,
        "Provide the token again, and resume.",
      );
    },
    git: (path = cwd) => git.git(path),
    repository: (path = list("repo")[0] ?? cwd) => git.repository(path),
    warn: (message) => void warnings.add(message),
    meanwhile(work) {
      // It is awaited later, and until then a failure must not count as unhandled.
      work.catch(() => {});
      unfinished.push(work);
    },
    catchUp: () => Promise.all(unfinished),
    progress: log.progress,
    debug: log.debug,
    launcher: host.launcher,
    spell: (...words) => host.server?.spell(words) ?? shellWords([...host.launcher(), ...words]),
    spellResume: () => ctx.spell("resume", session.folder()),
  };
  return ctx;
}
