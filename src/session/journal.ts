import { appendFileSync, readFileSync, truncateSync } from "node:fs";

/** Starts the key of the line that is written before each effect. */
export const INTENT = "intent:";

/** Values by key, kept as one JSON line each. A later line replaces an earlier one with the same key. */
export class Journal {
  private readonly values = new Map<string, unknown>();
  private unwritten = "";
  private path: string | undefined;
  private onLine: ((line: string) => void) | undefined;

  static load(path: string): Journal {
    const bytes = readFileSync(path);
    // A crash or a full disk can cut the last line short. It was never acted on, so it is dropped.
    const whole = bytes.lastIndexOf("\n") + 1;
    if (whole < bytes.length) truncateSync(path, whole);
    return Journal.parse(bytes.toString("utf8", 0, whole), path);
  }

  /** Goes on from `lines`, which the file at `path` holds too. */
  static parse(lines: string, path: string): Journal {
    const journal = new Journal();
    for (const line of lines.split("\n")) {
      if (line) journal.values.set(...(JSON.parse(line) as [string, unknown]));
    }
    journal.path = path;
    return journal;
  }

  has(key: string): boolean {
    return this.values.has(key);
  }

  get<T>(key: string): T | undefined {
    return this.values.get(key) as T | undefined;
  }

  set<T>(key: string, value: T): T {
    const line = `${JSON.stringify([key, value])}\n`;
    this.unwritten += line;
    this.onLine?.(line);
    if (this.path) this.keepAt(this.path);
    this.values.set(key, value);
    return value;
  }

  /** Until this is called the journal lives in memory only. */
  keepAt(path: string): void {
    const lines = this.unwritten;
    this.unwritten = "";
    // After a failed write nothing more is appended, or it would join the torn line.
    this.path = undefined;
    appendFileSync(path, lines, { mode: 0o600 });
    this.path = path;
  }

  /** Tells of each line that is not yet on disk, and of every later one. */
  copyTo(listener: (lines: string) => void): void {
    listener(this.unwritten);
    this.onLine = listener;
  }

  get isDurable(): boolean {
    return this.path !== undefined;
  }
}
