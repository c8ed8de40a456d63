import type { Layer } from "../config/resolve.ts";
import type { FlagDef, FlagTable, GivenFlags } from "./flags.ts";

/** A command line, parsed. */
export interface Invocation {
  command: string;
  flags: GivenFlags;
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

export function pickFlags(table: FlagTable, flags: GivenFlags, isWanted: (flag: FlagDef) => boolean): GivenFlags {
  return Object.fromEntries(Object.entries(flags).filter(([name]) => isWanted(table[name] as FlagDef)));
}

/** The settings that dedicated flags give. */
export function flagLayers(table: FlagTable, flags: GivenFlags): Layer[] {
  return Object.entries(flags).flatMap(([name, value]) => {
    const { setting, sets } = table[name] as FlagDef;
    return setting ? { source: `flag --${name}`, values: { [setting]: value === true ? (sets ?? true) : value } } : [];
  });
}
