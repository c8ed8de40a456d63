import { type FileDiff, linesOf, markerWidth } from "../diff/parse.ts";
import { holdsKnown, needsScan, type Secret, scanText } from "./gate.ts";
import { diffMayHoldSecret } from "./scan.ts";

/** Masks every secret in the files' names and bodies, in place, and returns those that the diff adds. */
export async function maskDiff(files: FileDiff[], known: string[]): Promise<Secret[]> {
  const secrets = await maskPaths(files, known);
  for (const file of files) {
    if (!diffMayHoldSecret(file.body) && !holdsKnown(file.body, known)) continue;
    for (const secret of await maskBody(file, known)) secrets.push(secret);
  }
  return secrets;
}

/** A secret in a name is reported at line 0. `gitPath` stays exact, for git. */
async function maskPaths(files: FileDiff[], known: string[]): Promise<Secret[]> {
  const names = files.map(({ path, oldPath }) => (path === oldPath ? path : `${path}\n${oldPath}`));
  if (!needsScan(names.join("\n"), known)) return [];
  const secrets: Secret[] = [];
  for (const file of files) {
    const [now, old] = [await scanText(file.path, "", known), await scanText(file.oldPath, "", known)];
    [file.path, file.oldPath] = [now.masked, old.masked];
    for (const { rule, fingerprint } of now.hits) {
      const isNew = file.status === "added" || !old.hits.some((hit) => hit.fingerprint === fingerprint);
      if (isNew) secrets.push({ filePath: now.masked, lineNumber: 0, rule, fingerprint });
    }
  }
  return secrets;
}

// Each side is scanned as the file reads, so that a key on several lines is whole even if only one of them changed.
async function maskBody(file: FileDiff, known: string[]): Promise<Secret[]> {
  const { body, path } = file;
  const secrets: Secret[] = [];
  const lines = [...linesOf(body)];
  for (const otherSide of file.removed > 0 ? ["removed", "added"] : ["removed"]) {
    const kept = lines.filter(({ kind }) => kind !== otherSide && kind !== "note");
    const { masked, hits } = await scanText(kept.map(({ text }) => text).join("\n"), path, known);
    if (hits.length === 0) continue;
    for (const { lineNumber, lastLine, ...hit } of hits) {
      const added = kept.slice(lineNumber - 1, lastLine).find(({ kind }) => kind === "added");
      if (added) secrets.push({ ...hit, lineNumber: added.newLine });
    }
    for (const [index, text] of masked.split("\n").entries()) {
      const line = kept[index];
      if (line && text !== line.text) line.raw = line.raw.slice(0, line.kind === "hunk" ? 0 : markerWidth(body)) + text;
    }
    file.body = lines.map(({ raw }) => raw).join("\n");
  }
  return secrets;
}

/** Longer than any one secret, so that none is missed at the edge of a window. */
const OVERLAP_CHARS = 32 * 1024;
const WINDOW_CHARS = 1024 * 1024;

/** Scans a text of any size in bounded memory. */
export async function scanStream(chunks: AsyncIterable<string>, filePath: string, known: string[]): Promise<Secret[]> {
  const found = new Map<string, Secret>();
  let [window, linesBefore] = ["", 0];
  const scanWindow = async (): Promise<void> => {
    for (const hit of (await scanText(window, filePath, known)).hits) {
      if (!found.has(hit.fingerprint)) found.set(hit.fingerprint, { ...hit, lineNumber: linesBefore + hit.lineNumber });
    }
  };
  for await (const chunk of chunks) {
    window += chunk;
    if (window.length < WINDOW_CHARS) continue;
    await scanWindow();
    const keptFrom = window.length - OVERLAP_CHARS;
    for (let at = window.indexOf("\n"); at >= 0 && at < keptFrom; at = window.indexOf("\n", at + 1)) linesBefore++;
    window = window.slice(keptFrom);
  }
  await scanWindow();
  return [...found.values()];
}
