import { describe, expect, it } from "vitest";
import { json } from "../support/forge/gateway.ts";
import { availableForges, startGitHub } from "../support/forge/index.ts";
import { repo } from "../support/sandbox.ts";
import { JSON_OUTPUT, useWorld } from "./world.ts";

const STATUS = ["status", ...JSON_OUTPUT];

describe("status with no forge", () => {
  it("follows the work from an edit to its push, and changes nothing", async () => {
    const here = repo();
    const remote = here.remote();
    const status = async () => (await here.run(STATUS)).json;
    here.write("new file.txt", "new\n");
    const before = here.status();
    expect(await status()).toMatchObject({
      ...{ status: "ok", branch: "work", ahead: 0, behind: 0, pullRequest: null, warnings: [], sessionPath: null },
      ...{
        uncommittedFiles: ["new file.txt"],
        unreviewedFiles: ["new file.txt"],
        next: expect.stringMatching(/ ship$/),
      },
    });
    expect(here.status()).toBe(before);

    await here.answer(await here.run(["review", ...JSON_OUTPUT]));
    here.commit({ "new file.txt": "new\n", "other.txt": "other\n" });
    here.write(".env", "A=1\n");
    expect(await status()).toMatchObject({ ahead: 1, uncommittedFiles: [".env"], unreviewedFiles: ["other.txt"] });

    here.git("push", "-q", "origin", "work");
    const theirs = remote.git("commit-tree", "-p", "work", "-m", "Theirs", "work^{tree}");
    remote.git("update-ref", "refs/heads/work", theirs);
    here.git("fetch", "-q");
    expect(await status()).toMatchObject({ ahead: 0, behind: 1, next: expect.stringMatching(/ sync$/) });
    expect((await here.run(["status"])).stdout).toMatch(
      /^On work, for main: 0 commits to push, 1 to take in.*\nNext: .* sync\n$/s,
    );
  });

  it("works before the first commit and on a detached HEAD, and names a wrong time limit", async () => {
    const empty = repo({ files: null, branch: "main" });
    empty.write("a.txt", "a\n");
    expect((await empty.run(STATUS)).json).toMatchObject({ branch: "main", next: expect.stringMatching(/ commit$/) });
    const detached = repo();
    detached.git("switch", "--detach");
    expect((await detached.run(STATUS)).json).toMatchObject({ status: "ok", branch: null });
    expect((await detached.run([...STATUS, "--wait", "--timeout", "soon"])).code).toBe(3);
  });
});

describe.each(availableForges())("status on $provider", ({ provider, start }) => {
  const world = useWorld(start);

  it("takes neither no checks nor the previous head's for green, and names the next command", async () => {
    const [cli, pull] = [world.cli(world.alice, world.clone.directory), await world.openPull({ "a.txt": "a\n" })];
    const status = async (...args: string[]) => (await cli.run([...STATUS, ...args])).json;
    expect((await status()).pullRequest).toMatchObject({
      url: pull.url,
      state: "open",
      checks: "none",
      openThreads: 0,
    });

    await pull.check({ name: "lint", state: "passing" });
    await pull.check({ name: "test", state: "failing" });
    await pull.others.review(world.bob, {
      verdict: "changes-requested",
      body: "No",
      comments: [{ path: "a.txt", line: 1, body: "Why" }],
    });
    expect(await status()).toMatchObject({
      pullRequest: { checks: "failing", failedChecks: ["test"], changesRequestedBy: [world.bob.login], openThreads: 1 },
      next: expect.stringMatching(/pull-request address$/),
    });

    await pull.others.reply(world.alice, { path: "a.txt", line: 1 }, "Because");
    const newer = await pull.push({ "a.txt": "b\n" });
    await pull.others.review(world.bob, { verdict: "approved" });
    expect(await status()).toMatchObject({
      pullRequest: { checks: "pending", failedChecks: [] },
      next: expect.stringMatching(/status --wait$/),
    });

    await pull.check({ name: "lint", state: "passing" }, newer);
    await pull.check({ name: "test", state: "pending" }, newer);
    const waiting = cli.start([...STATUS, "--wait"]);
    waiting.child.stderr.once("data", () => pull.check({ name: "test", state: "passing" }, newer));
    expect((await waiting.done).json).toMatchObject({
      pullRequest: { checks: "passing", approvedBy: [world.bob.login], changesRequestedBy: [], hasConflicts: false },
      next: expect.stringMatching(/pull-request merge$/),
    });
    const outside = (await world.cli(world.bob).run([...STATUS, pull.url])).json;
    expect(outside).toMatchObject({ branch: null, pullRequest: { checks: "passing" } });
  });

  it.skipIf(provider === "gitea")("takes three round trips", async () => {
    const [cli, pull] = [world.cli(world.alice, world.clone.directory), await world.openPull({ "a.txt": "a\n" })];
    await pull.check({ name: "test", state: "failing" });
    world.forge.gateway.reset();
    world.forge.gateway.latencyMs = 150;
    expect((await cli.run(STATUS)).json.pullRequest.checks).toBe("failing");
    expect(world.forge.gateway.roundTrips()).toBeLessThanOrEqual(3);
  });
});

describe("status on any forge", () => {
  const world = useWorld(startGitHub);
  const alice = () => world.cli(world.alice, world.clone.directory);
  const LOOK = /^GET \S+\/pulls\/\d+(?: |$)/;
  const looks = () => world.forge.gateway.requests.filter(({ line }) => LOOK.test(line));

  it("backs off while it waits, and returns at its time limit", async () => {
    const pull = await world.openPull({ "a.txt": "a\n" });
    await pull.check({ name: "slow", state: "pending" });
    world.forge.gateway.reset();
    const done = await alice().run([...STATUS, "--wait", "--timeout", "4"]);
    expect(done).toMatchObject({
      code: 0,
      json: { pullRequest: { checks: "pending" }, warnings: [expect.stringContaining("time limit")] },
    });
    expect(done.stderr).toMatch(/in 1 s.*in 2 s/s);
    expect(looks().length).toBeLessThanOrEqual(4);
  });

  it("sends nothing more while a rate limit lasts", async () => {
    const pull = await world.openPull({ "a.txt": "a\n" });
    await pull.check({ name: "slow", state: "pending" });
    world.forge.gateway.reset();
    world.forge.gateway.inject({ match: LOOK, skip: 1, times: 9, reply: json(429, {}, { "retry-after": "900" }) });
    const done = await alice().run([...STATUS, "--wait"]);
    expect(done.json).toMatchObject({
      pullRequest: { checks: "pending" },
      warnings: [expect.stringContaining("15 minutes")],
    });
    expect(looks()).toHaveLength(2);
  });

  it("gives the local facts when the forge is down, and ignores an old pull request of the same name", async () => {
    const pull = await world.openPull({ "old.txt": "old\n" });
    await pull.others.merge(world.alice, "squash");
    expect((await alice().run(STATUS)).json).toMatchObject({
      pullRequest: { state: "merged" },
      next: "git switch main",
    });
    await world.clone.git("reset", "--hard", "start");
    expect((await alice().run(STATUS)).json.pullRequest).toBeNull();
    world.forge.gateway.inject({ match: /./, reply: json(403, { message: "SSO required" }), times: 9 });
    expect(await alice().run(STATUS)).toMatchObject({
      code: 0,
      json: { branch: pull.branch, warnings: [expect.stringContaining("SSO")] },
    });
  });
});
