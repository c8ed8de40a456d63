import { isNotebook } from "../../domain/diff/encoded-data.ts";
import { pathsIn } from "../../domain/diff/entries.ts";
import type { FileDiff } from "../../domain/diff/parse.ts";
import { showFile } from "../../domain/diff/render.ts";
import { SUMMARY, type SummaryRules, summaryReason } from "../../domain/diff/summarize.ts";
import { globMatcher } from "../../domain/globs.ts";
import { LIMITS } from "../../domain/limits.ts";
import { maskDiff } from "../../domain/secrets/diff.ts";
import type { Secret } from "../../domain/secrets/gate.ts";
import { generatedPaths } from "../../git/attributes.ts";
import { type Range, streamDiffAsText } from "../../git/diff.ts";
import { streamDiffInHalves } from "../../git/diff-halves.ts";
import { indexOf } from "../../git/index-file.ts";
import type { AnyIndex } from "../../git/repository.ts";
import type { Context } from "../context.ts";
import { findGeneratedFiles } from "./generated-files.ts";
import type { OpaqueText } from "./opaque-files.ts";
import { DiffScan } from "./scan.ts";

export interface Diff {
  /** Ready to show: secrets are masked, and summarised files have no body. */
  files: FileDiff[];
  /** On added lines, in summarised files too. */
  secrets: Secret[];
}

export interface Rules extends SummaryRules {
  /** The commit or tree whose attributes and generated headers count. */
  trusted: string;
}

/**
 * Reads a range once, in bounded memory. `raw` lists its changed paths. Attributes count as they were at
 * `trusted`, so that a change cannot hide itself.
 */
export async function readDiff(
  ctx: Context,
  repo: AnyIndex,
  range: Range,
  raw: string | Promise<string>,
  trusted = range.from,
): Promise<Diff> {
  const isIndexOnTrusted = range.to === undefined && trusted === range.from;
  // Deferred, so that the diff, which takes longer, starts first.
  const pendingRules = Promise.resolve(raw).then((listed) => loadRules(ctx, repo, listed, trusted, isIndexOnTrusted));
  // Awaited once the diff flows; until then a failure must not count as unhandled.
  pendingRules.catch(() => {});
  return prepareDiff(ctx, repo, range, streamDiffInHalves(repo, range, Promise.resolve(raw)), pendingRules);
}

/** Scans, masks and summarises the files of a range. It starts a process only if some file needs a second look. */
export async function prepareDiff(
  ctx: Context,
  repo: AnyIndex,
  range: Range,
  batches: AsyncIterable<FileDiff[]> | Iterable<FileDiff[]>,
  pendingRules: Rules | Promise<Rules>,
): Promise<Diff> {
  const scan = new DiffScan(repo, ctx.secrets.known);
  const hold = boundedHolder();
  const files: FileDiff[] = [];
  for await (const batch of batches) {
    const rules = await pendingRules;
    const trustedRules = { ...rules, distrustsOldSide: rules.trusted !== range.from };
    await scan.add(batch);
    for (const file of batch) files.push(hold(file, summaryReason(file, trustedRules)));
  }

  const { trusted } = await pendingRules;
  for (const file of await findGeneratedFiles(repo, files, trusted === range.from ? undefined : trusted)) {
    Object.assign(file, { body: "", shown: undefined, summarizedAs: SUMMARY.generated });
  }
  const { secrets, opaqueTexts } = await scan.finish();
  if (opaqueTexts.length === 0) return { files, secrets };

  const hidden = textsToDiff(files, opaqueTexts);
  for await (const batch of streamDiffAsText(repo, range, [...hidden.values()])) {
    for (const file of batch) file.body = file.body.replaceAll("\0", "");
    await maskDiff(batch, ctx.secrets.known);
    for (const file of batch) {
      Object.assign(hidden.get(file.gitPath) ?? {}, { summarizedAs: undefined }, hold(file, undefined), {
        isOpaque: true,
      });
    }
  }
  return { files, secrets };
}

/** Makes each file ready to show, or drops its body: for the given reason, or once too much text is held. */
function boundedHolder(): (file: FileDiff, reason: string | undefined) => FileDiff {
  let heldChars = 0;
  return (file, reason) => {
    const summarizedAs = reason ?? (heldChars + file.body.length > LIMITS.heldDiffChars ? SUMMARY.tooLarge : undefined);
    heldChars += summarizedAs ? 0 : file.body.length;
    // Rendered now, while git is still working on the next files.
    if (!summarizedAs) {
      file.shown = showFile(file);
      return file;
    }
    // The clone lets go of the large text that the file's other strings are slices of.
    return file.body.length > 10_000
      ? structuredClone({ ...file, body: "", summarizedAs })
      : { ...file, body: "", summarizedAs };
  };
}

/** Takes back "binary" from the files that are text, and returns by `gitPath` those that are small enough to show. */
function textsToDiff(files: FileDiff[], texts: OpaqueText[]): Map<string, FileDiff> {
  const sizes = new Map(texts.map(({ file, bytes }) => [file.gitPath, bytes]));
  const hidden = new Map<string, FileDiff>();
  for (const file of files) {
    const bytes = sizes.get(file.gitPath);
    if (bytes === undefined || file.summarizedAs !== SUMMARY.binary) continue;
    // Most of a large notebook is plots, which are not printed.
    const isLarge = bytes > (isNotebook(file.path) ? LIMITS.heldDiffChars : LIMITS.diffedFileBytes);
    file.summarizedAs = isLarge && file.status === "deleted" ? "large file" : SUMMARY.tooLarge;
    if (!isLarge) hidden.set(file.gitPath, file);
  }
  return hidden;
}

/** `raw` lists the changed paths. `isIndexOnTrusted` says that `repo`'s index is `trusted` plus that change. */
export async function loadRules(
  ctx: Context,
  repo: AnyIndex,
  raw: string,
  trusted: string,
  isIndexOnTrusted: boolean,
): Promise<Rules> {
  const hasTrustedAttributes = isIndexOnTrusted && !/\.gitattributes"?\n/i.test(raw);
  const index = hasTrustedAttributes ? repo : await indexOf(repo, trusted, new Map());
  const generated = await generatedPaths(index, pathsIn(raw));
  return {
    trusted,
    isExcluded: await globMatcher(ctx.config.review.exclude),
    isGenerated: ({ path }) => generated.size > 0 && generated.has(path),
  };
}
