import { describe, expect, test } from "vitest";
import { JSON_OUTPUT, useWorld } from "../forge/world.ts";
import { startGitHub } from "../support/forge/index.ts";
import { sync } from "./world.ts";

describe("with a forge", () => {
  const world = useWorld(() => startGitHub());

  test("the target is the open pull request's base", async () => {
    const parent = await world.openPull({ "parent.txt": "parent\n" });
    await world.openPull({ "child.txt": "child\n" }, { targetBranch: parent.branch });
    const cli = world.cli(world.alice, world.clone.directory);
    expect((await sync(cli)).json).toMatchObject({ status: "ok", target: `origin/${parent.branch}` });
    expect(cli.git("rev-parse", "HEAD^")).toBe(parent.sha);
  });

  test("a protected branch is neither rebased nor forced", async () => {
    const { branch } = await world.openPull({ "shared.txt": "shared\n" });
    await world.forge.protect(world.project, branch);
    const cli = world.cli(world.alice, world.clone.directory);
    expect((await sync(cli)).json).toMatchObject({ status: "ok", target: null });
    cli.git("commit", "-q", "--amend", "-m", "Reworded");
    const { json } = await cli.run(["push", "--force-with-lease", ...JSON_OUTPUT]);
    expect(json).toMatchObject({ didPush: false, error: { message: expect.stringContaining("protects") } });
  });
});
