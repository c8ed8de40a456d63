import { readRemoteSettings } from "../../git/remotes.ts";
import type { Repository } from "../../git/repository.ts";
import { tryGit } from "../../git/run.ts";

// A request for changes that has no thread gets no reply, so the forge shows no sign that it has been dealt with.

const keyOf = ({ branch }: Repository): string => `branch.${branch}.scha-addressed`;

export async function noteAddressed(repo: Repository, changeRequestIds: string[]): Promise<void> {
  if (changeRequestIds.length > 0) await tryGit(repo, ["config", keyOf(repo), changeRequestIds.join(" ")]);
}

/** The ids of the requests for changes that `address` last dealt with on the current branch. */
export async function listAddressed(repo: Repository): Promise<string[]> {
  return (await readRemoteSettings(repo)).get(keyOf(repo))?.split(" ") ?? [];
}
