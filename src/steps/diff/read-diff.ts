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

export interface Diff {
  /** Ready to show: secrets are masked, and summarised files have no body. */
  files: FileDiff[];
  /** On added lines, in summarised files too. */
  secrets: Secret[];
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
  const diff: Diff = { files: [], secrets: [] };
  let heldChars = 0;
  const hold = (file: FileDiff, reason: string | undefined): FileDiff => {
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

  for await (const batch of streamDiffInHalves(repo, range, Promise.resolve(raw))) {
    const rules = await pendingRules;
    for (const secret of await maskDiff(batch, ctx.secrets.known)) diff.secrets.push(secret);
    for (const file of batch) diff.files.push(hold(file, summaryReason(file, rules)));
  }

  const opaque = diff.files.filter(({ isOpaque }) => isOpaque);
  if (opaque.length === 0) return diff;
  const { findOpaqueTexts } = await import("./opaque-files.ts");
  const hidden = new Map<string, FileDiff>();
  for (const { file, isLarge, secrets } of await findOpaqueTexts(repo, opaque, ctx.secrets.known)) {
    diff.secrets = diff.secrets.concat(secrets);
    if (file.summarizedAs !== SUMMARY.binary) continue;
    if (isLarge) file.summarizedAs = file.status === "deleted" ? "large file" : SUMMARY.tooLarge;
    else hidden.set(file.gitPath, Object.assign(file, { summarizedAs: SUMMARY.tooLarge }));
  }
  for await (const batch of streamDiffAsText(repo, range, [...hidden.values()])) {
    for (const file of batch) file.body = file.body.replaceAll("\0", "");
    await maskDiff(batch, ctx.secrets.known);
    for (const file of batch) {
      Object.assign(hidden.get(file.gitPath) ?? {}, { summarizedAs: undefined }, hold(file, undefined), {
        isOpaque: true,
      });
    }
  }
  return diff;
}

async function loadRules(
  ctx: Context,
  repo: AnyIndex,
  raw: string,
  trusted: string,
  isIndexOnTrusted: boolean,
): Promise<SummaryRules> {
  const hasTrustedAttributes = isIndexOnTrusted && !/\.gitattributes"?\n/i.test(raw);
  const index = hasTrustedAttributes ? repo : await indexOf(repo, trusted, new Map());
  const generated = await generatedPaths(index, pathsIn(raw));
  return { isExcluded: await globMatcher(ctx.config.review.exclude), isGenerated: ({ path }) => generated.has(path) };
}
