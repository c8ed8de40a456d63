import { createHash } from "node:crypto";
import { join } from "node:path";
import { runtimeError } from "../../domain/failure.ts";
import { tryLock } from "../../system/lock.ts";
import { privateFolder } from "../../system/private-folder.ts";
import { retryFor } from "../../system/retry.ts";
import type { Context } from "../context.ts";
import type { PushedBranch } from "./forge-access.ts";

/** Time for another run to make its requests, beside that for its push. */
const PATIENCE_MS = 60_000;

/**
 * Lets one run at a time open a branch's pull request, since a forge may accept two that arrive together.
 * Two clones share only the temp folder, and two sandboxes only the repository, so both are locked.
 */
export async function whileOpening<T>(ctx: Context, source: PushedBranch, work: () => Promise<T>): Promise<T> {
  const { repo, access, destination } = source;
  const branchId = createHash("sha256").update(`${access.site.apiUrl} ${access.project} ${destination.branch}`);
  const folders = [
    join(privateFolder(ctx.env), `opening-${branchId.digest("hex").slice(0, 16)}`),
    join(repo.gitDir, "smart-commit-opening"),
  ];
  const releases: (() => void)[] = [];
  try {
    for (const folder of folders) {
      const release = await retryFor(ctx.config.git.pushTimeoutMs + PATIENCE_MS, () => {
        ctx.signal?.throwIfAborted();
        return lockIfWritable(folder);
      });
      if (!release)
        throw runtimeError("Another run is still opening a pull request here.", "Let it finish, then resume.");
      releases.push(release);
    }
    return await work();
  } finally {
    for (const release of releases) release();
  }
}

/** An agent's sandbox may forbid writes to `.git`, which must not stop the pull request. */
function lockIfWritable(folder: string): (() => void) | undefined {
  try {
    return tryLock(folder);
  } catch {
    return () => {};
  }
}
