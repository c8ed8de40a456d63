import type { Entry } from "../domain/diff/entries.ts";
import { appendToLog, readLogs, type StoreOwner } from "./log.ts";

/** A review of one file's change. It holds object ids, never source text. A score that blocks is kept too. */
export interface Receipt extends Entry {
  score: number;
  /** In milliseconds since 1970. */
  at: number;
}

/** A line of git's raw diff, then the score and the time. The full stop shows that the line is whole. */
const LINE = /^:(\d{6}) (\d{6}) (\w+) (\w+) \w+\t([^\t]+)\t([\d.]+) (\d+)\.$/;
/** Up to here, a native search for each path is quicker than one pass over every line. */
const FEW_PATHS = 16;

export function formatReceipts(raw: string, score: number): string {
  return raw.replaceAll("\n", `\t${score} ${Date.now()}.\n`);
}

export function storeReceipts(owner: StoreOwner, lines: string): boolean {
  return appendToLog(owner, "receipts", lines);
}

/** The receipts of each of the paths, oldest first. `more` are lines that are not in the store. */
export function loadReceipts(owner: StoreOwner, gitPaths: Set<string>, more: string): Map<string, Receipt[]> {
  const byPath = new Map<string, Receipt[]>();
  for (const log of [...readLogs(owner, "receipts"), Buffer.from(more)]) {
    for (const line of gitPaths.size > FEW_PATHS ? scanLines(log, gitPaths) : searchLines(log, gitPaths)) {
      const fields = LINE.exec(line);
      if (!fields || !(Number(fields[6]) <= 10)) continue;
      const gitPath = fields[5] as string;
      const [before, after] = [`${fields[1]} ${fields[3]}`, `${fields[2]} ${fields[4]}`];
      const receipt = { gitPath, before, after, score: Number(fields[6]), at: Number(fields[7]) };
      if (!byPath.get(gitPath)?.push(receipt)) byPath.set(gitPath, [receipt]);
    }
  }
  for (const receipts of byPath.values()) if (receipts.length > 1) receipts.sort((a, b) => a.at - b.at);
  return byPath;
}

function searchLines(log: Buffer, gitPaths: Set<string>): string[] {
  const lines: string[] = [];
  for (const gitPath of gitPaths) {
    for (let at = log.indexOf(`\t${gitPath}\t`); at >= 0; at = log.indexOf(`\t${gitPath}\t`, at + 1)) {
      lines.push(log.toString("latin1", log.lastIndexOf(10, at) + 1, log.indexOf(10, at)));
    }
  }
  return lines;
}

function scanLines(log: Buffer, gitPaths: Set<string>): string[] {
  // git quotes every path that is not ASCII.
  const text = log.toString("latin1");
  const lines: string[] = [];
  for (let tab = text.indexOf("\t"); tab >= 0;) {
    const end = text.indexOf("\n", tab);
    if (end < 0) break;
    if (gitPaths.has(text.slice(tab + 1, text.indexOf("\t", tab + 1))))
      lines.push(text.slice(text.lastIndexOf("\n", tab) + 1, end));
    tab = text.indexOf("\t", end);
  }
  return lines;
}
