import { describe, expect, it } from "vitest";
import { checksState } from "../../../src/forge/checks.ts";
import { clientOf } from "../../support/forge/clone.ts";
import { failNextJob } from "../../support/forge/gitea-runner.ts";
import { availableForges } from "../../support/forge/index.ts";
import { CHANGE, START, useClients } from "./world.ts";

describe.each(availableForges())("the standing of a pull request on $provider", ({ provider, start }) => {
  const world = useClients(start);
  const post = (sha, name, state, more = {}) => world.forge.postCheck(world.project, sha, { name, state, ...more });
  async function checks(pull) {
    const standing = await world.client.standing(pull);
    return Object.fromEntries(standing.checks.map(({ name, state, awaited }) => [name, awaited ?? state]));
  }

  it("has the checks of the head, and awaits those of the head before", async () => {
    const { pull, push, others } = await world.open();
    // Gitea's record of pushes is mixed with the comments, and must be read past its first page.
    for (let n = 0; n < 51; n++) await others.comment(world.bob, `Comment ${n}`);
    const listed = async () => (await world.client.checksOf([pull]))[0];
    expect([await checks(pull), await listed()]).toEqual([{}, "none"]);
    await post(pull.headSha, "build", "passing", { log: "ok" });
    await post(pull.headSha, "lint", "failing", { summary: "2 problems" });
    expect([await checks(pull), await listed()]).toEqual([{ build: "passing", lint: "failing" }, "failing"]);

    await world.clone.commit("A commit that is never a head", { "a.txt": "a\n" });
    const second = await push({ "b.txt": "b\n" });
    await expect.poll(() => checks(pull)).toEqual({ build: "on-previous-head", lint: "on-previous-head" });
    expect(await listed()).toBe("pending");
    await post(second, "build", "passing", { log: "ok" });
    expect(await checks(pull)).toEqual({ build: "passing", lint: "on-previous-head" });
    await post(second, "lint", "passing");
    await post(second, "docs", "neutral");
    expect([await checks(pull), await listed()]).toEqual([
      { build: "passing", lint: "passing", docs: "neutral" },
      "passing",
    ]);

    const third = await push({ "c.txt": "c\n" });
    await expect.poll(async () => Object.keys(await checks(pull)).sort()).toEqual(["build", "docs", "lint"]);
    await post(third, "renamed", "passing");
    await push({ "c.txt": "amended\n" }, "--amend");
    await expect.poll(() => checks(pull)).toEqual({ renamed: "on-previous-head" });
    expect(await listed()).toBe("pending");
  });

  it("reads checks beyond the first page", async () => {
    const { pull } = await world.open();
    await post(pull.headSha, "first", "failing");
    for (let n = 0; n < (provider === "gitea" ? 51 : 101); n++) await post(pull.headSha, `job ${n}`, "passing");
    await post(pull.headSha, "last", "failing");
    expect(await checks(pull)).toMatchObject({ first: "failing", last: "failing" });
  });

  it("says who approved which head, and whose request for changes still stands", async () => {
    const { pull, push, others } = await world.open();
    const { bob, client } = world;
    await others.review(bob, { verdict: "changes-requested", comments: [{ path: "app.txt", line: 10, body: "No" }] });
    await others.review(bob, { body: "One more thought" });
    await others.review(world.alice, { verdict: "pending", comments: [{ path: "app.txt", line: 20, body: "Draft" }] });
    expect(await client.standing(pull)).toMatchObject({
      changesRequestedBy: [bob.login],
      approvals: [],
      openThreads: 1,
    });

    await others.review(bob, { verdict: "approved" });
    await others.review(await world.forge.addUser("stranger"), { verdict: "approved" });
    const newer = await push({ "a.txt": "a\n" });
    const { approvals, ...rest } = await client.standing(pull);
    expect(rest).toMatchObject({
      pull: { headSha: newer },
      changesRequestedBy: [],
      hasConflicts: false,
      queue: "none",
    });
    expect(approvals.filter(({ counts }) => counts)).toEqual([{ login: bob.login, sha: pull.headSha, counts: true }]);
  });

  it("sees a conflict", async () => {
    const { pull, target } = await world.open();
    await world.clone.git("switch", "--detach", "main");
    await world.clone.commit("Rival", { "app.txt": START.replace("line 10\n", "TEN\n") });
    await world.clone.git("push", "origin", `HEAD:${target}`);
    await expect.poll(async () => (await world.client.standing(pull)).hasConflicts, { timeout: 20_000 }).toBe(true);
  });

  if (provider !== "gitea") {
    it("takes three round trips from a branch's name, and five with 30 threads and three logs", async () => {
      const files = Object.fromEntries(Array.from({ length: 30 }, (_, n) => [`file${n}.txt`, "new\n"]));
      const { pull, branch, others } = await world.open({ ...CHANGE, ...files });
      const { project, forge } = world;
      await others.review(world.bob, { comments: Object.keys(files).map((path) => ({ path, line: 1, body: "Why?" })) });
      for (const name of ["a", "b", "c"]) await post(pull.headSha, name, "failing", { log: `log of ${name}` });
      async function find(client) {
        forge.gateway.reset();
        forge.gateway.latencyMs = 400;
        const route = { project, sourceProject: project, sourceBranch: branch, targetBranch: "" };
        return (await Promise.all([client.findLatest(route), client.project(project)]))[0];
      }

      let client = clientOf(forge, world.alice);
      await client.standing(await find(client));
      expect(forge.gateway.roundTrips()).toBeLessThanOrEqual(3);

      client = clientOf(forge, world.alice);
      const found = await find(client);
      const [standing, { threads }] = await Promise.all([client.standing(found), client.feedback(found)]);
      const logs = standing.checks.map(() => "");
      await Promise.all(
        standing.checks.map(({ log }, n) => client.streamLog(log, (chunk) => (logs[n] += Buffer.from(chunk)))),
      );
      expect(forge.gateway.roundTrips()).toBeLessThanOrEqual(5);
      expect([threads.length, logs]).toEqual([30, ["log of a", "log of b", "log of c"]]);
    });
  }

  if (provider === "gitea") {
    it("gives the log of a job of its Actions, which meets a required glob", async () => {
      const workflow = "name: CI\non: pull_request\njobs:\n  unit:\n    runs-on: test\n    steps:\n      - run: make\n";
      const { pull, target } = await world.open({ ".gitea/workflows/ci.yml": workflow });
      await world.forge.protect(world.project, target, { requiredChecks: ["CI*{unit,other} (*)", "Deploy / *"] });
      await failNextJob(world.forge, world.project, world.alice, ["Building", "error: no rule"]);
      const expected = { "CI / unit (pull_request)": "failing", "Deploy / *": "required" };
      await expect.poll(() => checks(pull), { timeout: 10_000 }).toEqual(expected);
      let log = "";
      const [check] = (await world.client.standing(pull)).checks;
      expect(await world.client.streamLog(check.log, (chunk) => (log += Buffer.from(chunk)))).toBe("whole");
      expect(log).toMatch(/Building\n.*error: no rule/);
    });
  }

  it("awaits a required check, and names the rule that blocks", async () => {
    const { pull, target } = await world.open();
    await world.forge.protect(world.project, target, { requiredChecks: ["test", "lint"], requiredApprovals: 1 });
    const standing = await world.client.standing(pull);
    const required = provider === "gitlab" ? ["pipeline"] : ["test", "lint"];
    expect(standing.checks).toEqual(required.map((name) => ({ name, state: "pending", awaited: "required" })));
    expect(standing.blockers).toEqual([expect.stringMatching(/needs .*approv/)]);
    expect(await world.client.branch(world.project, target)).toMatchObject({ isProtected: true });
    expect(await world.client.branch(world.project, "no/such")).toBeUndefined();
  });
});

it("does not call skipped checks passing", () => expect(checksState([{ state: "neutral" }])).toBe("none"));
