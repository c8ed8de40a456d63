import * as z from "zod/mini";
import { runtimeError } from "../../domain/failure.ts";
import type { Api } from "../http/api.ts";
import { poll } from "../shared/poll.ts";
import { pullPath, readPull, repoPath } from "../shared/repos-api.ts";
import type { PullRequest, PullRequestDiff, Reading } from "../types.ts";

const Ref = z.object({ object: z.object({ sha: z.string() }) });

export function reading(api: Api): Reading {
  return {
    read: (ref) => readPull(api, ref),
    diff: (pull) => readDiff(api, pull),
    diffSince: async (pull, sha) => (await import("./compare.ts")).readDiffSince(api, pull, sha),
  };
}

async function readDiff(api: Api, pull: PullRequest): Promise<PullRequestDiff> {
  // The head that Gitea reports is the branch's tip, but the diff is of a ref that follows it in the background.
  const isAtHead = async (): Promise<boolean> => {
    const refs = await api.get(
      `${repoPath(pull.project)}/git/refs/pull/${pull.number}/head`,
      z.union([Ref, z.array(Ref)]),
    );
    return [refs].flat().some(({ object }) => object.sha === pull.headSha);
  };
  if (pull.state === "open" && !(await poll(isAtHead, Boolean))) {
    throw runtimeError(`Gitea is still taking in a push to ${pull.url}.`, "Try again in a moment.");
  }
  // This is git's own output, which Gitea's display limits do not cut.
  return { text: await api.text(`${pullPath(pull)}.diff`, "text/plain"), withheld: [], truncated: false };
}
