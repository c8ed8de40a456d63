import type { Outcome } from "../../engine/outcome.ts";
import { drive, refuseArguments } from "../drive.ts";
import { toArguments } from "../named-flags.ts";
import { createHost } from "../runtime.ts";
import type { CommandName, Flags, Result, Run, RunOptions } from "./types.ts";

/** Runs a command in this process. It prints nothing and never rejects: a failure is in `result.error`. */
export async function run<Name extends CommandName>(
  command: Name,
  flags?: Flags<Name>,
  options: RunOptions = {},
): Promise<Run<Name>> {
  const driven = async (): Promise<Outcome> =>
    drive(toArguments(command, { ...flags, output: "text" }), createHost(options), options.answer);
  const { exitCode, result, output } = await driven().catch((error) => refuseArguments(command, error, "text"));
  return { exitCode, result: result as Result<Name>, text: output() };
}
