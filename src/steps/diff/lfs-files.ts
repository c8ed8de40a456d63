import { createReadStream, statSync } from "node:fs";
import { join } from "node:path";
import type { LfsChange } from "../../domain/diff/lfs-pointer.ts";
import { ifPossible } from "../../domain/failure.ts";
import type { Secret } from "../../domain/secrets/gate.ts";
import { lfsObjectsFolder, storedLfsObject } from "../../git/lfs.ts";
import type { AnyIndex } from "../../git/repository.ts";
import { findAddedSecrets } from "./whole-file.ts";

/** Scans the text files behind pointers. Content that is not on this machine cannot leave from it. */
export async function scanLfsChanges(repo: AnyIndex, changes: LfsChange[], known: string[]): Promise<Secret[]> {
  const folder = await lfsObjectsFolder(repo);
  let secrets: Secret[] = [];
  for (const change of changes) {
    const content = storedLfsObject(folder, change.after) ?? workTreeCopy(repo, change);
    if (!content) continue;
    const oldContent = change.before && storedLfsObject(folder, change.before);
    const readOld = oldContent ? () => createReadStream(oldContent) : undefined;
    secrets = secrets.concat((await findAddedSecrets(createReadStream(content), readOld, change.path, known)) ?? []);
  }
  return secrets;
}

/** When its store lacks an object, Git LFS uploads the work tree's file instead. */
function workTreeCopy({ root }: AnyIndex, { path, after }: LfsChange): string | undefined {
  const stats = ifPossible(() => statSync(join(root, path)));
  return stats?.isFile() && stats.size === after.size ? join(root, path) : undefined;
}
