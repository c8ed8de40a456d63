import { join } from "node:path";
import { Failure, messageOf, runtimeError } from "../../domain/failure.ts";
import type { Environment } from "../../system/environment.ts";
import { privateFolder } from "../../system/private-folder.ts";
import type { EmbeddedArchive } from "../../system/standalone.ts";
import { userCache } from "../../system/user-cache.ts";
import { isIntact } from "./inventory.ts";

/** The folder that holds the unpacked git. Sandboxes often forbid the user's cache, so the temp folder stands in. */
export async function cachedGit(archive: EmbeddedArchive, env: Environment): Promise<string> {
  const problems: string[] = [];
  for (const place of [userCache, privateFolder]) {
    try {
      const parent = place(env);
      if (!parent) continue;
      const folder = join(parent, `git-${archive.sha256.slice(0, 16)}`, "root");
      if (!isIntact(folder)) await (await import("./unpack.ts")).unpackOnce(archive, folder);
      return folder;
    } catch (error) {
      if (error instanceof Failure) throw error;
      problems.push(messageOf(error));
    }
  }
  throw runtimeError(
    `git is not on PATH, and the bundled git could not be unpacked: ${problems.join("; ")}`,
    "Set XDG_CACHE_HOME to a folder where you may write files and run programs, or install git.",
  );
}
