import { existsSync, readFileSync } from "node:fs";
import * as z from "zod/mini";
import { ifPossible } from "../domain/failure.ts";
import { type PassRecord, passRecordSchema } from "../domain/report/pass-record.ts";
import { hasReached, PASS_RECORD_VERSION } from "../domain/report/pass-stages.ts";
import { listSome } from "../domain/text.ts";

interface PassHistory {
  records: PassRecord[];
  warnings: string[];
}

interface Line {
  number: number;
  /** Where its bytes are. A rewrite copies them, so it changes neither a damaged line nor a later release's field. */
  start: number;
  end: number;
  record: PassRecord | undefined;
}

const NEWLINE = Buffer.from("\n");
// The compiled schema checks thousands of records several times faster.
const compiledRecord = z.compile(passRecordSchema);

export function readPassHistory(filePath: string, maxEntries: number): PassHistory {
  const lines = currentLines(readBytes(filePath), maxEntries);
  const unreadable = lines.filter(({ record }) => !record).map(({ number }) => number);
  return {
    records: lines.flatMap(({ record }) => record ?? []),
    warnings: unreadable.length > 0 ? [describeUnreadable(filePath, unreadable)] : [],
  };
}

/** The file's content with `addition`, and one line for each run. */
export function rewriteWith(filePath: string, addition: Buffer, maxEntries: number): Buffer {
  const history = Buffer.concat([readBytes(filePath), addition]);
  const lines = currentLines(history, maxEntries);
  return Buffer.concat(lines.flatMap(({ start, end }) => [history.subarray(start, end), NEWLINE]));
}

/** Every line that we cannot read, then the furthest line of each of the newest `maxEntries` runs. */
function currentLines(history: Buffer, maxEntries: number): Line[] {
  const unreadable: Line[] = [];
  const runs = new Map<string, Line>();
  for (let start = 0, end = 0, number = 1; start < history.length; start = end + 1, number++) {
    end = history.indexOf(0x0a, start);
    if (end === -1) end = history.length;
    // Trimming also takes off an editor's byte-order mark and carriage return.
    const text = history.toString("utf8", start, end).trim();
    if (text === "") continue;

    const record = ifPossible(() => compiledRecord.safeParse(JSON.parse(text)).data);
    const earlier = record && runs.get(record.runId)?.record;
    if (!record) unreadable.push({ number, start, end, record });
    else if (!earlier || hasReached(record.eventType, earlier.eventType))
      runs.set(record.runId, { number, start, end, record });
  }
  return [...unreadable, ...[...runs.values()].slice(-maxEntries)];
}

function readBytes(filePath: string): Buffer {
  return existsSync(filePath) ? readFileSync(filePath) : Buffer.alloc(0);
}

function describeUnreadable(filePath: string, lines: number[]): string {
  const where = `${lines.length === 1 ? "line" : "lines"} ${listSome(lines.map(String))}`;
  return `Skipped ${where} of ${filePath}: damaged, or newer than format ${PASS_RECORD_VERSION}. Nothing was erased.`;
}
