import type { COMMANDS, CommandName as Listed } from "../../commands/catalog.ts";
import type { FlagsOf } from "../../engine/command.ts";
import type { Envelope } from "../../engine/envelope.ts";
import type { Answerer } from "../drive.ts";

type Spec<Name extends Listed> = (typeof COMMANDS)[Name];
/** A list may be given as its one item. */
type Given<Value> = Value extends string[] ? string | string[] : Value;
type OwnFields<Name extends Listed> = ReturnType<Awaited<ReturnType<Spec<Name>["load"]>>["command"]["blank"]>;
type CommandFlags<Name extends Listed> = Omit<FlagsOf<Spec<Name>>, "output">;
/** `{ push: false }` stands for `--no-push`. */
type Negated<Flag> = Flag extends `no-${infer Name}` ? Name : never;
type OwnFlags<Name extends Listed> = { [Flag in keyof CommandFlags<Name>]?: Given<CommandFlags<Name>[Flag]> } & {
  [Flag in Negated<keyof CommandFlags<Name>>]?: boolean;
};
/** These take the flags of other commands, which the catalog gathers at run time. */
type Borrower = "resume" | "config resolve";

/** Every command's flags and result. */
export type Catalog = {
  [Name in Exclude<Listed, "mcp">]: {
    flags: Name extends Borrower ? Record<string, boolean | string | string[] | undefined> : OwnFlags<Name>;
    result: Envelope & OwnFields<Name>;
  };
};

export type CommandName = keyof Catalog;

/** A command's flags and positional arguments, by the names that `--help` shows, without dashes in front. */
export type Flags<Name extends CommandName> = Catalog[Name]["flags"];

/** The fields of every result, and the command's own. */
export type Result<Name extends CommandName> = Catalog[Name]["result"];

export interface RunOptions {
  /** Answers each pause. Without it, or an agent command in the settings, the run ends at the first pause. */
  answer?: Answerer;
  /** The process's own by default. */
  cwd?: string;
  /** The process's own by default. */
  env?: Record<string, string | undefined>;
  onProgress?(message: string): void;
  /** Ends the run and its child processes. The session stays resumable. */
  signal?: AbortSignal;
}

export interface Run<Name extends CommandName> {
  /** As the executable's: 0 done, 2 blocked, 3 wrong input or config, 4 failed, 10 waiting for answers. */
  exitCode: number;
  result: Result<Name>;
  /** What `--output text` prints. */
  text: string;
}
