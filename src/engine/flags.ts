import type { ArgDef } from "citty";

/** A citty argument, with what the strict parser and the session need to know about it. */
export type FlagDef = ArgDef & {
  /** May be given several times, and its value is a list. A positional one takes the words after `--`. */
  repeats?: true;
  /** A switch for a setting that may also be given `true` or `false`. */
  takesValue?: true;
  /** Made absolute when parsed. */
  isPath?: true;
  /** Flags that cannot be given beside this one. */
  excludes?: string[];
  /** The setting that this flag is for. A boolean flag gives it the value `sets`. */
  setting?: string;
  sets?: boolean;
  /** A resume may add this flag, for the rest of the session or for that run. Others can only be repeated as they were. */
  onResume?: "kept" | "once";
  /** Never written to a session. */
  isTransient?: true;
};

export type FlagTable = Record<string, FlagDef>;

/** Flags as they were given, and as a session stores them. */
export type GivenFlags = Record<string, string | true | string[] | undefined>;

/** What a command's flow gets for a flag. */
export type FlagValue<Flag> = Flag extends { type: "boolean" }
  ? boolean
  : Flag extends { repeats: true }
    ? string[]
    :
        | (Flag extends { options: (infer Option)[] } ? Option : string)
        | (Flag extends { required: true } ? never : undefined);

export const defineFlags = <const Table extends FlagTable>(flags: Table): Table => flags;

/** Fills in the switches and lists that were not given, so that each value is its `FlagValue`. */
export function withDefaults(table: FlagTable, given: GivenFlags): Record<string, unknown> {
  const values = Object.entries(table).map(([name, { type, repeats }]) => [
    name,
    given[name] ?? (type === "boolean" ? false : repeats && []),
  ]);
  return Object.fromEntries(values);
}

export const TOKEN_FLAG = "pull-request-auth-token";

/** Every command takes these, because skills pass them to all alike. */
export const COMMON_FLAGS = defineFlags({
  repo: {
    type: "string",
    valueHint: "path",
    isPath: true,
    description: "A folder inside the repository; the current one by default",
  },
  config: {
    type: "string",
    valueHint: "file",
    isPath: true,
    description: "A config file, above .scha.json and your own",
  },
  set: { type: "string", valueHint: "path=value", repeats: true, description: "Set a config key" },
  output: {
    type: "enum",
    options: ["json", "text"],
    setting: "output.format",
    onResume: "once",
    description: "The output format",
  },
  session: { type: "string", valueHint: "path", isPath: true, isTransient: true, description: "Resume this session" },
  "session-base": {
    type: "string",
    valueHint: "folder",
    isPath: true,
    isTransient: true,
    description: "Where to create the session",
  },
  answer: {
    type: "string",
    valueHint: "file|-",
    isTransient: true,
    description: "One JSON object of answers, keyed by turn id",
  },
  "agent-command": {
    type: "string",
    valueHint: "command",
    setting: "hostAgent.command",
    onResume: "once",
    isTransient: true,
    description: "Answer pauses with this shell command",
  },
  "allow-secret": {
    type: "string",
    valueHint: "fingerprint",
    repeats: true,
    onResume: "kept",
    description: "Let a known fixture through",
  },
  [TOKEN_FLAG]: {
    type: "string",
    valueHint: "token",
    setting: "pullRequest.authToken",
    isTransient: true,
    description: "The forge token; the environment is safer",
  },
});
