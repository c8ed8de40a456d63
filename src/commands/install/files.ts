import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { homedir } from "node:os";
import { dirname } from "node:path";
import { messageOf, runtimeError } from "../../domain/failure.ts";
import { joinLines } from "../../domain/text.ts";
import type { Envelope } from "../../engine/envelope.ts";
import type { Context, Report } from "../../steps/context.ts";
import { readUserText } from "../../system/files.ts";
import type { InstallFields } from "./schema.ts";

/** Claude Code keeps years of state beside the user's servers. */
const LARGEST_FILE_BYTES = 64 * 1024 * 1024;

/** What a file should hold. Undefined means no file. */
export interface Edit {
  path: string;
  content: string | undefined;
  isProgram?: boolean;
}

type Action = InstallFields["files"][number]["action"];

/** The home folder with `--user`, else the repository's root. */
export async function installRoot(ctx: Context, isForUser: boolean): Promise<string> {
  if (isForUser) return ctx.env.HOME || homedir();
  return (await ctx.repository()).root;
}

export function readIfPresent(path: string): string | undefined {
  return existsSync(path) ? readUserText(path, "the file", LARGEST_FILE_BYTES) : undefined;
}

/** Takes every edit at once, so that a file that is refused stops the run before anything is written. */
export function applyEdits(edits: Edit[], report: Report<InstallFields>): InstallFields["files"] {
  const files: InstallFields["files"] = [];
  report({ files });
  for (const edit of edits) {
    try {
      files.push({ path: edit.path, action: apply(edit) });
    } catch (error) {
      throw runtimeError(`Cannot write ${edit.path}: ${messageOf(error)}`, "Make it writable, then run this again.");
    }
  }
  return files;
}

function apply({ path, content, isProgram }: Edit): Action {
  const before = readIfPresent(path);
  if (content === before) return "unchanged";
  if (before === undefined) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content as string, { mode: isProgram ? 0o755 : 0o666 });
    return "created";
  }
  // A link is followed, and the file keeps its mode and its line ends: it may live among the user's dotfiles.
  const target = realpathSync(path);
  if (content === undefined) {
    if (lstatSync(path).isSymbolicLink()) writeFileSync(target, isProgram ? "#!/bin/sh\n" : "{}\n");
    else rmSync(path);
    return "removed";
  }
  const draft = `${target}.${process.pid}.tmp`;
  writeFileSync(draft, readFileSync(target, "utf8").includes("\r\n") ? content.replaceAll("\n", "\r\n") : content, {
    mode: 0o600,
  });
  chmodSync(draft, statSync(target).mode & 0o777);
  renameSync(draft, target);
  return "updated";
}

export function describeFiles({ files, summary, error }: InstallFields & Envelope): string {
  return joinLines(...files.map(({ path, action }) => `${action.padEnd(9)} ${path}`), !error && summary);
}

/** A file in a repository may be shared with people whose copy of this program is elsewhere. */
export function warnIfPathIsLocal(ctx: Context, isForUser: boolean): void {
  if (isForUser || !/[\\/]/.test(ctx.spell())) return;
  ctx.warn("This copy is not on PATH, so it is named by a path of this machine. Do not commit what was written.");
}

/** These flags as words, for the command line that is being installed. */
export function keptFlags<Flags>(flags: Flags, ...names: (keyof Flags & string)[]): string[] {
  return names.flatMap((name) => [flags[name] ?? []].flat().map((value) => `--${name}=${value}`));
}
