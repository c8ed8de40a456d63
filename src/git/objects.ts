import { type Git, gitFailure, runGit, streamGit, tryGit } from "./run.ts";

const BATCH_BYTES = 16 * 1024 * 1024;

export async function blobSizes(git: Git, ids: string[]): Promise<Map<string, number>> {
  if (ids.length === 0) return new Map();
  const sizes = await runGit(git, ["cat-file", "--batch-check=%(objectsize)"], { input: `${ids.join("\n")}\n` });
  const lines = sizes.split("\n");
  return new Map(ids.map((id, index) => [id, Number(lines[index])]));
}

export async function readBlobs(git: Git, ids: string[]): Promise<Map<string, Buffer>> {
  const blobs = new Map<string, Buffer>();
  if (ids.length === 0) return blobs;
  const { code, stdout, stderr } = await tryGit(git, ["cat-file", "--batch=%(objectsize)"], {
    input: `${ids.join("\n")}\n`,
  });
  let at = 0;
  for (const id of ids) {
    const start = stdout.indexOf("\n", at) + 1;
    const size = Number(stdout.toString("latin1", at, start));
    if (code !== 0 || Number.isNaN(size)) throw gitFailure(["cat-file"], stderr || `the object ${id} is missing`);
    blobs.set(id, stdout.subarray(start, start + size));
    at = start + size + 1;
  }
  return blobs;
}

/** Reads many blobs of known size with few processes and bounded memory. */
export async function* readBlobsInBatches(git: Git, sizes: [string, number][]): AsyncGenerator<[string, Buffer]> {
  let [batch, bytes]: [string[], number] = [[], 0];
  for (const [id, size] of sizes) {
    batch.push(id);
    bytes += size;
    if (bytes < BATCH_BYTES) continue;
    yield* await readBlobs(git, batch);
    [batch, bytes] = [[], 0];
  }
  yield* await readBlobs(git, batch);
}

export function streamBlob(git: Git, id: string): AsyncGenerator<Buffer> {
  return streamGit(git, ["cat-file", "blob", id], { config: ["core.bigFileThreshold=1m"] });
}

/** Stores the exact bytes, with no filter or line-end conversion, and returns their ids in order. */
export async function writeBlobs(git: Git, contents: Buffer[]): Promise<string[]> {
  if (contents.length === 0) return [];
  const input = contents.map((content) => `${git.scratch.file("blob", content)}\n`).join("");
  return (await runGit(git, ["hash-object", "-w", "--no-filters", "--stdin-paths"], { input })).trim().split("\n");
}

/** A three-way merge of file contents. Undefined if they are binary, or if they conflict and `ours` is not favoured. */
export async function mergeContents(
  git: Git,
  ours: Buffer,
  base: Buffer,
  theirs: Buffer,
  favour?: "--ours",
): Promise<Buffer | undefined> {
  const paths = [ours, base, theirs].map((content) => git.scratch.file("side", content));
  const { code, stdout } = await tryGit(git, ["merge-file", "-p", favour ?? "-q", ...paths]);
  return code === 0 ? stdout : undefined;
}
