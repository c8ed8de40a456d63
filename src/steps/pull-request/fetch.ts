import { type FileDiff, parseDiff } from "../../domain/diff/parse.ts";
import { SUMMARY, summaryReason } from "../../domain/diff/summarize.ts";
import { Failure, runtimeError } from "../../domain/failure.ts";
import { globMatcher } from "../../domain/globs.ts";
import type { Finding } from "../../domain/review/answer.ts";
import { maskDiff } from "../../domain/secrets/diff.ts";
import { type Secret, scanText, withoutAllowed } from "../../domain/secrets/gate.ts";
import { ForgeError } from "../../forge/error.ts";
import type { Forge, PullRequest, PullRequestDiff, PullRequestRef } from "../../forge/types.ts";
import type { Context } from "../context.ts";
import type { FetchedPull } from "../journal/pull-request.ts";

const UNLISTED = "(more files than the forge lists)";
const ATTEMPTS = 3;

/** A forge gives the diff of whatever the head is by then, so the head is read before and after. */
export async function fetchPullRequest(ctx: Context, forge: Forge, ref: PullRequestRef): Promise<FetchedPull> {
  let pull = await forge.read(ref);
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const diff = await forge.diff(pull).catch(asTooLarge);
    const after = await forge.read(pull);
    if (isSameChange(pull, after)) return toFetchedPull(ctx, after, diff);
    pull = after;
  }
  throw runtimeError(`${pull.url} kept changing while it was read.`, "Try again once its author has finished pushing.");
}

export function isSameChange(a: PullRequest, b: PullRequest): boolean {
  return a.headSha === b.headSha && a.targetBranch === b.targetBranch;
}

function asTooLarge(error: unknown): never {
  const isTooLarge = error instanceof ForgeError && error.kind === "size-limit";
  throw isTooLarge ? new Failure("DIFF_TOO_LARGE", error.message, error.hint) : error;
}

export async function toFetchedPull(ctx: Context, pull: PullRequest, diff: PullRequestDiff): Promise<FetchedPull> {
  const { known, allow } = ctx.secrets;
  const parsed = parseDiff(diff.text);
  const [title, description] = await Promise.all([
    scanText(pull.title, "", known),
    scanText(pull.description, "", known),
  ]);
  const secrets = await withoutAllowed([...title.hits, ...description.hits, ...(await maskDiff(parsed, known))], allow);

  // Attributes would come from the pull request itself, so no file counts as generated.
  const isExcluded = await globMatcher(ctx.config.review.exclude);
  const files = parsed.map((file) => {
    const summarizedAs = summaryReason(file, { isExcluded, isGenerated: () => false });
    return summarizedAs ? { ...file, body: "", summarizedAs } : file;
  });
  const isAccountedFor = ({ summarizedAs, oldPath }: FileDiff): boolean =>
    summarizedAs === SUMMARY.excluded ? isExcluded(oldPath) : !summarizedAs || summarizedAs === SUMMARY.renamed;
  const withheld = diff.truncated ? [...diff.withheld, UNLISTED] : diff.withheld;
  return {
    pull: { ...pull, title: title.masked, description: description.masked },
    files,
    withheld,
    unread: [
      ...files.filter((file) => !isAccountedFor(file)).map(({ path }) => path),
      ...withheld.filter((path) => path === UNLISTED || !isExcluded(path)),
    ],
    secretFindings: secrets.map(toFinding),
  };
}

function toFinding({ rule, filePath, lineNumber }: Secret): Finding {
  const place = filePath ? "This line" : "The title or description";
  const message = `${place} holds what looks like a credential (${rule}). Revoke it, and take it out of the history.`;
  return { severity: "P0", message, ...(filePath && { filePath, lineNumber }) };
}
