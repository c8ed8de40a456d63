import type { FileDiff } from "../../domain/diff/parse.ts";
import { LIMITS } from "../../domain/limits.ts";
import type { Secret } from "../../domain/secrets/gate.ts";
import { blobSizes, readBlobsInBatches, streamBlob } from "../../git/objects.ts";
import type { Git } from "../../git/run.ts";
import { type Content, findAddedSecrets } from "./whole-file.ts";

export interface OpaqueText {
  file: FileDiff;
  /** The size of the larger version. */
  bytes: number;
  /** Those that the old version did not hold. */
  secrets: Secret[];
}

const isObject = (id: string | undefined): id is string => id !== undefined && /[^0]/.test(id);
const contentId = ({ status, oldId, newId }: FileDiff): string => (status === "deleted" ? oldId : newId) as string;

/** Among the files that git printed no lines for, finds those that are text after all, and scans them. */
export async function findOpaqueTexts(git: Git, files: FileDiff[], known: string[]): Promise<OpaqueText[]> {
  const sizes = await blobSizes(
    git,
    files.flatMap(({ oldId, newId }) => [oldId, newId].filter(isObject)),
  );
  const sizeOf = (id = ""): number => sizes.get(id) ?? 0;
  const isLarge = (id: string): boolean => sizeOf(id) > LIMITS.diffedFileBytes;
  const filesById = Map.groupBy(files, contentId);

  const texts: OpaqueText[] = [];
  const scanFile = async (file: FileDiff, content: Content): Promise<void> => {
    const { oldId, newId, path } = file;
    const readOld = isObject(oldId) ? () => streamBlob(git, oldId) : undefined;
    const secrets = await findAddedSecrets(content, readOld, path, known);
    if (secrets) texts.push({ file, bytes: Math.max(sizeOf(oldId), sizeOf(newId)), secrets });
  };
  const small = [...sizes].filter(([id]) => filesById.has(id) && !isLarge(id));
  for await (const [id, content] of readBlobsInBatches(git, small)) {
    for (const file of filesById.get(id) ?? []) await scanFile(file, [content]);
  }
  for (const file of files) if (isLarge(contentId(file))) await scanFile(file, streamBlob(git, contentId(file)));
  return texts;
}
