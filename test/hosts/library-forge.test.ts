import { expect, test } from "vitest";
import { run } from "../../dist/index.js";
import { useWorld } from "../forge/world.ts";
import { startGitHub } from "../support/forge/index.ts";
import { PASS } from "../support/sandbox.ts";

const world = useWorld(() => startGitHub());

test("status, update, address and merge run in the caller's process", async () => {
  const { url, seen } = await world.openPull({ "a.txt": "a\n" });
  const { dir, env } = world.cli(world.alice, world.clone.directory);
  const options = { cwd: dir, env, answer: () => ({ "0001": PASS }) };
  expect((await run("status", {}, options)).result.pullRequest).toMatchObject({ url, checks: "none" });
  await run("pull-request update", { url, title: "--ready is only text here", draft: false }, options);
  expect((await run("pull-request address", {}, options)).text).toContain("Nothing to address");
  expect((await run("pull-request merge", { url, method: "squash" }, options)).result.error).toBeNull();
  expect(await seen()).toMatchObject({ title: "--ready is only text here", state: "merged" });
});
