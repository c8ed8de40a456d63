import {
  accessSync,
  closeSync,
  constants,
  fstatSync,
  lstatSync,
  openSync,
  readFileSync,
  readSync,
  renameSync,
  type Stats,
  writeFileSync,
} from "node:fs";
import { configError, hasCode, ifPossible, messageOf } from "../domain/failure.ts";
import { megabytes } from "../domain/limits.ts";

const READ_CHUNK_BYTES = 64 * 1024;

/** Replaces a file in one step, so that a reader or a crash never meets half of it. */
export function writeAtomically(path: string, content: string | Buffer): void {
  const draft = `${path}.${process.pid}.tmp`;
  writeFileSync(draft, content, { mode: 0o600 });
  renameSync(draft, path);
}

/** Deno 1's `lstatSync` ignores `throwIfNoEntry`. */
export function lstatIfPresent(path: string | Buffer): Stats | undefined {
  try {
    return lstatSync(path);
  } catch (error) {
    if (hasCode(error, "ENOENT")) return undefined;
    throw error;
  }
}

export function withOpenFile<T>(path: string, flags: "r" | "a", use: (file: number) => T): T {
  const file = openSync(path, flags);
  try {
    return use(file);
  } finally {
    closeSync(file);
  }
}

/** At most `length` bytes from `start` on. A negative `start` counts from the file's end. */
export function readPart(path: string, start: number, length: number): Buffer {
  return withOpenFile(path, "r", (file) => {
    const bytes = Buffer.allocUnsafe(length);
    const position = start < 0 ? Math.max(0, fstatSync(file).size + start) : start;
    return bytes.subarray(0, readSync(file, bytes, 0, length, position));
  });
}

export const readTail = (path: string, length: number): Buffer => readPart(path, -length, length);

/** A JSON file of our own. Undefined if it is missing, damaged or of another format. */
export function readNote<T>(path: string, version: number): T | undefined {
  const note = ifPossible(() => JSON.parse(readFileSync(path, "utf8")));
  return note?.version === version ? note : undefined;
}

export function writeNote(path: string, version: number, fields: object): void {
  writeAtomically(path, JSON.stringify({ version, ...fields }));
}

/** Reads a file that a person or an agent wrote. `what` names it in errors. */
export function readUserText(path: string, what: string, maxBytes: number): string {
  let bytes: Buffer;
  try {
    bytes = withOpenFile(path, "r", (file) => readToEnd(file, maxBytes));
  } catch (error) {
    throw configError(`Cannot read ${what} ${path}: ${messageOf(error)}`, "Check the path and its permissions.");
  }
  return decodeUserText(bytes, `${what} ${path}`, maxBytes);
}

/** Reads in chunks, because pipes and devices report no size. It stops soon after `maxBytes`. */
export function readToEnd(file: number, maxBytes: number): Buffer {
  const chunks: Buffer[] = [];
  for (let total = 0; total <= maxBytes;) {
    const chunk = Buffer.allocUnsafe(READ_CHUNK_BYTES);
    const count = readWaiting(file, chunk);
    if (count === 0) break;
    chunks.push(chunk.subarray(0, count));
    total += count;
  }
  return Buffer.concat(chunks);
}

// A pipe that the parent left non-blocking has nothing yet; one on Windows ends with an error.
function readWaiting(file: number, chunk: Buffer): number {
  for (;;) {
    try {
      return readSync(file, chunk, 0, chunk.length, null);
    } catch (error) {
      if (hasCode(error, "EOF")) return 0;
      if (!hasCode(error, "EAGAIN")) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
    }
  }
}

export function decodeUserText(bytes: Uint8Array, what: string, maxBytes: number): string {
  if (bytes.length > maxBytes) {
    throw configError(`Cannot read ${what}: it is over the limit of ${megabytes(maxBytes)}.`, "Make it smaller.");
  }
  // TextDecoder would do this, but takes 2 ms to load.
  const text = Buffer.from(bytes).toString();
  if (text.includes("\uFFFD") && !Buffer.from(text).equals(bytes)) {
    throw configError(`Cannot read ${what}: it is not UTF-8 text.`, "Save it with the UTF-8 encoding.");
  }
  return text.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");
}

export function mayAccess(path: string | Buffer, right: "write" | "execute"): boolean {
  try {
    accessSync(path, right === "write" ? constants.W_OK : constants.X_OK);
    return true;
  } catch {
    return false;
  }
}
