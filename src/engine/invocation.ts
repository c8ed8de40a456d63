import type { Layer } from "../config/resolve.ts";
import type { FlagDef, FlagTable, GivenFlags } from "./flags.ts";

/** A command line, parsed. */
export interface Invocation {
  command: string;
  flags: GivenFlags;
}

/** Settings as a session stores them, by dotted key. */
export interface StoredSettings {
  config: Record<string, unknown>;
  sources: Record<string, string>;
  /** The text of each file that `.scha.json` names, by the key that names it. */
  teamFiles?: Record<string, string>;
}

/** What `session.json` holds: all that a resume needs, but never the token. */
export interface Manifest extends Invocation, StoredSettings {
  cwd: string;
  /** With several `--repo`: by root, what each one's `.scha.json` changes, or why it cannot be used. */
  teams?: Record<string, StoredSettings | { message: string; hint: string }>;
  /** Found while reading the settings. Every result of the session repeats them. */
  warnings?: string[];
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
