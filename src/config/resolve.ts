import { configError } from "../domain/failure.ts";
import type { Environment } from "../system/environment.ts";
import { environmentName, SETTING_BY_KEY, type Setting, TOKEN_KEY } from "./settings.ts";
import { findUserFile } from "./user-file.ts";

export interface Layer {
  source: string;
  values: Record<string, unknown>;
}

/** The settings that someone set, by dotted key, and where each came from. */
export interface Chosen {
  values: Record<string, unknown>;
  sources: Record<string, string>;
}

export interface ConfigInputs {
  /** One layer for each dedicated flag. */
  flags: Layer[];
  assignments: string[];
  env: Environment;
  configPath: string | undefined;
  repositoryRoot(): Promise<string>;
  /** What the repository's `.scha.json` sets. */
  team?: Layer;
}

const OVERLAY_BLOCKS = ["pullRequestCreation", "pullRequestReview"];
const ENV_REFERENCE = /^env:([A-Za-z_]\w*)$/;
/** Free text, which may well start with "env:". */
const LITERAL_KEY = "commitMessage.input";
const LABELS_KEY = "pullRequestCreation.labels";

export async function resolveSettings(inputs: ConfigInputs): Promise<Chosen> {
  const { env, configPath, team } = inputs;
  const read = async (path: string | undefined): Promise<Layer[]> =>
    path ? [(await import("./file.ts")).configFileLayer(path)] : [];
  const files = [...(await read(findUserFile(env))), ...(team ? [team] : []), ...(await read(configPath))];
  const above = [...environmentLayers(env), await assignmentLayer(inputs.assignments), ...inputs.flags];
  const first = await mergeLayers([...files, ...above], env);

  const overlays: Layer[] = [];
  for (const block of OVERLAY_BLOCKS) {
    const paths = first.values[`${block}.configFilePath`] as string | undefined;
    if (paths) overlays.push((await import("./file.ts")).overlayLayer(block, paths, await inputs.repositoryRoot()));
  }
  return overlays.length > 0 ? mergeLayers([...files, ...overlays, ...above], env) : first;
}

/** Later layers win. References to the environment are resolved after the merge and before validation. */
export async function mergeLayers(layers: Layer[], env: Environment): Promise<Chosen> {
  const chosen: Chosen = { values: {}, sources: {} };
  for (const { source, values } of layers) {
    for (const [key, value] of Object.entries(values)) {
      chosen.values[key] = value;
      chosen.sources[key] = source;
    }
  }
  for (const [key, source] of Object.entries(chosen.sources)) {
    const setting = SETTING_BY_KEY.get(key) as Setting;
    const given = chosen.values[key];
    const variable = key === LITERAL_KEY ? undefined : variableIn(given);
    if (variable && key === TOKEN_KEY) chosen.sources[key] = `env ${variable}`;
    const value = variable ? readVariable(variable, key, env) : given;
    chosen.values[key] = isReady(setting, value)
      ? value
      : (await import("./schema.ts")).checkSetting(key, setting, value, source, (item) => resolveItem(item, key, env));
  }
  return chosen;
}

/** The variable that an `env:NAME` value refers to. */
export function variableIn(value: unknown): string | undefined {
  return typeof value === "string" ? ENV_REFERENCE.exec(value)?.[1] : undefined;
}

function resolveItem(item: unknown, key: string, env: Environment): unknown {
  const name = variableIn(item);
  // Labels such as env:prod are common, and variables are upper case by custom.
  const isLabel = key === LABELS_KEY && name !== name?.toUpperCase() && !env[name as string];
  return name && !isLabel ? readVariable(name, key, env) : item;
}

function readVariable(name: string, key: string, env: Environment): string {
  if (env[name] || key === TOKEN_KEY) return env[name] ?? "";
  throw configError(
    `${key} references missing or empty environment variable ${name}.`,
    `Export ${name}, or remove the env: reference.`,
  );
}

// What the common flags give needs no conversion, which spares those runs loading the validator.
function isReady({ kind, choices }: Setting, value: unknown): boolean {
  if (kind === "choice") return choices?.includes(value as string) === true;
  return typeof value === (kind === "text" ? "string" : kind === "boolean" ? "boolean" : "");
}

function environmentLayers(env: Environment): Layer[] {
  return [...SETTING_BY_KEY.keys()].flatMap((key) => {
    const name = environmentName(key);
    return env[name] ? { source: `env ${name}`, values: { [key]: env[name] } } : [];
  });
}

async function assignmentLayer(assignments: string[]): Promise<Layer> {
  const values: Record<string, unknown> = {};
  for (const assignment of assignments) {
    const at = assignment.indexOf("=");
    if (at < 1) throw configError("--set takes path=value.", "For example: --set review.threshold=7");
    const key = assignment.slice(0, at).trim();
    if (key === TOKEN_KEY || key.endsWith(".configFilePath")) {
      throw configError(`--set cannot set ${key}.`, `Use the config file or ${environmentName(key)}.`);
    }
    if (!SETTING_BY_KEY.has(key)) throw (await import("./unknown-key.ts")).unknownSetting(key, "--set");
    values[key] = assignment.slice(at + 1);
  }
  return { source: "--set", values };
}
