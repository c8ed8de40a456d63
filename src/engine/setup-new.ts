import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Chosen, type ConfigInputs, resolveSettings } from "../config/resolve.ts";
import { SETTING_BY_KEY, TEAM_FILE, TOKEN_KEY } from "../config/settings.ts";
import { Failure } from "../domain/failure.ts";
import { mayHoldRootFile } from "../git/default-branches.ts";
import type { Repository } from "../git/repository.ts";
import type { GitAccess } from "./create-context.ts";
import type { FlagTable } from "./flags.ts";
import type { Host } from "./host.ts";
import {
  flagLayers,
  type Invocation,
  type Manifest,
  pickFlags,
  type Setup,
  type StoredSettings,
} from "./invocation.ts";

/** These use no key of `.scha.json`, or span many projects. A broken file must not stop them. */
const WITHOUT_TEAM = /^(?:undo|brief|schema|host-agent|skill|hook|mcp|report|my-commit|my-pull-request)\b/;

/** Resolves the settings of a new run. The session stores them, so a resume reads no file and asks git nothing. */
export async function setUpNew(
  invocation: Invocation,
  table: FlagTable,
  { cwd, env }: Pick<Host, "cwd" | "env">,
  git: GitAccess,
): Promise<Setup> {
  const { command, flags } = invocation;
  const folders = [flags.repo ?? cwd].flat() as [string, ...string[]];
  const inputs: ConfigInputs = {
    flags: flagLayers(table, flags),
    assignments: (flags.set as string[] | undefined) ?? [],
    configPath: flags.config as string | undefined,
    env,
    // Overlay paths start at the repository root, or here when there is no repository.
    repositoryRoot: async () => (await git.repository(folders[0]).catch(() => undefined))?.root ?? folders[0],
  };
  const own = await resolveSettings(inputs);
  const token = String(own.values[TOKEN_KEY] ?? "").trim();
  const config = Object.fromEntries(
    [...SETTING_BY_KEY].map(([key, { default: usual }]) => [key, own.values[key] ?? usual]),
  );
  const setup: Setup = {
    ...invocation,
    cwd,
    config: { ...config, [TOKEN_KEY]: "" },
    sources: own.sources,
    token,
    tokenSource: token ? (own.sources[TOKEN_KEY] ?? null) : null,
  };
  if (WITHOUT_TEAM.test(command)) return setup;

  const repos = (await Promise.all(folders.map((folder) => openIfTeamFile(git, folder)))).filter((repo) => !!repo);
  if (repos[0] && folders.length === 1) {
    const { warnings, ...team } = await teamChanges(repos[0], inputs, own);
    const sources = { ...setup.sources, ...team.sources };
    return { ...setup, ...team, config: { ...setup.config, ...team.config }, sources, warnings };
  }
  for (const repo of repos) {
    const { warnings = [], ...team } = await teamChanges(repo, inputs, own).catch(asRefusal);
    setup.teams = { ...setup.teams, [repo.root]: team };
    setup.warnings = [...(setup.warnings ?? []), ...warnings];
  }
  return setup;
}

/** The folder's repository, if it may have a `.scha.json`. Most have none, and git tells so while the repository opens. */
async function openIfTeamFile(git: GitAccess, folder: string): Promise<Repository | undefined> {
  const probe = git.git(folder).then((here) => mayHoldRootFile(here, TEAM_FILE));
  // A command that needs the repository reports why it cannot be opened.
  const [repo, isCommitted] = await Promise.all([
    git.repository(folder).catch(() => undefined),
    probe.catch(() => true),
  ]);
  return repo && (isCommitted || existsSync(join(repo.root, TEAM_FILE))) ? repo : undefined;
}

/** The keys that the repository's `.scha.json` decides, since no higher source sets them. */
async function teamChanges(
  repo: Repository,
  inputs: ConfigInputs,
  own: Chosen,
): Promise<StoredSettings & { warnings: string[] }> {
  const { readTeamSettings } = await import("./team-settings.ts");
  const { layer, files = {}, warnings } = await readTeamSettings(repo, own.values["team.skipIfBroken"] === true);
  const { values, sources } = await resolveSettings({ ...inputs, team: layer });
  const decided = <T>(record: Record<string, T>): Record<string, T> =>
    Object.fromEntries(Object.entries(record).filter(([key]) => sources[key] === layer?.source));
  return { config: decided(values), sources: decided(sources), teamFiles: decided(files), warnings };
}

/** One repository's broken file fails that repository, and the others go on. */
function asRefusal(error: unknown): { message: string; hint: string; warnings?: undefined } {
  if (!(error instanceof Failure) || error.code !== "CONFIG_ERROR") throw error;
  return { message: error.message, hint: error.hint };
}

export function toManifest({ token: _token, ...manifest }: Setup, table: FlagTable): Manifest {
  return { ...manifest, flags: pickFlags(table, manifest.flags, ({ isTransient }) => !isTransient) };
}
