import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { inert } from "../../../src/forge/inert.ts";
import { clientOf } from "../../support/forge/clone.ts";
import { availableForges } from "../../support/forge/index.ts";
import { CHANGE, useClients } from "./world.ts";

const TEN = { path: "app.txt", line: 10 };
const TWENTY = { path: "app.txt", line: 20 };
const DONE = inert("Done.", "comment");

describe.each(availableForges())("the feedback on a pull request on $provider", ({ provider, start }) => {
  const world = useClients(start);

  it("has each thread with its code and its writers' roles, and nothing unsubmitted", async () => {
    const { pull, others, push } = await world.open();
    const { alice, bob, forge, client } = world;
    const [bot, stranger] = [await forge.addBot("lint"), await forge.addUser("stranger")];
    await others.review(bob, { body: "Two things", comments: [{ ...TEN, body: "Why?" }] });
    await others.reply(stranger, TEN, "Me too");
    await others.reply(alice, TEN, "Because");
    await others.review(bot, { comments: [{ ...TWENTY, side: "old", body: "Was needed" }] });
    await others.comment(bot, "Coverage fell");
    await others.review(alice, {
      verdict: "pending",
      body: "Unsent",
      comments: [{ path: "app.txt", line: 9, body: "Unsent" }],
    });

    const { threads, summaries } = await client.feedback(pull);
    expect(threads).toMatchObject([
      {
        ...{ ...TEN, side: "new", isOutdated: false, isResolved: false },
        hunk: expect.stringMatching(/^@@ .*\n-line 10\n\+ten$/s),
        comments: [
          { author: bob.login, role: "member", isMine: false, body: "Why?" },
          { author: stranger.login, role: "outsider" },
          { role: "author", isMine: true, body: "Because" },
        ],
      },
      {
        ...TWENTY,
        side: "old",
        hunk: expect.stringMatching(/\n-line 20$/),
        comments: [{ author: bot.login, role: "bot" }],
      },
    ]);
    expect(summaries.map(({ role, body }) => `${role}: ${body}`)).toEqual(["member: Two things", "bot: Coverage fell"]);

    await push({ "app.txt": "rewritten\n" });
    const [moved] = (await client.feedback(await client.read(pull))).threads;
    expect(moved).toMatchObject({ ...TEN, id: threads[0].id, isOutdated: true, hunk: threads[0].hunk });
  });

  it("loses nothing beyond the first page", async () => {
    const count = provider === "gitea" ? 51 : 101;
    const { pull, others } = await world.open({ "long.txt": "x\n".repeat(count) });
    const lines = Array.from({ length: count }, (_, index) => index + 1);
    await others.review(world.bob, { comments: lines.map((line) => ({ path: "long.txt", line, body: "Start" })) });
    for (const line of lines) {
      await others.review(world.bob, { body: `Review ${line}` });
      if (provider !== "gitea") await others.reply(world.bob, { path: "long.txt", line: count }, `Reply ${line}`);
    }
    const { threads, summaries } = await world.client.feedback(pull);
    expect([threads.length, summaries.length, (await world.client.standing(pull)).openThreads]).toEqual([
      count,
      count,
      count,
    ]);
    if (provider !== "gitea") expect(threads.at(-1).comments.at(-1).body).toBe(`Reply ${count}`);
  });

  it("is answered and resolved in its own thread, even after a push took the line away", async () => {
    const { pull, others, push } = await world.open();
    const { client } = world;
    await others.review(world.bob, {
      comments: [
        { ...TEN, body: "Why?" },
        { ...TWENTY, side: "old", body: "And?" },
      ],
    });
    await push({ "app.txt": "short\n" });
    const { threads } = await client.feedback(pull);
    for (const thread of threads) expect(await client.reply(pull, thread, DONE)).toBe("posted");
    const canResolve = provider !== "gitea";
    expect(await client.resolve(pull, threads[0])).toBe(canResolve ? "resolved" : "unsupported");
    const answer = { body: "Done.", isMine: true };
    expect((await client.feedback(pull)).threads).toMatchObject([
      { id: threads[0].id, isResolved: canResolve, comments: [{ body: "Why?" }, answer] },
      { id: threads[1].id, isResolved: false, comments: [{ body: "And?" }, answer] },
    ]);
  });

  it("sees that a reviewer has resolved a thread", async () => {
    const { pull, others } = await world.open();
    await others.review(world.bob, { comments: [TEN, TWENTY].map((place) => ({ ...place, body: "Why?" })) });
    await others.resolveThread(TEN);
    expect((await world.client.feedback(pull)).threads).toMatchObject([{ isResolved: true }, { isResolved: false }]);
    expect((await world.client.standing(pull)).openThreads).toBe(1);
  });

  it("says that a thread has gone, or that the token may not answer", async () => {
    const { pull, others, seen } = await world.open();
    await others.review(world.bob, { comments: [{ ...TEN, body: "Why?" }] });
    const [thread] = (await world.client.feedback(pull)).threads;
    const weak = clientOf(world.forge, await world.forge.readOnly(world.alice));
    await expect(weak.reply(pull, thread, DONE)).rejects.toMatchObject({ status: 403 });
    if (provider !== "gitea") await expect(weak.resolve(pull, thread)).rejects.toMatchObject({ status: 403 });

    await others.deleteThread(TEN);
    expect(await world.client.reply(pull, thread, DONE)).toBe("gone");
    if (provider !== "gitea") expect(await world.client.resolve(pull, thread)).toBe("gone");
    expect((await seen()).inline).toEqual([]);
  });

  it("never puts a reply into the account's pending review, nor publishes that", async () => {
    const { pull, others, seen } = await world.open();
    await others.review(world.bob, { comments: [{ ...TEN, body: "Why?" }] });
    await others.review(world.alice, { verdict: "pending", comments: [{ ...TWENTY, body: "Unsent" }] });
    const [thread] = (await world.client.feedback(pull)).threads;
    const outcome = await world.client.reply(pull, thread, DONE).catch(({ message }) => message);
    expect(outcome).toMatch(provider === "gitlab" ? "posted" : "You have a pending review");
    expect((await seen()).inline.map(({ body }) => body)).toEqual(provider === "gitlab" ? ["Why?", "Done."] : ["Why?"]);
  });

  it("posts a suggestion exactly, and none that it would have to alter", async () => {
    const { pull, seen } = await world.open();
    const at = (newLine, body, suggestion) => ({
      path: "app.txt",
      oldPath: "app.txt",
      oldLine: null,
      newLine,
      body: inert(body, "comment"),
      suggestion,
    });
    const code = "@Override ``` x\n/build";
    await clientOf(world.forge, world.bob).addInlineComments(pull, [at(10, "Try", code), at(20, "<pre>", code)]);
    const info = provider === "gitlab" ? "suggestion:-0+0" : "suggestion";
    const fence = "````";
    expect((await seen()).inline.map(({ body }) => body)).toEqual([
      `Try\n\n${fence}${info}\n${code}\n${fence}`,
      "<pre>",
    ]);
  });

  it("gives what changed since an earlier head, and nothing once that head is rewritten", async () => {
    const { pull, push } = await world.open({ ...CHANGE, "untouched.txt": "old news\n" });
    const { client, clone } = world;
    await clone.commit("Between", { "app.txt": CHANGE["app.txt"].replace("line 1\n", "one\n"), "brief.txt": "x\n" });
    const head = await push({ "brief.txt": null, "old name.txt": null, "dir/new name.txt": "no newline" });
    const { text, ...rest } = await client.diffSince(await client.read(pull), pull.headSha);
    expect(rest).toEqual({ withheld: [], truncated: false });
    expect(text).not.toMatch(/untouched|brief|twenty/);
    writeFileSync(join(world.scratch, "since.patch"), text);
    await clone.git("switch", "--detach", pull.headSha);
    await clone.git("apply", "--index", join(world.scratch, "since.patch"));
    expect(await clone.git("write-tree")).toBe(await clone.git("rev-parse", `${head}^{tree}`));

    await push({ "late.txt": "late\n" }, "--amend");
    const rewritten = await client.read(pull);
    expect(await client.diffSince(rewritten, head)).toBeUndefined();
    expect(await client.diffSince(rewritten, "1".repeat(40))).toBeUndefined();
  });
});
