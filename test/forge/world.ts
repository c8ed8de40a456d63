import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, beforeEach, expect, onTestFinished } from "vitest";
import type { NewPullRequest } from "../../src/forge/types.ts";
import { type Clone, clientOf, cloneOf, type Files, newPull, numberedLines } from "../support/forge/clone.ts";
import type { Fault } from "../support/forge/gateway.ts";
import type {
  PullActions,
  RepositoryOptions,
  SeenPull,
  TestCheck,
  TestForge,
  TestUser,
} from "../support/forge/types.ts";
import { folder, sandbox } from "../support/sandbox.ts";

export const BASE_FILES = { "app.txt": numberedLines(30), "old name.txt": numberedLines(30, "moved") };

/** The requests that have an effect, on any of the forges. */
export const WRITES = {
  create: /^POST \S+\/(?:pulls|merge_requests) /,
  inline: /^POST \S+\/(?:reviews .*"COMMENT"|discussions )/,
  summary: /^POST \S+\/(?:comments|notes) /,
  approve: /^POST \S+\/(?:reviews .*"APPROVE|approve )/,
  merge: /^(?:PUT|POST) \S+\/merge /,
  reply: /^POST \S+\/(?:replies |discussions\/\S+\/notes |reviews .*"COMMENT"|graphql .*ThreadReply)/,
  resolve: /^PUT \S+\/discussions\/|resolveReviewThread/,
  update: /^(?:PATCH \S+\/pulls|PUT \S+\/merge_requests)\/\d+ /,
  deleteBranch: /^DELETE /,
};

export const set = (...assignments: string[]): string[] => assignments.flatMap((assignment) => ["--set", assignment]);
export const JSON_OUTPUT = ["--output", "json"];
export const purposes = (pause): string[] => pause.json.pendingTurns.map(({ purpose }) => purpose);
export const APPROVE_AND_MERGE = set("pullRequestReview.autoApprove=true", "pullRequestReview.autoMerge=true");

export interface OpenPull {
  url: string;
  number: number;
  branch: string;
  sha: string;
  /** What other people do to it. */
  others: PullActions;
  seen(): Promise<SeenPull>;
  /** Reports a check of its first head, or of `sha`. */
  check(check: TestCheck, sha?: string): Promise<void>;
  /** Pushes one more commit, and waits until the forge has noticed. */
  push(files: Files): Promise<string>;
}

/** One forge for a whole `describe`, with Alice's project, her clone of it, and Bob as a collaborator. */
export function useWorld(start: () => Promise<TestForge>, options: Partial<RepositoryOptions> = {}) {
  let branches = 0;
  const world = {
    ...({} as { forge: TestForge; alice: TestUser; bob: TestUser; project: string; clone: Clone; scratch: string }),

    /** Starts a new branch at the first commit, with nothing staged. */
    async branch(from = "start"): Promise<string> {
      await world.clone.git("switch", "--force", "--no-track", "--create", `topic/${++branches}`, from);
      return `topic/${branches}`;
    },

    /** Alice's pull requests, one for each set of files, from a single push. */
    async openPulls(changes: Files[], fields: Partial<NewPullRequest> = {}): Promise<OpenPull[]> {
      const { forge, clone, project } = world;
      const heads = [];
      for (const files of changes)
        heads.push({ branch: await world.branch(), sha: await clone.commit("Change", files) });
      await clone.git("push", "origin", ...heads.map(({ branch }) => branch));
      const client = clientOf(forge, world.alice);
      const pulls: OpenPull[] = [];
      for (const { branch, sha } of heads) {
        const pull = await client.create(newPull(project, branch, fields));
        if (fields.attributes) await client.applyAttributes(pull, fields.attributes);
        const { url, number } = pull;
        const push = async (files: Files): Promise<string> => {
          await clone.git("switch", "--force", branch);
          const newer = await clone.commit("More", files);
          await clone.git("push", "origin", branch);
          await forge.sawPush(project, number, newer);
          return newer;
        };
        const check = (given: TestCheck, head = sha) => forge.postCheck(project, head, given);
        const seen = async () => (await world.pullsFrom(branch))[0];
        pulls.push({ url, number, branch, sha, push, check, seen, others: forge.on(project, number) });
      }
      return pulls;
    },
    openPull: async (files: Files, fields?: Partial<NewPullRequest>) => (await world.openPulls([files], fields))[0],
    pullsFrom: (branch: string): Promise<SeenPull[]> => world.forge.pulls(world.project, branch),
    writes: (): string[] =>
      world.forge.gateway.requests.map(({ line }) => line).filter((line) => !/^GET|graphql/.test(line)),

    /** The built CLI as that user. The test fails if the token reaches its output or any file that it wrote. */
    cli(user: TestUser, directory?: string) {
      const box = sandbox({
        SMART_COMMIT_PULL_REQUEST_AUTH_TOKEN: user.token,
        SMART_COMMIT_PULL_REQUEST_PROVIDER: world.forge.provider,
        SMART_COMMIT_PULL_REQUEST_REMOTE_HOST: world.forge.url,
      });
      const here = folder(directory ?? box.dir, box.env);
      const outputs: string[] = [];
      onTestFinished(() => expect([...outputs, ...contentsUnder(box.dir)].join()).not.toContain(user.token));
      const watched =
        (run) =>
        async (...args) => {
          const result = await run(...args);
          outputs.push(result.stdout, result.stderr);
          return result;
        };
      return { ...here, run: watched(here.run), answer: watched(here.answer), resume: watched(here.resume) };
    },

    /** Runs the CLI, and has the forge kill it at a request. */
    async killAt(cli: ReturnType<typeof folder>, args: string[], input: string, fault: Fault, signal = "SIGKILL") {
      const { child, done } = cli.start(args, { input });
      const run = (): unknown => child.kill(signal) && done;
      world.forge.gateway.inject({ ...fault, run, reply: "drop" });
      return done;
    },
  };

  beforeAll(async () => {
    const forge = await start();
    const scratch = mkdtempSync(join(tmpdir(), "forge-world-"));
    const [alice, bob] = [await forge.addUser("alice"), await forge.addUser("bob")];
    const project = await forge.addRepository({ owner: alice, collaborators: [bob], ...options });
    const clone = await cloneOf(forge, project, alice, scratch);
    Object.assign(world, { forge, scratch, alice, bob, project, clone });
    await clone.commit("Add the first files", BASE_FILES);
    await clone.git("tag", "start");
    await clone.git("push", "origin", "main");
  });
  beforeEach(() => world.forge.gateway.reset());
  afterAll(async () => {
    rmSync(world.scratch, { recursive: true, force: true });
    await world.forge.stop();
  });
  return world;
}

export function contentsUnder(directory: string): string[] {
  return readdirSync(directory, { recursive: true, encoding: "utf8" })
    .map((name) => join(directory, name))
    .filter((path) => statSync(path).isFile())
    .map((path) => readFileSync(path, "utf8"));
}
