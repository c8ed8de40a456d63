const PIECE_BYTES = 48 * 1024;
const TRICKLE_BYTES = 8 * 1024;
/** A short output is never waited for. */
const CHUNKS_WITHOUT_WAIT = 8;
const WAIT_MS = 3;

/**
 * Gathers a program's output into large pieces. git writes 4 KB at a time, and waking up for each of those takes the
 * core that a second git needs. So after a small chunk this lets the pipe fill. A timer would not do: Node goes on
 * reading while one runs.
 */
export async function* inLargePieces(chunks: AsyncIterable<Buffer> | Buffer[]): AsyncGenerator<Buffer> {
  const neverSet = new Int32Array(new SharedArrayBuffer(4));
  let [held, bytes, count]: [Buffer[], number, number] = [[], 0, 0];
  for await (const chunk of chunks) {
    held.push(chunk);
    bytes += chunk.length;
    if (++count > CHUNKS_WITHOUT_WAIT && chunk.length <= TRICKLE_BYTES) Atomics.wait(neverSet, 0, 0, WAIT_MS);
    if (bytes < PIECE_BYTES) continue;
    yield held.length === 1 ? chunk : Buffer.concat(held);
    [held, bytes] = [[], 0];
  }
  if (bytes > 0) yield Buffer.concat(held);
}
