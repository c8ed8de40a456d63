import { describe, expect, it } from "vitest";
import { json } from "../../support/forge/gateway.ts";
import { startGitHub, startGitLab } from "../../support/forge/index.ts";
import { callApi, useClients } from "./world.ts";

// Replies that the doubles do not give by themselves. Each starts as the double's own, and is then edited.

function editReply(world, match: RegExp, edit) {
  world.forge.gateway.inject({ match, times: 10, edit });
}

const states = ({ checks }) => Object.fromEntries(checks.map(({ name, state }) => [name, state]));

describe("GitHub", () => {
  const world = useClients(startGitHub);
  const post = (pull, name, state) => world.forge.postCheck(world.project, pull.headSha, { name, state, log: name });
  const editHead = (edit) =>
    editReply(world, /statusCheckRollup/, (reply) =>
      edit(reply.data.repository.pullRequest.head.nodes[0].commit, reply),
    );

  it("sends a mutation once, and fails it on an error beside its data", async () => {
    const { pull } = await world.open();
    const { gateway } = world.forge;
    gateway.inject({ match: /mutation/, reply: json(502, {}) });
    await expect(world.client.update(pull, { draft: true })).rejects.toThrow("HTTP 502");
    expect(gateway.requests.filter(({ line }) => line.includes("graphql"))).toHaveLength(1);
    editReply(world, /mutation/, (reply) => Object.assign(reply, { errors: [{ message: "Not on this plan" }] }));
    await expect(world.client.update(pull, { draft: true })).rejects.toThrow("Not on this plan");
  });

  it("does not take a partly failed read for a clean standing", async () => {
    const { pull } = await world.open();
    editHead((_, reply) => Object.assign(reply, { errors: [{ message: "Timed out", path: ["repository"] }] }));
    await expect(world.client.standing(pull)).rejects.toThrow("Timed out");
  });

  it("counts only the latest run of a job, and waits for a workflow whose next job has not begun", async () => {
    const { pull } = await world.open();
    await post(pull, "test", "passing");
    editHead(({ statusCheckRollup: { contexts }, checkSuites }) => {
      const [run] = contexts.nodes;
      contexts.nodes.push({ ...run, databaseId: 1, conclusion: "CANCELLED" });
      checkSuites.nodes.push({ status: "IN_PROGRESS", ...run.checkSuite }, { status: "QUEUED", workflowRun: null });
    });
    expect(states(await world.client.standing(pull))).toEqual({ test: "passing", CI: "pending" });
  });

  it("reads the jobs of Actions when the token may not read check runs", async () => {
    const { pull } = await world.open();
    await post(pull, "test", "passing");
    editHead(({ statusCheckRollup }, reply) => {
      Object.assign(statusCheckRollup, { state: "FAILURE" }).contexts.nodes = [null, null];
      reply.errors = [
        { type: "FORBIDDEN", message: "Not accessible", path: ["head", "statusCheckRollup", "contexts"] },
      ];
    });
    const standing = await world.client.standing(pull);
    expect(states(standing)).toEqual({ test: "passing", "(checks that this token may not read)": "failing" });
    expect(await world.client.streamLog(standing.checks[0].log, () => {})).toBe("whole");
  });

  it("does not merge a branch that is behind, though an admin could", async () => {
    const { pull, seen } = await world.open();
    editReply(world, /mergeStateStatus/, ({ data }) =>
      Object.assign(data.repository.pullRequest, { mergeStateStatus: "BEHIND" }),
    );
    await expect(world.client.merge(pull, false)).rejects.toThrow("behind its target");
    expect((await seen()).state).toBe("open");
  });

  it("keeps a branch if a pull request into it cannot be retargeted", async () => {
    const parent = await world.open();
    const child = await world.open({ "child.txt": "child\n" }, { targetBranch: parent.branch });
    await world.client.merge(parent.pull, false);
    world.forge.gateway.inject({ match: /^PATCH/, reply: json(422, { message: "Locked" }) });
    expect((await world.client.retireBranch(parent.pull)).keptBecause).toContain("Locked");
    expect(await child.seen()).toMatchObject({ state: "open", targetBranch: parent.branch });
  });
});

describe("GitLab", () => {
  const world = useClients(startGitLab);
  const post = (sha, name, state) => world.forge.postCheck(world.project, sha, { name, state, log: name });
  const editPipeline = (fields) =>
    editReply(world, /^GET \S+\/merge_requests\/\d+ /, (request) => Object.assign(request.head_pipeline, fields));

  it("lets a job fail or wait for a click if it is allowed to, and sees a pipeline that failed by itself", async () => {
    const { pull } = await world.open();
    await post(pull.headSha, "test", "passing");
    editPipeline({ status: "failed" });
    editReply(world, /\/jobs\?/, (jobs) =>
      jobs.push(
        { id: 1, name: "flaky", status: "failed", allow_failure: true },
        { id: 2, name: "deploy", status: "manual", allow_failure: true },
      ),
    );
    const expected = { test: "passing", flaky: "neutral", deploy: "neutral", pipeline: "failing" };
    expect(states(await world.client.standing(pull))).toEqual(expected);
  });

  it("follows a failed trigger to the job that failed", async () => {
    const [{ pull }, other] = [await world.open(), await world.open()];
    await post(pull.headSha, "test", "passing");
    await post(other.pull.headSha, "inner", "failing");
    const requests = `/projects/${encodeURIComponent(world.project)}/merge_requests`;
    const [downstream_pipeline] = await callApi(
      world.forge,
      world.alice,
      "GET",
      `${requests}/${other.pull.number}/pipelines`,
    );
    world.forge.gateway.inject({
      match: /bridges/,
      reply: json(200, [{ id: 1, name: "child", status: "failed", downstream_pipeline }]),
    });
    const standing = await world.client.standing(pull);
    expect(states(standing)).toEqual({ test: "passing", child: "failing", "child / inner": "failing" });
    expect(await world.client.streamLog(standing.checks.at(-1).log, () => {})).toBe("whole");
  });

  it("takes a merged-results pipeline for the head's only if it merged that head", async () => {
    const { pull } = await world.open();
    await post(pull.headSha, "test", "passing");
    editPipeline({ sha: "abc", ref: `refs/merge-requests/${pull.number}/merge` });
    for (const [merged, state] of [
      [pull.headSha, "passing"],
      ["older", "pending"],
    ]) {
      world.forge.gateway.inject({ match: /commits\/abc /, reply: json(200, { parent_ids: ["target", merged] }) });
      expect(states(await world.client.standing(pull))).toEqual({ test: state });
    }
  });

  it("retargets first when the merge request itself asks for its branch to be removed", async () => {
    const parent = await world.open(undefined, { removeSourceBranch: true });
    const child = await world.open({ "child.txt": "child\n" }, { targetBranch: parent.branch });
    await expect(world.client.merge(parent.pull, false, "rebase")).rejects.toThrow("only merge or squash");
    await world.client.merge(parent.pull, false);
    expect(await child.seen()).toMatchObject({ state: "open", targetBranch: parent.target });
    expect(await world.client.branch(world.project, parent.branch)).toBeUndefined();
  });
});
