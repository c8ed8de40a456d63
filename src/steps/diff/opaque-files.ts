import type { FileDiff } from "../../domain/diff/parse.ts";
import { LIMITS } from "../../domain/limits.ts";
import { isSourcePath } from "../../domain/review/skills.ts";
import { scanStream } from "../../domain/secrets/diff.ts";
import type { Secret } from "../../domain/secrets/gate.ts";
import { blobSizes, readBlobsInBatches, streamBlob } from "../../git/objects.ts";
import type { Git } from "../../git/run.ts";

export interface OpaqueText {
  file: FileDiff;
  isLarge: boolean;
  /** Those that the old version did not hold. */
  secrets: Secret[];
}

const SAMPLE_BYTES = 8000;
const isObject = (id: string | undefined): id is string => id !== undefined && /[^0]/.test(id);
const contentId = ({ status, oldId, newId }: FileDiff): string => (status === "deleted" ? oldId : newId) as string;

/** Among the files that git printed no lines for, finds those that are text after all, and scans them. */
export async function findOpaqueTexts(git: Git, files: FileDiff[], known: string[]): Promise<OpaqueText[]> {
  const sizes = await blobSizes(
    git,
    files.flatMap(({ oldId, newId }) => [oldId, newId].filter(isObject)),
  );
  const isLarge = (id: string | undefined): boolean => (sizes.get(id ?? "") ?? 0) > LIMITS.diffedFileBytes;
  const filesById = new Map<string, FileDiff[]>();
  for (const file of files) if (!filesById.get(contentId(file))?.push(file)) filesById.set(contentId(file), [file]);

  const texts: OpaqueText[] = [];
  const inspect = async (file: FileDiff, content: Iterable<Buffer> | AsyncIterable<Buffer>): Promise<void> => {
    const { isText, secrets } = await scanIfText(content, file.path, known);
    if (!isText) return;
    const old =
      secrets.length > 0 && isObject(file.oldId)
        ? (await scanIfText(streamBlob(git, file.oldId), file.path, known)).secrets
        : [];
    const oldFingerprints = new Set(old.map(({ fingerprint }) => fingerprint));
    const added = secrets.filter(({ fingerprint }) => !oldFingerprints.has(fingerprint));
    texts.push({ file, isLarge: isLarge(file.oldId) || isLarge(file.newId), secrets: added });
  };
  const small = [...sizes].filter(([id]) => filesById.has(id) && !isLarge(id));
  for await (const [id, content] of readBlobsInBatches(git, small)) {
    for (const file of filesById.get(id) ?? []) await inspect(file, [content]);
  }
  for (const file of files) if (isLarge(contentId(file))) await inspect(file, streamBlob(git, contentId(file)));
  return texts;
}

async function scanIfText(
  content: Iterable<Buffer> | AsyncIterable<Buffer>,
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
