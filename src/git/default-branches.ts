import { type Git, tryGit } from "./run.ts";

/** Where a remote's default branch is looked for. Only a clone or a recent git notes `HEAD`, so the usual names follow. */
export const DEFAULT_BRANCH_NAMES = ["HEAD", "main", "master", "trunk", "develop"];
export const DEFAULT_BRANCH_PATTERNS = DEFAULT_BRANCH_NAMES.map((name) => `refs/remotes/*/${name}`);

/**
 * False if neither HEAD nor anything that may be a remote's default branch has this file at its root. It takes one
 * process and needs no open repository, so that the usual answer costs little.
 */
export async function mayHoldRootFile(git: Git, name: string): Promise<boolean> {
  const tips = ["HEAD", ...DEFAULT_BRANCH_PATTERNS.map((pattern) => `--glob=${pattern}`)];
  const options = ["--no-walk", "--sparse", "--objects", "--ignore-missing", "--missing=print"];
  const { code, stdout } = await tryGit(git, ["rev-list", ...options, ...tips, "--", `:(top)${name}`]);
  // A "?" marks an object that a partial clone has not fetched, which may be the file.
  return code !== 0 || stdout.includes(` ${name}\n`) || stdout.includes("?");
}
