import { join, resolve } from "node:path";
import type { LfsPointer } from "../domain/diff/lfs-pointer.ts";
import { lstatIfPresent } from "../system/files.ts";
import type { AnyIndex } from "./repository.ts";
import { runGit, tryGit } from "./run.ts";

/** The folder where Git LFS keeps content. All work trees and indexes of a repository share it. */
export async function lfsObjectsFolder(repo: AnyIndex): Promise<string> {
  const [commonDir, storage] = await Promise.all([
    runGit(repo, ["rev-parse", "--git-common-dir"]),
    tryGit(repo, ["config", "--type=path", "lfs.storage"]),
  ]);
  return resolve(repo.cwd, commonDir.trimEnd(), storage.stdout.toString().trimEnd() || "lfs", "objects");
}

/** The file with a pointer's content, if it is stored here. Nothing is ever downloaded. */
export function storedLfsObject(folder: string, { oid }: LfsPointer): string | undefined {
  const path = join(folder, oid.slice(0, 2), oid.slice(2, 4), oid);
  return lstatIfPresent(path) && path;
}
