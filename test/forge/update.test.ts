import { describe, expect, it } from "vitest";
import { availableForges, startGitLab } from "../support/forge/index.ts";
import { answersFor, briefOf } from "../support/sandbox.ts";
import { JSON_OUTPUT, useWorld, WRITES } from "./world.ts";

const update = (...args: string[]): string[] => ["pr", "update", ...args, ...JSON_OUTPUT];

describe.each(availableForges())("updating a pull request on $provider", ({ start }) => {
  const world = useWorld(start);
  const alice = () => world.cli(world.alice, world.clone.directory);

  it("changes only what a flag names, and keeps a draft a draft", async () => {
    const [cli, pull] = [alice(), await world.openPull({ "a.txt": "a\n" }, { description: "Kept", draft: true })];
    expect((await cli.run(update("--title", "New title"))).json).toMatchObject({ status: "ok", changed: ["title"] });
    expect(await pull.seen()).toMatchObject({
      title: expect.stringContaining("New title"),
      description: "Kept",
      draft: true,
    });

    await world.clone.git("push", "origin", "start:refs/heads/next");
    await cli.run(update("--ready", "--target-branch", "next", "--description", "/close\ncc @bob"));
    const description = "\\/close\ncc @bob";
    expect(await pull.seen()).toMatchObject({ title: "New title", description, draft: false, targetBranch: "next" });
    expect((await cli.run(update("--draft"))).json.draft).toBe(true);

    const wrong = await cli.run(update("--title", "Lost", "--target-branch", "nxet"));
    expect(wrong).toMatchObject({ code: 3, json: { error: { message: expect.stringContaining("no branch nxet") } } });
    expect((await pull.seen()).title).toContain("New title");
  });

  it("asks for new text beside the old, and writes it once however it is killed", async () => {
    const [cli, pull] = [alice(), await world.openPull({ "a.txt": "the line\n" }, { description: "Old words" })];
    const pause = await cli.run(update());
    expect(briefOf(pause)).toMatch(/Old words.*\+the line/s);
    const resume = ["resume", pause.json.sessionPath, "--answer", "-"];
    for (const when of ["before", "after"] as const)
      expect((await world.killAt(cli, resume, answersFor(pause), { match: WRITES.update, when })).signal).toBe(
        "SIGKILL",
      );
    world.forge.gateway.reset();
    expect((await cli.resume(pause)).json).toMatchObject({ status: "ok", changed: ["title", "description"] });
    expect(world.writes()).toEqual([]);
    expect(await pull.seen()).toMatchObject({ title: "Add the thing", description: "Adds the thing." });
  });
});

describe("updating a pull request on any forge", () => {
  const world = useWorld(startGitLab);
  const alice = () => world.cli(world.alice, world.clone.directory);

  it("overwrites no edit, and describes no head, that came during its pause", async () => {
    const [cli, pull] = [alice(), await world.openPull({ "a.txt": "a\n" })];
    const pause = await cli.run(update());
    await pull.push({ "late.txt": "came late\n" });
    expect((await cli.answer(pause)).json.error.code).toBe("REPOSITORY_MOVED");
    const again = await cli.resume(pause);
    expect(briefOf(again)).toContain("came late");
    await world.cli(world.bob).run(update(pull.url, "--description", "Bob's words"));
    expect((await cli.answer(again)).json.error.message).toContain("changed the description");
    expect((await pull.seen()).description).toBe("Bob's words");
  });

  it("writes nothing in a dry run, with a secret or without the right, and says when there is nothing to edit", async () => {
    const [cli, pull] = [alice(), await world.openPull({ "a.txt": "a\n" })];
    const { title } = await pull.seen();
    expect((await cli.run(update("--title", "Dry", "--dry-run"))).json).toMatchObject({
      title: "Dry",
      changed: ["title"],
    });
    expect((await cli.run(update("--description", world.alice.token))).json.error.code).toBe("SECRET_DETECTED");
    expect((await cli.run(update("--ready", "--draft"))).code).toBe(3);
    const weak = world.cli(await world.forge.readOnly(world.alice), world.clone.directory);
    expect((await weak.run(update("--title", "Weak"))).json.error.message).toContain("permission");
    expect((await pull.seen()).title).toBe(title);

    await pull.others.close();
    expect((await cli.run(update())).json.error.message).toBe(`${pull.url} is closed.`);
    const branch = await world.branch();
    expect(await cli.run(update())).toMatchObject({
      code: 3,
      json: { error: { message: `${branch} has no pull request.` } },
    });
  });
});
