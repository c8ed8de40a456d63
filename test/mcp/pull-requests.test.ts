import { expect, test, vi } from "vitest";
import { useWorld } from "../forge/world.ts";
import { cloneOf } from "../support/forge/clone.ts";
import { findGitea, startGitea, startGitHub } from "../support/forge/index.ts";
import { connect, hintedCall } from "./client.ts";

const world = useWorld(() => (findGitea() ? startGitea(findGitea()) : startGitHub()));
const check = (sha, state) => world.forge.postCheck(world.project, sha, { name: "test", state });

test("from an edit on the trunk to the merge, with tools alone", async () => {
  const clone = await cloneOf(world.forge, world.project, world.alice, world.scratch);
  await clone.git("pull", "--set-upstream", "origin", "main");
  const files = world.cli(world.alice, clone.directory);
  const [alice, bob] = [await connect(files), await connect(world.cli(world.bob))];
  const next = async () => hintedCall((await alice.call("status")).json.next);

  files.write("total.js", "export const total = (a, b) =>\n  a - b;\n");
  expect(await next()).toEqual(["ship", {}]);
  const pause = await alice.call("ship", { split: "off", draft: true });
  const { commitSha, pullRequestCreation } = (await alice.answer(pause, { "branch-name": "feat/total" })).json;
  const { url } = pullRequestCreation;
  await alice.call("pull_request_update", { title: "Add a total", ready: true });

  const finding = { severity: "P1", message: "It subtracts.", filePath: "total.js", lineNumber: 2 };
  await bob.answer(await bob.call("pull_request_review", { url }), {
    "code-review": { score: 5, summary: "Wrong sign.", details: [finding] },
  });
  await check(commitSha, "failing");
  expect((await alice.call("pull_request_merge")).json.error.code).toBe("NOT_MERGEABLE");

  const brief = await alice.call(...(await next()));
  expect(brief.text).toContain("It subtracts.");
  files.write("total.js", "export const total = (a, b) =>\n  a + b;\n");
  const replies = [{ thread: "t1", body: "It adds now." }];
  const fixed = await alice.answer(await alice.answer(brief, { "pr-address": { replies } }));
  expect(fixed.json).toMatchObject({ didPush: true, threads: [{ reply: "posted" }] });

  await check(fixed.json.commitSha, "passing");
  await alice.call(...hintedCall(fixed.text));
  expect((await alice.call("pull_request_merge", { method: "squash" })).isError).toBe(false);
  expect((await world.pullsFrom("feat/total"))[0]).toMatchObject({ title: "Add a total", state: "merged" });
});

test("a wait can be cancelled, and the forge's token goes to no other host", async () => {
  const { url, sha } = await world.openPull({ "a.txt": "a\n" });
  await check(sha, "pending");
  const [{ call }, cancel] = [await connect(world.cli(world.alice)), new AbortController()];
  world.forge.gateway.reset();
  const waiting = call("status", { url, wait: true }, { signal: cancel.signal }).catch(() => "cancelled");
  await vi.waitFor(() => expect(world.forge.gateway.requests).not.toEqual([]), { timeout: 20_000 });
  cancel.abort();
  expect([await waiting, (await call("status", { url })).json.pullRequest.checks]).toEqual(["cancelled", "pending"]);

  for (const tool of ["review", "update", "merge"]) {
    const { text } = await call(`pull_request_${tool}`, { url: url.replace("127.0.0.1", "localhost") });
    expect(text).toContain("is not the configured forge");
  }
});
