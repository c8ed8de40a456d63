import { describe, expect, it } from "vitest";
import { clientOf, newPull } from "../support/forge/clone.ts";
import { availableForges, startGitHub, startGitLab } from "../support/forge/index.ts";
import { answersFor, BLOCK, briefOf } from "../support/sandbox.ts";
import { JSON_OUTPUT, purposes, set, useWorld, WRITES } from "./world.ts";

const merge = (...args: string[]): string[] => ["pr", "merge", ...args, ...JSON_OUTPUT];

describe.each(availableForges())("merging on $provider", ({ start }) => {
  const world = useWorld(start);
  const alice = () => world.cli(world.alice, world.clone.directory);

  it("gives every reason against it", async () => {
    const [rival, pull] = await world.openPulls([{ "app.txt": "theirs\n" }, { "app.txt": "ours\n" }]);
    await rival.others.merge(world.alice);
    await pull.check({ name: "test", state: "failing" });
    await pull.check({ name: "build", state: "pending" });
    await pull.others.review(world.bob, { verdict: "changes-requested", body: "No" });
    const cli = alice();
    await expect
      .poll(async () => (await cli.run(merge())).json.reasons.join("; "), { timeout: 20_000 })
      .toMatch(/conflicts with main; the check "test" has failed; the check "build" is pending; .* requested changes/);
    await cli.run(["pr", "update", "--draft"]);
    const refused = await cli.run(merge("--wait"));
    expect(refused).toMatchObject({ code: 2, json: { merged: false, error: { code: "NOT_MERGEABLE" } } });
    expect(refused.json.reasons).toContain("it is a draft");
    expect((await pull.seen()).state).toBe("open");
  });

  it("reviews a head whose approval was for another, then merges, retargets and deletes once, however it is killed", async () => {
    const { clone, forge, project } = world;
    const pull = await world.openPull({ "parent.txt": "parent\n" });
    await pull.others.review(world.bob, { verdict: "approved" });
    await pull.push({ "unseen.txt": "nobody has read this\n" });
    const child = await world.branch(pull.branch);
    await clone.commit("Child", { "child.txt": "child\n" });
    await clone.git("push", "origin", child);
    await clientOf(forge, world.alice).create(newPull(project, child, { targetBranch: pull.branch }));

    const cli = alice();
    const pause = await cli.run(merge(pull.url, "--method", "squash"));
    expect(briefOf(pause)).toContain("nobody has read this");
    const resume = ["resume", pause.json.sessionPath, "--answer", "-"];
    const [before, after] = ["before", "after"] as const;
    const kills = [
      [WRITES.merge, before],
      [WRITES.merge, after],
      [WRITES.update, before],
      [WRITES.update, after],
      [WRITES.deleteBranch, before],
      [WRITES.deleteBranch, after],
    ] as const;
    for (const [match, when] of kills)
      expect((await world.killAt(cli, resume, answersFor(pause), { match, when })).signal, `${when} ${match}`).toBe(
        "SIGKILL",
      );
    forge.gateway.reset();
    expect((await cli.resume(pause)).json).toMatchObject({ status: "ok", merged: true, branchDeleted: true });
    expect(world.writes()).toEqual([]);
    expect(await world.pullsFrom(child)).toMatchObject([{ state: "open", targetBranch: "main" }]);
    expect(await clone.git("ls-remote", "origin", pull.branch)).toBe("");
  });
});

