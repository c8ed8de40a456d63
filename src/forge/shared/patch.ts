import { quotePath } from "../../domain/sync/path-bytes.ts";

interface FilePatch {
  oldPath: string;
  newPath: string;
  change: "added" | "deleted" | "modified";
  oldMode?: string;
  newMode?: string;
  /** Hunks without a file header, git's "Binary files" line, or nothing. */
  body: string;
}

/** Puts git's header back on a patch that a forge gave by file. */
export function gitPatch({ oldPath, newPath, change, oldMode, newMode, body }: FilePatch): string {
  const [a, b] = [quote(`a/${oldPath}`), quote(`b/${newPath}`)];
  const [from, to] = [change === "added" ? "/dev/null" : a, change === "deleted" ? "/dev/null" : b];
  const lines = [`diff --git ${a} ${b}`];
  if (change === "added") lines.push(`new file mode ${newMode ?? "100644"}`);
  else if (change === "deleted") lines.push(`deleted file mode ${oldMode ?? "100644"}`);
  else if (oldMode !== newMode) lines.push(`old mode ${oldMode}`, `new mode ${newMode}`);
  if (oldPath !== newPath) {
    if (!body) lines.push("similarity index 100%");
    lines.push(`rename from ${quote(oldPath)}`, `rename to ${quote(newPath)}`);
  }
  const firstHunk = body.search(/^@@ /m);
  if (firstHunk >= 0) lines.push(`--- ${from}`, `+++ ${to}`, body.slice(firstHunk).replace(/\n$/, ""));
  else if (body) lines.push(`Binary files ${from} and ${to} differ`);
  return `${lines.join("\n")}\n`;
}

/** Git's C-style quoting, so that a file's name cannot add lines to the diff. */
function quote(path: string): string {
  return quotePath(Buffer.from(path).toString("latin1"));
}
