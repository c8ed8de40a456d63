import { DEFAULT_BRANCH_NAMES, DEFAULT_BRANCH_PATTERNS } from "./default-branches.ts";
import { type RemoteSettings, readRemoteSettings } from "./remotes.ts";
import type { Repository } from "./repository.ts";
import { type Git, runGit, streamGit } from "./run.ts";

/** A commit that the change under way cannot have altered. */
export interface TrustedCommit {
  /** `origin/main`, or `HEAD` where there is no remote. */
  name: string;
  sha: string;
}

interface TrustedCommits {
  /** The project's before a fork's. */
  commits: TrustedCommit[];
  /** The remote to ask about, if there is one but its default branch is not known here. */
  unknownRemote?: string;
}

/** The default branches of the project's remotes as last fetched, or HEAD if there is no remote. */
export async function findTrustedCommits(repo: Repository): Promise<TrustedCommits> {
  const [settings, listing] = await Promise.all([
    readRemoteSettings(repo),
    runGit(repo, ["for-each-ref", "--format=%(refname) %(objectname) %(symref)", ...DEFAULT_BRANCH_PATTERNS]),
  ]);
  if (settings.names.length === 0) return { commits: repo.head ? [{ name: "HEAD", sha: repo.head }] : [] };

  const refs = listing.split("\n").map((line) => line.split(" "));
  const remotes = projectRemotes(settings, repo.branch);
  const commits = remotes.flatMap((remote) => {
    const found = DEFAULT_BRANCH_NAMES.map((name) => refs.find(([ref]) => ref === `refs/remotes/${remote}/${name}`));
    const [ref, sha = "", target] = found.find(Boolean) ?? [];
    return ref ? { name: (target || ref).slice("refs/remotes/".length), sha } : [];
  });
  return { commits, unknownRemote: commits.length === 0 ? remotes[0] : undefined };
}

// Other remotes are often colleagues' forks, which must not supply the team's settings.
function projectRemotes({ names, get }: RemoteSettings, branch: string | null): string[] {
  const usual = ["upstream", "origin"].filter((name) => names.includes(name));
  const tracked = [...DEFAULT_BRANCH_NAMES, branch].map((name) => get(`branch.${name}.remote`));
  return usual.length > 0 ? usual : [(tracked.find((name) => names.includes(name ?? "")) ?? names[0]) as string];
}

/** A file in a commit, through links that stay inside it. Reading stops soon after `maxBytes`. */
export async function readCommittedFile(
  git: Git,
  sha: string,
  path: string,
  maxBytes: number,
): Promise<Buffer | "missing" | "not a file"> {
  const chunks: Buffer[] = [];
  let length = 0;
  const options = { input: `${sha}:${path}\n`, config: ["core.bigFileThreshold=1m"] };
  for await (const chunk of streamGit(git, ["cat-file", "--batch", "--follow-symlinks"], options)) {
    chunks.push(chunk);
    length += chunk.length;
    if (length > 2 * maxBytes) break;
  }
  const output = Buffer.concat(chunks);
  const start = output.indexOf("\n") + 1;
  const heading = output.toString("utf8", 0, start - 1);
  const size = /^[0-9a-f]+ blob (\d+)$/.exec(heading)?.[1];
  if (size !== undefined) return output.subarray(start, start + Number(size));
  return heading.endsWith(" missing") ? "missing" : "not a file";
}
