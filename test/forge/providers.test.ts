import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { inert } from "../../src/forge/inert.ts";
import type { Forge, PullRequest } from "../../src/forge/types.ts";
import { type Clone, clientOf, cloneOf, newPull, numberedLines } from "../support/forge/clone.ts";
import { availableForges } from "../support/forge/index.ts";
import type { TestForge, TestUser } from "../support/forge/types.ts";

const scratch = mkdtempSync(join(tmpdir(), "providers-"));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

// The commands look before they write, and so never meet these refusals. Here the client meets them head on.
describe.each(availableForges())("the $provider client", ({ provider, start }) => {
  let forge: TestForge;
  let [alice, bob]: TestUser[] = [];
  let [author, reviewer]: Forge[] = [];
  let project: string;
  let clone: Clone;
  let pull: PullRequest;

  beforeAll(async () => {
    forge = await start();
    [alice, bob] = [await forge.addUser("alice"), await forge.addUser("bob")];
    [author, reviewer] = [clientOf(forge, alice), clientOf(forge, bob)];
    project = await forge.addRepository({ owner: alice, collaborators: [bob] });
    clone = await cloneOf(forge, project, alice, scratch);
    const moved = numberedLines(30, "moved");
    await clone.commit("Start", {
      "a.txt": numberedLines(20),
      "old.txt": moved,
      "same.txt": "same\n",
      "gone.txt": "x\n",
    });
    await clone.git("switch", "--create", "topic");
    await clone.commit("Change", {
      ...{ "a.txt": numberedLines(20).replace("line 10\n", "ten\n"), "gone.txt": null, "empty.txt": "" },
      ...{ "old.txt": null, "new name.txt": `${moved}more\n`, "same.txt": null, "中文.txt": "same\n" },
      'quo"te\n.txt': "no newline",
    });
    await clone.git("push", "origin", "main", "topic");
    pull = await author.read(await author.create(newPull(project, "topic")));
  });
  afterAll(() => forge.stop());

  it("gives a diff that git applies to the base to get the head", async () => {
    const { text, withheld, truncated } = await reviewer.diff(pull);
    const patch = join(scratch, `${provider}.patch`);
    writeFileSync(patch, text);
    await clone.git("switch", "--detach", "main");
    await clone.git("apply", "--index", patch);
    expect(await clone.git("write-tree")).toBe(await clone.git("rev-parse", "topic^{tree}"));
    expect({ withheld, truncated }).toEqual({ withheld: [], truncated: false });
    await clone.git("switch", "--force", "topic");
  });

  it("quotes the forge's refusal of a second pull request for a branch", async () => {
    await expect(author.create(newPull(project, "topic"))).rejects.toThrow(/HTTP (409|422).*already exists/);
  });

  it("is refused the approval of its own pull request", async () => {
    await expect(author.approve(pull)).rejects.toThrow(/approve/i);
    expect(await author.hasApproved(pull)).toBe(false);
  });

  // Gitea accepts any position, even in a file that does not exist, and states its merge method.
  if (provider !== "gitea") {
    it("reports a comment that the forge will not place", async () => {
      const comment = { path: "a.txt", oldPath: "a.txt", oldLine: null, newLine: 999, body: "Lost" };
      expect(await reviewer.addInlineComments(pull, [comment])).toEqual([0]);
    });

    it("merges where the rules allow only a squash", async () => {
      const strict = await forge.addRepository({ owner: alice, collaborators: [bob], mustSquash: true });
      await clone.git("push", `${forge.url}/${strict}.git`, "main", "topic");
      const opened = await reviewer.read(await author.create(newPull(strict, "topic")));
      await reviewer.merge(opened, false);
      expect((await reviewer.read(opened)).state).toBe("merged");
    });
  }

  it("sees only the account's own comments", async () => {
    await author.addComment(pull, inert("By the author", "comment"));
    await reviewer.addComment(pull, inert("By the reviewer", "comment"));
    await reviewer.addInlineComments(pull, [
      { path: "a.txt", oldPath: "a.txt", oldLine: 9, newLine: 9, body: "Inline" },
    ]);
    expect(await reviewer.myComments(pull)).toMatchObject([{ body: "By the reviewer" }]);
    expect(await reviewer.myInlineComments(pull)).toMatchObject([{ body: "Inline" }]);
    expect(await author.myInlineComments(pull)).toEqual([]);
  });

  it("cannot merge a head other than the one it names", async () => {
    const newer = await clone.commit("Slip in", { "late.txt": "late\n" });
    await clone.git("push", "origin", "topic");
    await forge.sawPush(project, pull.number, newer);
    await expect(reviewer.merge(pull, false)).rejects.toMatchObject({ status: 409 });
    expect((await forge.pulls(project, "topic"))[0].state).toBe("open");

    const current = await reviewer.read(pull);
    await reviewer.approve(current);
    expect(await reviewer.hasApproved(current)).toBe(true);
    await reviewer.merge(current, true);
    expect((await reviewer.read(pull)).state).toBe("merged");
    expect(await clone.git("ls-remote", "origin", "refs/heads/topic")).toBe("");
  });
});
