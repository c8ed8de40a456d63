import { maskDiff } from "../../domain/secrets/diff.ts";
import { assertNoSecrets, type Secret, scanText } from "../../domain/secrets/gate.ts";
import { readCommits, streamCommitDiffs } from "../../git/log.ts";
import type { Repository } from "../../git/repository.ts";
import type { Context } from "../context.ts";

/** Stops the run if any of the commits holds a secret, even one that a later commit removes. */
export async function gateCommits(
  ctx: Context,
  repo: Repository,
  revisions: string[],
  areDiffsScanned = false,
): Promise<void> {
  const { known, allow } = ctx.secrets;
  const commits = await readCommits(repo, revisions);
  let secrets: Secret[] = [];
  for (const { sha, message } of commits) {
    const { hits } = await scanText(message, "", known);
    secrets.push(...hits.map((hit) => ({ ...hit, filePath: `(message of ${sha.slice(0, 12)})` })));
  }
  const shas = areDiffsScanned ? [] : commits.map(({ sha }) => sha);
  const opaque = [];
  for await (const batch of shas.length > 0 ? streamCommitDiffs(repo, shas) : []) {
    secrets = secrets.concat(await maskDiff(batch, known));
    for (const file of batch) if (file.isOpaque && file.status !== "deleted") opaque.push(structuredClone(file));
  }
  const texts =
    opaque.length > 0 ? await (await import("../diff/opaque-files.ts")).findOpaqueTexts(repo, opaque, known) : [];
  await assertNoSecrets(
    [...secrets, ...texts.flatMap((text) => text.secrets)],
    allow,
    "It is in a commit that the push would publish. Rewrite that commit without it, or add --no-push.",
  );
}
