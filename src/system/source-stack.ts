import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { originalPositionFor, TraceMap } from "@jridgewell/trace-mapping";
import { once } from "../domain/text.ts";
import { embeddedSourceMaps } from "./standalone.ts";

// The build puts every chunk in one folder.
const CHUNKS = new URL("./", import.meta.url);
const sourceMaps = once(embeddedSourceMaps);
const FRAME = /^\s+at .*?([\w-]+\.c?js):(\d+):(\d+)\)?$/;

/**
 * An error's stack, with each frame in the bundle turned into its place in the source, such as `src/git/run.ts:51:3`.
 * Load this file with `import()`. It never fails: a frame that has no source map stays as it is.
 */
export async function sourceStack(error: unknown): Promise<string> {
  if (!(error instanceof Error) || !error.stack) return String(error);
  return error.stack
    .split("\n")
    .map((line) => {
      const place = placeInSource(line);
      return place ? `    at ${place}` : line;
    })
    .join("\n");
}

function placeInSource(frame: string): string | undefined {
  const [, chunk, line, column] = FRAME.exec(frame) ?? [];
  if (!chunk) return undefined;
  try {
    const url = new URL(chunk, CHUNKS);
    if (!frame.includes(url.href) && !frame.includes(fileURLToPath(url))) return undefined;
    const map = new TraceMap(sourceMaps()?.[chunk] ?? readFileSync(`${fileURLToPath(url)}.map`, "utf8"));
    // Stacks count columns from 1, and source maps from 0.
    const found = originalPositionFor(map, { line: Number(line), column: Number(column) - 1 });
    if (found.source === null) return undefined;
    return `${found.source.replace(/^.*?(?=src\/|node_modules\/)/, "")}:${found.line}:${found.column + 1}`;
  } catch {
    return undefined;
  }
}
