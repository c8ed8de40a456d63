import { lstatSync } from "node:fs";
import { HEADER_CHARS, hasGeneratedHeader, staysGenerated } from "../../domain/diff/generated.ts";
import type { FileDiff } from "../../domain/diff/parse.ts";
import { blobSizes, readBlobsInBatches } from "../../git/objects.ts";
import type { AnyIndex } from "../../git/repository.ts";
import { readPart } from "../../system/files.ts";

/** Of a larger change, only the files that are likely to be generated, or long to read, are opened. */
const MOST_FILES_OPENED = 100;
const LONG_BODY_CHARS = 4000;
const LIKELY_GENERATED = /gen|pb2?[._]|grpc|mock|\.g\.|designer|freezed|_string\.go/i;

/**
 * The files whose old version has a generated header that the diff does not show. The old version is the one in
 * `trusted` if that is given. git is asked only about files whose copy in the work tree has such a header, so an
 * ordinary change starts no process.
 */
export async function findGeneratedFiles(repo: AnyIndex, files: FileDiff[], trusted?: string): Promise<FileDiff[]> {
  const isWorthOpening = ({ path, body }: FileDiff): boolean =>
    files.length <= MOST_FILES_OPENED || body.length > LONG_BODY_CHARS || LIKELY_GENERATED.test(path);
  const suspects = files.filter(
    (file) => file.body !== "" && isWorthOpening(file) && staysGenerated(file) && mayHaveHeader(repo, file.path),
  );
  const oldVersion = ({ path, oldId = "" }: FileDiff): string => (trusted ? `${trusted}:${path}` : oldId);
  const sizes = await blobSizes(
    repo,
    suspects.map(oldVersion).filter((name) => /^[^\n]+$/.test(name)),
  );

  const generated = new Set<string>();
  for await (const [name, content] of readBlobsInBatches(
    repo,
    [...sizes].filter(([, size]) => size > 0),
  )) {
    if (hasGeneratedHeader(content.toString("utf8", 0, HEADER_CHARS))) generated.add(name);
  }
  return suspects.filter((file) => generated.has(oldVersion(file)));
}

function mayHaveHeader({ root }: AnyIndex, path: string): boolean {
  try {
    const file = `${root}/${path}`;
    return lstatSync(file).isFile() && hasGeneratedHeader(readPart(file, 0, HEADER_CHARS).toString());
  } catch {
    // The work tree is on another commit, so only git knows.
    return true;
  }
}
