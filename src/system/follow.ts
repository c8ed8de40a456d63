import { closeSync, openSync } from "node:fs";
import { readToEnd } from "./files.ts";

const LOOK_EVERY_MS = 8;

/** Yields the whole lines that `write` has added to a new file, from time to time until it ends. */
export async function* followLines(path: string, write: () => Promise<unknown>): AsyncGenerator<string> {
  const file = openSync(path, "w+");
  try {
    const written = write().then(() => true);
    let unfinished: Buffer = Buffer.alloc(0);
    for (let isDone = false; !isDone;) {
      isDone = await Promise.race([
        written,
        new Promise<boolean>((resolve) => setTimeout(resolve, LOOK_EVERY_MS, false)),
      ]);
      const bytes = Buffer.concat([unfinished, readToEnd(file, Number.POSITIVE_INFINITY)]);
      const end = bytes.lastIndexOf("\n") + 1;
      unfinished = bytes.subarray(end);
      yield bytes.toString("utf8", 0, end);
    }
  } finally {
    closeSync(file);
  }
}
