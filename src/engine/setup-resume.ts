import { realpathSync } from "node:fs";
import { type Chosen, mergeLayers } from "../config/resolve.ts";
import { environmentName, TOKEN_KEY } from "../config/settings.ts";
import { configError, ifPossible } from "../domain/failure.ts";
import type { Session } from "../session/session.ts";
import type { Environment } from "../system/environment.ts";
import { type FlagDef, type FlagTable, type GivenFlags, TOKEN_FLAG } from "./flags.ts";
import { flagLayers, type Invocation, type Manifest, pickFlags, type Setup } from "./invocation.ts";

/** The session's own command and settings, with what this resume may add. Call it while holding the session. */
export async function setUpResume(
  session: Session,
  invocation: Invocation,
  table: FlagTable,
  env: Environment,
): Promise<Setup> {
  let manifest = session.store.readManifest<Manifest>(session.folder());
  if (invocation.command !== "resume" && invocation.command !== manifest.command) {
    throw configError(
      `This session belongs to ${manifest.command}, not ${invocation.command}.`,
      "Use the resume command.",
    );
  }
  const foreign = Object.keys(invocation.flags).find((name) => !Object.hasOwn(table, name));
  if (foreign) {
    throw configError(`This session belongs to ${manifest.command}, which takes no --${foreign}.`, "Leave it out.");
  }
  const fixed = pickFlags(table, invocation.flags, ({ onResume, isTransient }) => !onResume && !isTransient);
  if (
    fixed.config &&
    !matchesStored(fixed.config, manifest.flags.config, table.config) &&
    (await hasSameSettings(fixed.config as string, manifest, env))
  ) {
    delete fixed.config;
  }
  const changed = Object.keys(fixed).find((name) => !matchesStored(fixed[name], manifest.flags[name], table[name]));
  if (changed) {
    throw configError(`A resume cannot add or change --${changed}.`, "Leave it out, or start a new session with it.");
  }

  const kept = pickFlags(table, invocation.flags, ({ onResume }) => onResume === "kept");
  if (Object.keys(kept).length > 0) {
    manifest = await withFlags(manifest, table, kept, env);
    session.store.writeManifest(session.folder(), manifest);
  }
  const once = pickFlags(table, invocation.flags, ({ onResume }) => onResume === "once");
  return {
    ...(await withFlags(manifest, table, once, env)),
    token: await findToken(manifest, invocation, env),
  };
}

function matchesStored(
  given: GivenFlags[string],
  stored: GivenFlags[string],
  definition: FlagDef | undefined,
): boolean {
  const spell = (value: unknown): unknown =>
    (definition?.isPath && ifPossible(() => realpathSync(String(value)))) || value;
  const storedValues = [stored].flat().map(spell);
  return [given].flat().every((value) => storedValues.includes(spell(value)));
}

/** Skills write their config to a new temporary file for each call. */
async function hasSameSettings(path: string, { flags, config, sources }: Manifest, env: Environment): Promise<boolean> {
  const { values } = await mergeLayers([(await import("../config/file.ts")).configFileLayer(path)], env);
  const isFromFile = (key: string): boolean => sources[key] === `file ${flags.config}`;
  const isOverridden = (key: string): boolean => /^(?:flag|--set|env|overlay)/.test(sources[key] ?? "");
  const keys = [...Object.keys(values), ...Object.keys(sources).filter(isFromFile)];
  return keys.every(
    (key) =>
      key === TOKEN_KEY ||
      isOverridden(key) ||
      (isFromFile(key) && JSON.stringify(values[key]) === JSON.stringify(config[key])),
  );
}

async function withFlags(manifest: Manifest, table: FlagTable, added: GivenFlags, env: Environment): Promise<Manifest> {
  const { values, sources }: Chosen = await mergeLayers(flagLayers(table, added), env);
  const flags = { ...manifest.flags };
  for (const [name, value] of Object.entries(added)) {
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

async function findToken(
  { tokenSource, flags: first }: Manifest,
  { flags }: Invocation,
  env: Environment,
): Promise<string> {
  const [, kind, place = ""] = /^(env|file) (.*)$/s.exec(tokenSource ?? "") ?? [];
  let token = flags[TOKEN_FLAG] || (kind === "env" && env[place]) || env[environmentName(TOKEN_KEY)];
  if (!token && kind === "file") {
    // A file that is gone is reported as a missing token, and only if the command comes to need one.
    token = await import("../config/file.ts")
      .then(
        ({ configFileLayer }) =>
          configFileLayer((place === first.config && (flags.config as string)) || place).values[TOKEN_KEY] as string,
      )
      .catch(() => "");
  }
  const { values } = await mergeLayers([{ source: "the resume", values: { [TOKEN_KEY]: token ?? "" } }], env);
  return String(values[TOKEN_KEY]).trim();
}
