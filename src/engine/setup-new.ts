import { resolveSettings } from "../config/resolve.ts";
import { SETTING_BY_KEY, TOKEN_KEY } from "../config/settings.ts";
import type { Environment } from "../system/environment.ts";
import type { FlagTable } from "./flags.ts";
import type { Invocation, Manifest, Setup } from "./invocation.ts";
import { flagLayers, pickFlags } from "./invocation.ts";

export async function setUpNew(
  invocation: Invocation,
  table: FlagTable,
  cwd: string,
  env: Environment,
  repositoryRoot: () => Promise<string>,
): Promise<Setup> {
  const { flags } = invocation;
  const { values, sources } = await resolveSettings({
    flags: flagLayers(table, flags),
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

export function toManifest({ token: _token, ...manifest }: Setup, table: FlagTable): Manifest {
  return { ...manifest, flags: pickFlags(table, manifest.flags, ({ isTransient }) => !isTransient) };
}
