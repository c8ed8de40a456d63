import { describe, expect, it } from "vitest";
import { inert } from "../../../src/forge/inert.ts";
import { clientOf, NO_ATTRIBUTES } from "../../support/forge/clone.ts";
import { availableForges } from "../../support/forge/index.ts";
import { CHANGE, callApi, useClients } from "./world.ts";

describe.each(availableForges())("editing and merging on $provider", ({ provider, start }) => {
  const world = useClients(start);
  const hasBranch = async (name) => (await world.clone.git("ls-remote", "origin", `refs/heads/${name}`)) !== "";

  it("changes only what it is asked to", async () => {
    const { pull, seen } = await world.open(CHANGE, { draft: true, description: "Old" });
    const { client } = world;
    let now = await client.update(pull, { title: inert("New title", "typed") });
    expect(await seen()).toMatchObject({ title: expect.stringMatching(/New title$/), draft: true, description: "Old" });
    now = await client.update(now, { draft: false, description: inert("", "typed"), targetBranch: "main" });
    const ready = { title: "New title", draft: false, description: "", targetBranch: "main" };
    expect([now, await seen(), await client.update(now, { draft: false })]).toMatchObject([ready, ready, ready]);

    await expect(client.update(now, { title: inert("Lost", "typed"), targetBranch: "nowhere" })).rejects.toThrow(
      /HTTP 4/,
    );
    expect(await seen()).toMatchObject(ready);
    expect([await client.update(now, { draft: true }), await seen()]).toMatchObject([{ draft: true }, { draft: true }]);
  });

  it("squashes a stack's parent, and retargets the child before the branch goes", async () => {
    const { client, project, clone } = world;
    const parent = await world.open();
    const child = await world.open({ "child.txt": "child\n" }, { targetBranch: parent.branch });
    expect(await client.listOpen(project, { targetBranch: parent.branch })).toMatchObject([{ url: child.pull.url }]);
    expect(await client.listOpen(project, { sourceBranch: parent.branch })).toMatchObject([{ url: parent.pull.url }]);

    expect(await client.merge(parent.pull, true, "squash")).toBe("merged");
    expect(await child.seen()).toMatchObject({ state: "open", targetBranch: parent.target });
    expect(await hasBranch(parent.branch)).toBe(false);
    expect(await client.retireBranch(parent.pull)).toEqual({ retargeted: [] });
    await clone.git("fetch", "origin", parent.target);
    expect(await clone.git("log", "-1", "--format=%P", "FETCH_HEAD")).toBe(await clone.git("rev-parse", "main"));

    const route = { project, sourceProject: project, sourceBranch: parent.branch, targetBranch: "" };
    expect(await client.findOpen(route)).toBeUndefined();
    const merged = { state: "merged", sourceBranch: parent.branch, headSha: parent.pull.headSha };
    expect([await client.findLatest(route), (await client.standing(parent.pull)).pull]).toMatchObject([merged, merged]);
  });

  it("keeps a branch that was pushed to after the merge", async () => {
    const { pull, branch } = await world.open();
    await world.client.merge(pull, false);
    const late = await world.clone.commit("Late", { "late.txt": "late\n" });
    await world.clone.git("push", "origin", branch);
    expect((await world.client.retireBranch(pull)).keptBecause).toContain("not merged");
    expect(await world.clone.git("ls-remote", "origin", `refs/heads/${branch}`)).toContain(late);
  });

  it("refuses a token without the right", async () => {
    const { pull } = await world.open();
    const weak = clientOf(world.forge, await world.forge.readOnly(world.alice));
    await expect(weak.merge(pull, false)).rejects.toMatchObject({ status: 403 });
    await expect(weak.update(pull, { draft: true })).rejects.toMatchObject({ status: 403 });
  });

  it("knows what a fork is a fork of", async () => {
    const fork = await world.forge.fork(world.project, world.bob);
    const projects = await Promise.all([fork, world.project].map((path) => world.client.project(path)));
    expect(projects.map(({ parent }) => parent)).toEqual([world.project, null]);
  });

  it("takes a milestone by its number", async () => {
    const { forge, project, alice, client } = world;
    const path =
      provider === "gitlab"
        ? `/projects/${encodeURIComponent(project)}/milestones?state=active`
        : `/repos/${project}/milestones`;
    const [{ id, number = id }] = await callApi(forge, alice, "GET", path);
    const attributes = { ...NO_ATTRIBUTES, milestone: `${number}` };
    const { pull, seen } = await world.open(CHANGE, { attributes });
    expect(await client.applyAttributes(pull, attributes)).toEqual({ held: attributes, refusals: [] });
    expect((await seen()).milestone).toBe("First");
  });

  if (provider === "gitea") {
    it("closes no issue by a comment", async () => {
      const { forge, project, alice, client } = world;
      const issues = [];
      for (let n = 0; n < 5; n++)
        issues.push((await callApi(forge, alice, "POST", `/repos/${project}/issues`, { title: "Bug" })).number);
      const { pull, others } = await world.open();
      const text = `This does not fix #${issues[0]}, and \`closes #${issues[1]}\`:\n\n~~~\nfixes #${issues[2]}\n~~~`;
      await client.addComment(pull, inert(text, "comment"));
      const body = inert(`Never resolves: ${project}#${issues[3]}`, "comment");
      await client.addInlineComments(pull, [{ path: "app.txt", oldPath: "app.txt", oldLine: null, newLine: 10, body }]);
      await others.comment(alice, `Posted by hand, this does fix #${issues[4]}`);
      await client.merge(pull, false);
      const states = issues.map(
        async (n) => (await callApi(forge, alice, "GET", `/repos/${project}/issues/${n}`)).state,
      );
      expect(await Promise.all(states)).toEqual(["open", "open", "open", "open", "closed"]);
    });
  }

  it("does not let the owner past a protection", async () => {
    const { pull, target, others, seen } = await world.open();
    const { forge, project, client } = world;
    await forge.protect(project, target, { requiredChecks: ["test"], requiredApprovals: 1 });
    await forge.postCheck(project, pull.headSha, { name: "test", state: "passing" });
    await expect(client.merge(pull, false)).rejects.toMatchObject({
      kind: "blocked",
      detail: expect.stringMatching(/approv/),
    });
    await others.review(world.bob, { verdict: "approved" });
    await forge.postCheck(project, pull.headSha, { name: "test", state: "failing" });
    await expect(client.merge(pull, false)).rejects.toMatchObject({ kind: "blocked" });
    expect((await seen()).state).toBe("open");
    await forge.postCheck(project, pull.headSha, { name: "test", state: "passing" });
    expect(await client.merge(pull, false)).toBe("merged");
  });

  if (provider !== "gitea") {
    it("joins a queue or train once, and only with the head that it names", async () => {
      const { pull, target, branch, push, seen } = await world.open();
      const { forge, project, client } = world;
      await forge.protect(project, target, { queue: true });
      const sha = await push({ "late.txt": "late\n" });
      await forge.postCheck(project, sha, { name: "test", state: "passing" });
      await expect(client.merge(pull, true)).rejects.toMatchObject({ status: 409 });
      const { pull: current, queue } = await client.standing(pull);
      expect([queue, await client.merge(current, true)]).toEqual(["available", "queued"]);
      expect([(await client.standing(pull)).queue, await client.merge(current, true)]).toEqual(["joined", "queued"]);
      expect([await seen(), await hasBranch(branch)]).toMatchObject([{ state: "open", isQueued: true }, true]);
      await forge.runQueue(project);
      expect((await client.read(pull)).state).toBe("merged");
    });
  }
});
