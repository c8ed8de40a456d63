import { resolve } from "node:path";
import { findCommand } from "../../commands/catalog/index.ts";
import { once } from "../../domain/text.ts";
import { flagsOf } from "../../engine/command.ts";
import type { Host } from "../../engine/host.ts";
import { drive } from "../drive.ts";
import { engineName, launcher } from "../runtime.ts";
import type { CommandName, Flags, Result, Run, RunOptions } from "./types.ts";

/** Runs a command in this process. It prints nothing and never rejects: a failure is in `result.error`. */
export async function run<Name extends CommandName>(
  command: Name,
  flags?: Flags<Name>,
  options: RunOptions = {},
): Promise<Run<Name>> {
  const argv = toArguments(command, { ...flags, output: "text" });
  const { exitCode, result, output } = await drive(argv, createHost(options), options.answer);
  return { exitCode, result: result as Result<Name>, text: output() };
}

export function createHost({ cwd = ".", env = { ...process.env }, onProgress, signal }: RunOptions): Host {
  return {
    cwd: resolve(cwd),
    env,
    engine: engineName(),
    launcher: once(() => launcher(env)),
    progress: (message) => onProgress?.(message),
    signal,
  };
}

/** Going through the command line's parser gives the same checks. No value can be taken for a flag. */
function toArguments(command: string, flags: Record<string, unknown>): string[] {
  const definitions = flagsOf(findCommand(command));
  const given = Object.entries(flags).filter(([, value]) => value !== undefined && value !== null);
  const words = given.flatMap(([name, value]) => {
    // Whoever writes `{ push: false }` means it, and leaving the flag out would push.
    if (value === false && `no-${name}` in definitions) return `--no-${name}`;
    if (value === false && definitions[name]?.type === "boolean" && !definitions[name].takesValue) return [];
    return value === true ? `--${name}` : [value].flat().map((item) => `--${name}=${item}`);
  });
  return [...command.split(" "), ...words];
}
