import { existsSync } from "node:fs";
import { join } from "node:path";
import { pathsIn } from "../../domain/diff/entries.ts";
import { fileInEachFolder, fileName, foldersAbove, unquotePath } from "../../domain/diff/paths.ts";
import type { Snapshot } from "../snapshot/snapshot.ts";

/** The workspace packages that hold a changed file. */
export async function touchedPackages({ repo, raw }: Pick<Snapshot, "repo" | "raw">): Promise<string[]> {
  const chains = fileInEachFolder(pathsIn(raw)).map((gitPath) => foldersAbove(unquotePath(gitPath)));
  const packages = new Set(
    [...new Set(chains.flat())].filter((folder) => existsSync(`${repo.root}/${folder}/package.json`)),
  );
  const folders = new Set(chains.flatMap((chain) => chain.find((folder) => packages.has(folder)) ?? []));
  if (folders.size === 0) return [];

  const { readPackageJSON } = await import("pkg-types");
  const names = new Set<string>();
  for (const folder of folders) {
    // A manifest that does not parse yet still marks a package, which its folder then names.
    const { name } = await readPackageJSON(join(repo.root, folder, "package.json")).catch(() => ({ name: undefined }));
    names.add(fileName(typeof name === "string" ? name : folder));
  }
  return [...names].filter((name) => /^[\p{L}\d._-]{1,50}$/u.test(name));
}
