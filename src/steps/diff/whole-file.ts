import { isSourcePath } from "../../domain/review/skills.ts";
import { scanStream } from "../../domain/secrets/diff.ts";
import type { Secret } from "../../domain/secrets/gate.ts";

export type Content = Iterable<Buffer> | AsyncIterable<Buffer>;

const SAMPLE_BYTES = 8000;

/** For a file that has no diff: the secrets that its old version did not hold, or undefined if it is not text. */
export async function findAddedSecrets(
  content: Content,
  readOld: (() => Content) | undefined,
  path: string,
  known: string[],
): Promise<Secret[] | undefined> {
  const { isText, secrets } = await scanIfText(content, path, known);
  if (!isText) return undefined;
  const old = secrets.length > 0 && readOld ? (await scanIfText(readOld(), path, known)).secrets : [];
  const oldFingerprints = new Set(old.map(({ fingerprint }) => fingerprint));
  return secrets.filter(({ fingerprint }) => !oldFingerprints.has(fingerprint));
}

async function scanIfText(
  content: Content,
  path: string,
  known: string[],
): Promise<{ isText: boolean; secrets: Secret[] }> {
  let isText: boolean | undefined;
  async function* characters(): AsyncGenerator<string> {
    for await (const chunk of content) {
      isText ??= looksLikeText(chunk.subarray(0, SAMPLE_BYTES), path);
      if (!isText) return;
      // Credentials are ASCII, so dropping NULs is enough to find them in UTF-16 too.
      yield chunk.toString().replaceAll("\0", "");
    }
  }
  const secrets = await scanStream(characters(), path, known);
  return { isText: isText ?? true, secrets };
}

// One NUL makes git call a file binary, which would let source code, or anything saved as UTF-16, pass unread.
function looksLikeText(sample: Buffer, path: string): boolean {
  if (!sample.includes(0)) return true;
  const controls = sample.filter((byte) => byte > 0 && byte < 9).length;
  const isUtf16 = sample.length > 1 && [0xfffe, 0xfeff].includes(sample.readUInt16BE(0));
  return (isUtf16 || isSourcePath(path)) && controls * 100 < sample.length;
}
