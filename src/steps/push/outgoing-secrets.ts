import { inChunks } from "../../domain/collections.ts";
import { assertCleanText, assertNoSecrets, needsScan, type Secret, scanText } from "../../domain/secrets/gate.ts";
import { streamCommitDiffs } from "../../git/commit-diffs.ts";
import { LOG } from "../../git/log.ts";
import type { AnyIndex } from "../../git/repository.ts";
import { runGit } from "../../git/run.ts";
import type { Context } from "../context.ts";
import { DiffScan } from "../diff/scan.ts";

/** The text that a commit publishes besides its files. */
interface CommitText {
  sha: string;
  author: string;
  committer: string;
  message: string;
}

const MOST_PROCESSES = 3;
const FEWEST_COMMITS_PER_PROCESS = 50;

/** Stops the run if any of the commits holds a secret, even one that a later commit removes. */
export async function gateCommits(
  ctx: Context,
  repo: AnyIndex,
  revisions: string[],
  areDiffsScanned = false,
): Promise<void> {
  const { known, allow } = ctx.secrets;
  const commits = await readCommitTexts(repo, revisions);
  const shas = areDiffsScanned ? [] : commits.map(({ sha }) => sha);
  const [inDiffs, inTexts] = await Promise.all([scanDiffs(repo, shas, known), scanTexts(commits, known)]);
  ctx.debug(`scanned ${commits.length} outgoing commits for secrets`);
  await assertNoSecrets(
    [...inTexts, ...inDiffs],
    allow,
    "It is in a commit that the push would publish. Take it out of that commit with the rewrite command.",
  );
}

/** A branch's name is published with it. */
export function assertCleanBranchName(ctx: Context, name: string): Promise<void> {
  return assertCleanText(name, "(branch name)", ctx.secrets, "Use another name; git branch -m NAME renames a branch.");
}

async function readCommitTexts(repo: AnyIndex, revisions: string[]): Promise<CommitText[]> {
  const records = await runGit(repo, [...LOG, "-z", "--format=%H%n%an <%ae>%n%cn <%ce>%n%B", ...revisions, "--"]);
  return records
    .split("\0")
    .filter(Boolean)
    .map((record) => {
      const [sha = "", author = "", committer = "", ...message] = record.split("\n");
      return { sha, author, committer, message: message.join("\n") };
    });
}

async function scanTexts(commits: CommitText[], known: string[]): Promise<Secret[]> {
  const secrets: Secret[] = [];
  for (const { sha, ...texts } of commits) {
    for (const [part, text] of Object.entries(texts)) {
      if (!needsScan(text, known)) continue;
      const { hits } = await scanText(text, "", known);
      for (const hit of hits) secrets.push({ ...hit, filePath: `(${part} of ${sha.slice(0, 12)})` });
    }
  }
  return secrets;
}

/** git diffs commits one by one on one core, so a long history is shared among a few processes. */
async function scanDiffs(repo: AnyIndex, shas: string[], known: string[]): Promise<Secret[]> {
  const share = Math.max(FEWEST_COMMITS_PER_PROCESS, Math.ceil(shas.length / MOST_PROCESSES));

  return (await Promise.all(inChunks(shas, share).map((some) => scanShare(repo, some, known)))).flat();
}

async function scanShare(repo: AnyIndex, shas: string[], known: string[]): Promise<Secret[]> {
  const scan = new DiffScan(repo, known);
  for await (const batch of streamCommitDiffs(repo, shas)) {
    await scan.add(batch.filter(({ status }) => status !== "deleted"));
  }
  return (await scan.finish()).secrets;
}
