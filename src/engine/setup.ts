import { realpathSync } from "node:fs";
import { TOKEN_FLAG } from "../commands/catalog/flags.ts";
import { flagsOf } from "../commands/catalog/index.ts";
import { type Chosen, type Layer, mergeLayers, resolveSettings } from "../config/resolve.ts";
import { environmentName, SETTING_BY_KEY, TOKEN_KEY } from "../config/settings.ts";
import { configError } from "../domain/failure.ts";
import { readManifest, writeManifest } from "../session/folder.ts";
import type { Environment } from "../system/environment.ts";
import type { FlagDef, FlagValues } from "./command.ts";

export interface Invocation {
  command: string;
  flags: FlagValues;
}

/** What `session.json` holds: all that a resume needs, but never the token. */
export interface Manifest extends Invocation {
  cwd: string;
  config: Record<string, unknown>;
  sources: Record<string, string>;
  /** Where the token came from, if there was one. */
  tokenSource: string | null;
}

/** A command with its settings, ready to run. */
export interface Setup extends Manifest {
  token: string;
}

export async function setUpNew(
  invocation: Invocation,
  cwd: string,
  env: Environment,
  repositoryRoot: () => Promise<string>,
): Promise<Setup> {
  const { flags } = invocation;
  const { values, sources } = await resolveSettings({
    flags: flagLayers(invocation),
    assignments: (flags.set as string[] | undefined) ?? [],
    configPath: flags.config as string | undefined,
    env,
    repositoryRoot,
  });
  const token = String(values[TOKEN_KEY] ?? "").trim();
  const config = Object.fromEntries([...SETTING_BY_KEY].map(([key, setting]) => [key, values[key] ?? setting.default]));
  return {
    ...invocation,
    cwd,
    config: { ...config, [TOKEN_KEY]: "" },
    sources,
    token,
    tokenSource: token ? (sources[TOKEN_KEY] ?? null) : null,
  };
}

export function toManifest({ token: _token, ...manifest }: Setup): Manifest {
  return { ...manifest, flags: pick(manifest, ({ isTransient }) => !isTransient) };
}

/** The session's own command and settings, with what this resume may add. Call it while holding the session. */
export async function setUpResume(folder: string, invocation: Invocation, env: Environment): Promise<Setup> {
  let manifest = readManifest<Manifest>(folder);
  if (invocation.command !== "resume" && invocation.command !== manifest.command) {
    throw configError(
      `This session belongs to ${manifest.command}, not ${invocation.command}.`,
      "Use the resume command.",
    );
  }
  const fixed = pick(invocation, ({ onResume, isTransient }) => !onResume && !isTransient);
  const changed = Object.keys(fixed).find(
    (name) => !isRepeated(fixed[name], manifest.flags[name], flagsOf(invocation.command)[name]),
  );
  if (changed) {
    throw configError(`A resume cannot add or change --${changed}.`, "Leave it out, or start a new session with it.");
  }

  const kept = pick(invocation, ({ onResume }) => onResume === "kept");
  if (Object.keys(kept).length > 0) {
    manifest = await withFlags(manifest, { ...invocation, flags: kept }, env);
    writeManifest(folder, manifest);
  }
  const once = pick(invocation, ({ onResume }) => onResume === "once");
  return {
    ...(await withFlags(manifest, { ...invocation, flags: once }, env)),
    token: await findToken(manifest, invocation, env),
  };
}

function pick({ command, flags }: Invocation, isWanted: (definition: FlagDef) => boolean): FlagValues {
  const definitions = flagsOf(command);
  return Object.fromEntries(Object.entries(flags).filter(([name]) => isWanted(definitions[name] as FlagDef)));
}

function flagLayers({ command, flags }: Invocation): Layer[] {
  const definitions = flagsOf(command);
  return Object.entries(flags).flatMap(([name, value]) => {
    const { setting, sets } = definitions[name] as FlagDef;
    return setting ? { source: `flag --${name}`, values: { [setting]: sets ?? value } } : [];
  });
}

function isRepeated(given: FlagValues[string], stored: FlagValues[string], definition: FlagDef | undefined): boolean {
  const spell = (value: unknown): unknown => {
    try {
      return definition?.isPath ? realpathSync(String(value)) : value;
    } catch {
      return value;
    }
  };
  const storedValues = [stored].flat().map(spell);
  return [given].flat().every((value) => storedValues.includes(spell(value)));
}

async function withFlags(manifest: Manifest, added: Invocation, env: Environment): Promise<Manifest> {
  const { values, sources }: Chosen = await mergeLayers(flagLayers(added), env);
  const flags = { ...manifest.flags };
  for (const [name, value] of Object.entries(added.flags)) {
    flags[name] = Array.isArray(value)
      ? [...new Set([...((flags[name] as string[] | undefined) ?? []), ...value])]
      : value;
  }
  return {
    ...manifest,
    flags,
    config: { ...manifest.config, ...values },
    sources: { ...manifest.sources, ...sources },
  };
}

async function findToken({ tokenSource }: Manifest, { flags }: Invocation, env: Environment): Promise<string> {
  const [, kind, place = ""] = /^(env|file) (.*)$/s.exec(tokenSource ?? "") ?? [];
  let token = flags[TOKEN_FLAG] || (kind === "env" && env[place]) || env[environmentName(TOKEN_KEY)];
  if (!token && kind === "file") {
    // A file that is gone is reported as a missing token, and only if the command comes to need one.
    token = await import("../config/file.ts")
      .then(({ configFileLayer }) => configFileLayer(place).values[TOKEN_KEY] as string)
      .catch(() => "");
  }
  const { values } = await mergeLayers([{ source: "the resume", values: { [TOKEN_KEY]: token ?? "" } }], env);
  return String(values[TOKEN_KEY]).trim();
}
