import { Readable } from "node:stream";
import { listsManyFiles } from "../domain/diff/entries.ts";
import type { FileDiff } from "../domain/diff/parse.ts";
import { parseStream, type Range, streamDiff, streamPatch } from "./diff.ts";
import type { Git } from "./run.ts";

interface SecondHalf {
  firstPath: string;
  patch: AsyncIterable<Buffer>;
  stop(): void;
}

/** The first git ends sooner, so that we work through what the second has printed while that one goes on. */
const FIRST_SHARE = 0.45;
const READ_AHEAD_BYTES = 8 * 1024 * 1024;
/** A modified file has the same place in the patch however renames are paired. */
const MODIFIED_PATH = / M\t([^"\n][^\n]*)/;

/**
 * The same files as `streamDiff`, in the same order. git opens files one by one on one core, so if `raw` lists many,
 * a second git starts in the middle and the first is stopped there.
 */
export async function* streamDiffInHalves(git: Git, range: Range, raw: Promise<string>): AsyncGenerator<FileDiff[]> {
  const started = raw.then((listed) => startSecondHalf(git, range, listed)).catch(() => undefined);
  try {
    let rest: AsyncGenerator<FileDiff[]> | undefined;
    for await (const batch of streamDiff(git, range)) {
      const half = await started;
      const meeting = half ? batch.findIndex(({ gitPath }) => gitPath === half.firstPath) : -1;
      if (half && meeting >= 0) rest = await takeOver(half);
      yield rest ? batch.slice(0, meeting) : batch;
      if (rest) break;
    }
    if (rest) yield* rest;
  } finally {
    (await started)?.stop();
  }
}

function startSecondHalf(git: Git, range: Range, raw: string): SecondHalf | undefined {
  const firstPath = listsManyFiles(raw) && MODIFIED_PATH.exec(raw.slice(raw.length * FIRST_SHARE))?.[1];
  if (!firstPath) return undefined;
  return { firstPath, ...readAhead(streamPatch(git, range, [`--skip-to=${firstPath}`])) };
}

/** A stream that fails drops what it holds, so the failure is kept aside and thrown after the last chunk. */
function readAhead(source: AsyncIterable<Buffer>): Omit<SecondHalf, "firstPath"> {
  let failure: unknown;
  async function* untilFailure(): AsyncGenerator<Buffer> {
    try {
      yield* source;
    } catch (error) {
      failure = error;
    }
  }
  const held = Readable.from(untilFailure(), { objectMode: false, highWaterMark: READ_AHEAD_BYTES });
  held.on("error", () => {}).read(0);
  async function* replay(): AsyncGenerator<Buffer> {
    yield* held;
    if (failure) throw failure;
  }
  return { patch: replay(), stop: () => void held.destroy() };
}

/** Undefined unless the second git began at the right file. Before git 2.31 it cannot, and the first goes on alone. */
async function takeOver({ firstPath, patch }: SecondHalf): Promise<AsyncGenerator<FileDiff[]> | undefined> {
  const batches = parseStream(patch);
  const first = await batches.next().catch(() => undefined);
  if (first?.value?.[0]?.gitPath !== firstPath) return undefined;
  return (async function* () {
    yield first.value;
    yield* batches;
  })();
}
