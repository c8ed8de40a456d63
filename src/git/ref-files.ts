import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ifPossible } from "../domain/failure.ts";
import { readTail } from "../system/files.ts";

// A git process costs 2% of a whole commit. Where refs are plain files, these two answers are read from them instead.
// Each is undefined for any other layout, such as packed refs or a reftable, and git is then asked.

const REFLOG_TAIL_BYTES = 4096;

interface GitFolders {
  gitDir: string;
  commonDir: string;
}

export function positionFromFiles({ gitDir, commonDir }: GitFolders): { branch: string; head: string } | undefined {
  return ifPossible(() => {
    const branch = /^ref: refs\/heads\/(.+)\n$/.exec(readFileSync(join(gitDir, "HEAD"), "utf8"))?.[1];
    const head = branch && /^([0-9a-f]+)\n$/.exec(readFileSync(join(commonDir, "refs/heads", branch), "utf8"))?.[1];
    return branch && head ? { branch, head } : undefined;
  });
}

/** The commit that HEAD's latest move made, if that move has this tag and began at `parent`. */
export function commitFromReflogFile({ gitDir }: GitFolders, tag: string, parent: string): string | undefined {
  const line = ifPossible(() => readTail(join(gitDir, "logs/HEAD"), REFLOG_TAIL_BYTES).toString().split("\n").at(-2));
  return line?.startsWith(`${parent} `) && line.includes(`\t${tag}: `) ? line.split(" ")[1] : undefined;
}
