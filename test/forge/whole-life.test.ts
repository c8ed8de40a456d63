import { describe, expect, it } from "vitest";
import { cloneOf } from "../support/forge/clone.ts";
import { availableForges } from "../support/forge/index.ts";
import { briefOf, requestsOf } from "../support/sandbox.ts";
import { JSON_OUTPUT, purposes, set, useWorld } from "./world.ts";

// Once her clone is set up, Alice uses neither git nor the forge's API: only an editor and the CLI.

const ANSWERS = {
  "branch-name": "feat/total",
  "commit-plan": (request) => ({
    commits: [{ message: "feat: add a total", changes: request.changes.map(({ id }) => id) }],
  }),
};

describe.each(availableForges())("a change's whole life on $provider", ({ provider, start }) => {
  const world = useWorld(start);

  async function freshAlice() {
    const clone = await cloneOf(world.forge, world.project, world.alice, world.scratch);
    await clone.git("pull", "--set-upstream", "origin", "main");
    const cli = world.cli(world.alice, clone.directory);
    const identity = { env: { GIT_AUTHOR_EMAIL: world.alice.email } };
    const run = (...args: string[]) => cli.run([...args, ...JSON_OUTPUT], identity);
    const answer = (pause, answers = {}) => cli.answer(pause, { ...ANSWERS, ...answers }, [], identity);
    return { ...cli, run, answer, next: async () => (await run("status", "--wait", "--timeout", "20")).json.next };
  }
  const check = (sha: string, state: "passing" | "failing", text = "") =>
    world.forge.postCheck(world.project, sha, { name: "test", state, summary: text, log: text });

  it("goes from an edit on the trunk through review, a failed check and a moved target to the merge", async () => {
    const [alice, bob] = [await freshAlice(), world.cli(world.bob)];
    alice.write("total.js", "export const total = (a, b) =>\n  a - b;\n");
    alice.write("untouched.js", "export const kept = true;\n");
    const shipped = (await alice.answer(await alice.run("ship"))).json;
    const { url } = shipped.pullRequestCreation;
    expect(shipped.pullRequestCreation).toMatchObject({
      status: "created",
      sourceBranch: "feat/total",
      targetBranch: "main",
    });

    const finding = { severity: "P1", message: "It subtracts.", filePath: "total.js", lineNumber: 2 };
    const review = ["pr", "review", url, ...set("pullRequestReview.autoApprove=true")];
    await bob.answer(await bob.run(review), {
      "code-review": { score: 5, summary: "Wrong sign.", details: [finding] },
    });
    await check(shipped.commitSha, "failing", "AssertionError: expected -1 to be 3");
    expect(await alice.next()).toMatch(/pull-request address$/);

    const brief = await alice.run("pr", "address");
    expect(briefOf(brief)).toMatch(/It subtracts.*expected -1 to be 3/s);
    alice.write("total.js", "export const total = (a, b) =>\n  a + b;\n");
    const replies = [{ thread: requestsOf(brief)[0].threads[0].id, body: "It adds now.", resolve: true }];
    const fixed = (await alice.answer(await alice.answer(brief, { "pr-address": { replies } }))).json;
    expect(fixed).toMatchObject({
      status: "ok",
      didPush: true,
      threads: [{ reply: "posted", resolved: provider !== "gitea" }],
    });

    const second = await bob.run(review);
    expect(briefOf(second)).toMatch(/^(?!.*const kept).*It adds now.*\+ {2}a \+ b/s);
    expect((await bob.answer(second)).json).toMatchObject({ approved: true, reviewedSince: shipped.commitSha });
    expect((await alice.run("pr", "merge")).json.reasons).toEqual([expect.stringContaining("pending")]);
    await check(fixed.commitSha, "passing");

    await (await world.openPull({ "moved.txt": "The target has moved.\n" })).others.merge(world.bob);
    expect((await alice.run("sync")).json.status).toBe("ok");
    expect(alice.read("moved.txt")).toContain("moved");
    const local = (await alice.run("status")).json;
    expect(local).toMatchObject({ behind: 0, unreviewedFiles: [], next: expect.stringMatching(/ push$/) });
    expect((await alice.run("push")).json).toMatchObject({ status: "passed", didPush: true });
    await check(alice.git("rev-parse", "HEAD"), "passing");
    expect(await alice.next()).toMatch(/pull-request merge$/);

    expect((await alice.run("pr", "merge")).json).toMatchObject({ merged: true, branchDeleted: true });
    expect(await world.pullsFrom("feat/total")).toMatchObject([{ state: "merged" }]);
    expect((await alice.run("status")).json).toMatchObject({
      pullRequest: { state: "merged" },
      next: "git switch main",
    });
  }, 180_000);

  it("takes a stack of two to its merge, with the parent squashed", async () => {
    const alice = await freshAlice();
    const ship = async (branch: string, file: string, text: string) => {
      alice.write(file, text);
      const pause = await alice.run("ship", "--branch", branch);
      return { brief: briefOf(pause), ...(await alice.answer(pause)).json.pullRequestCreation };
    };
    const parent = await ship("stack/parent", "stack.txt", "first\n");
    alice.write("stack.txt", "first\nsecond\n");
    await alice.answer(await alice.run("ship"));
    const child = await ship("stack/child", "child.txt", "the child's line\n");
    expect(child).toMatchObject({ status: "created", targetBranch: "stack/parent" });
    expect(child.brief).not.toContain("stack.txt");
    expect(briefOf(await alice.run("review"))).not.toContain("stack.txt");

    const merged = await alice.run("pr", "merge", parent.url, "--method", "squash");
    // GitLab has retargeted the child by itself.
    const retargeted = provider === "gitlab" ? [] : [child.url];
    expect(merged.json).toMatchObject({ merged: true, reviewedBy: "receipts", retargeted });
    expect((await alice.run("sync")).json.status).toBe("ok");
    expect(alice.git("diff", "--name-only", "origin/main", "HEAD")).toBe("child.txt");
    expect(alice.git("rev-list", "--count", "origin/main..HEAD")).toBe("1");
    const pushed = await alice.run("push");
    expect({ turns: purposes(pushed), didPush: pushed.json.didPush }).toEqual({ turns: [], didPush: true });

    expect(await alice.next()).toMatch(/pull-request merge$/);
    expect((await alice.run("pr", "merge")).json.merged).toBe(true);
    expect(await world.pullsFrom("stack/child")).toMatchObject([{ state: "merged", targetBranch: "main" }]);
  }, 180_000);
});