describe("merging on any forge", () => {
  const world = useWorld(startGitHub);
  const alice = () => world.cli(world.alice, world.clone.directory);

  it("merges only the head that it checked", async () => {
    const [cli, pull] = [alice(), await world.openPull({ "checked.txt": "a\n" })];
    await pull.others.review(world.bob, { verdict: "approved" });
    expect((await cli.run(merge("--dry-run"))).json).toMatchObject({
      status: "ok",
      merged: false,
      reviewedBy: "approval",
    });
    world.forge.gateway.inject({ match: WRITES.merge, run: () => pull.push({ "late.txt": "slipped in\n" }) });
    const moved = await cli.run(merge());
    expect(moved.json.error.code).toBe("REPOSITORY_MOVED");
    const pause = await cli.resume(moved);
    expect(briefOf(pause)).toContain("slipped in");

    await pull.others.review(world.bob, { verdict: "approved" });
    expect((await cli.answer(pause, { "code-review": BLOCK })).json.error.code).toBe("REVIEW_BLOCKED");
    expect((await pull.seen()).state).toBe("open");
  });

  it("reads only what has no receipt, keeps the answer through a refusal, and waits for a check", async () => {
    const [cli, pull] = [alice(), await world.openPull({ "read.txt": "read before\n" })];
    await cli.answer(await cli.run(["review", ...JSON_OUTPUT]));
    expect((await cli.run(merge("--dry-run"))).json.reviewedBy).toBe("receipts");
    const newer = await pull.push({ "unread.txt": "not read yet\n" });
    const pause = await cli.run(merge());
    expect(purposes(pause)).toEqual(["code-review"]);
    expect(briefOf(pause)).toMatch(/^(?!.*read before).*not read yet/s);

    await pull.check({ name: "test", state: "pending" }, newer);
    expect((await cli.answer(pause)).json.error).toMatchObject({
      code: "NOT_MERGEABLE",
      hint: expect.stringContaining("--wait"),
    });
    await pull.check({ name: "test", state: "passing" }, newer);
    expect((await cli.resume(pause)).json).toMatchObject({ merged: true, reviewedBy: "review", checks: "passing" });
    expect((await cli.run(merge())).json.summary).toContain("merged already");
    await world.clone.commit("Afterwards", { "after.txt": "a\n" });
    expect((await cli.run(merge())).json.reasons).toEqual([expect.stringContaining("without the later commits")]);
  });

  it("waits for a pending check", async () => {
    const [cli, pull] = [alice(), await world.openPull({ "waited.txt": "a\n" })];
    await pull.others.review(world.bob, { verdict: "approved" });
    await pull.check({ name: "test", state: "pending" });
    const waiting = cli.start(merge("--wait"));
    waiting.child.stderr.once("data", () => pull.check({ name: "test", state: "passing" }));
    expect((await waiting.done).json).toMatchObject({ merged: true, checks: "passing" });
  });

  it("refuses to leave an unpushed commit behind, a token without the right, and a closed pull request", async () => {
    const [cli, pull] = [alice(), await world.openPull({ "left.txt": "a\n" })];
    await pull.others.review(world.bob, { verdict: "approved" });
    await world.clone.commit("The fix", { "left.txt": "b\n" });
    expect((await cli.run(merge())).json.reasons).toEqual([`${pull.branch} has 1 commit that it lacks`]);
    const weak = await world.cli(await world.forge.readOnly(world.alice)).run(merge(pull.url));
    expect(weak).toMatchObject({
      code: 4,
      json: { merged: false, error: { message: expect.stringContaining("permission") } },
    });
    await pull.others.close();
    expect((await cli.run(merge())).json.reasons).toEqual(["it is closed"]);
  });

  it("does not merge a commit that a rewrite has taken off the branch", async () => {
    const [cli, pull] = [alice(), await world.openPull({ "wanted.txt": "a\n" })];
    await pull.push({ "unwanted.txt": "b\n" });
    await pull.others.review(world.bob, { verdict: "approved" });
    await cli.answer(await cli.json("rewrite", "HEAD~2"), {
      "rewrite-plan": { commits: [{ changes: ["k1"] }], skip: ["k2"] },
    });
    cli.git("clean", "-f");
    expect((await cli.json("status")).json.next).toMatch(/ push$/);
    expect((await cli.run(merge())).json).toMatchObject({
      merged: false,
      reasons: [expect.stringContaining("took off")],
    });
  });

  it("does not merge into a parent branch that was merged and left standing", async () => {
    const { clone } = world;
    const [cli, parent] = [alice(), await world.openPull({ "below.txt": "below\n" })];
    const child = await world.branch(parent.branch);
    await clone.commit("Above", { "above.txt": "above\n" });
    await cli.run(["pr", "create", "--description", "Above"]);
    await parent.others.merge(world.bob, "squash");
    expect((await cli.run(merge())).json.reasons).toEqual([expect.stringContaining("merged into main already")]);
    expect((await cli.run(["status", ...JSON_OUTPUT])).json.next).toMatch(/update --target-branch main$/);
    await cli.run(["pr", "update", "--target-branch", "main"]);
    await cli.run(["sync"]);
    expect(await clone.git("diff", "--name-only", "origin/main", child)).toBe("above.txt");
  });

  it("does not use an admin's power to pass the rules, by itself either", async () => {
    const [cli, pull] = [alice(), await world.openPull({ "ruled.txt": "a\n" })];
    await world.forge.protect(world.project, "main", { requiredChecks: ["test"], requiredApprovals: 1 });
    expect((await cli.run(merge())).json.reasons).toEqual([
      'the check "test" is pending: it is required, and has not reported',
      "it needs an approving review",
    ]);
    const auto = await cli.answer(
      await cli.run(["pr", "review", pull.url, ...set("pullRequestReview.autoMerge=true")]),
    );
    expect(auto.json).toMatchObject({ merged: false, warnings: [expect.stringContaining("approving review")] });
    expect((await pull.seen()).state).toBe("open");
  });
});

describe.each([
  ["queue", startGitHub],
  ["train", startGitLab],
])("a merge %s", (_, start) => {
  const world = useWorld(start);

  it("is joined, and the branch goes only once it has merged", async () => {
    const [cli, pull] = [world.cli(world.alice, world.clone.directory), await world.openPull({ "a.txt": "a\n" })];
    await world.forge.protect(world.project, "main", { queue: true });
    await pull.others.review(world.bob, { verdict: "approved" });
    expect((await cli.run(merge())).json).toMatchObject({
      status: "ok",
      queued: true,
      merged: false,
      branchDeleted: false,
    });
    expect(await pull.seen()).toMatchObject({ state: "open", isQueued: true });
    const waiting = cli.start(merge("--wait"));
    waiting.child.stderr.once("data", () => world.forge.runQueue(world.project));
    expect((await waiting.done).json).toMatchObject({ merged: true, branchDeleted: true });
  });
});
