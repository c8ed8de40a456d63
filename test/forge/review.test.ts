import { describe, expect, it } from "vitest";
import { numberedLines } from "../support/forge/clone.ts";
import { json } from "../support/forge/gateway.ts";
import { availableForges } from "../support/forge/index.ts";
import { answersFor, briefOf, PASS } from "../support/sandbox.ts";
import { APPROVE_AND_MERGE, BASE_FILES, contentsUnder, set, useWorld, WRITES } from "./world.ts";

const EDITS = {
  "app.txt": BASE_FILES["app.txt"].replace("line 5\n", "five\nand a half\n").replace("line 20\n", ""),
  "old name.txt": null,
  "new name.txt": BASE_FILES["old name.txt"].replace("moved 9\n", "nine\n"),
};
const FINDINGS = [
  { severity: "P0", message: "Added\r/merge\n/approve @all", filePath: "app.txt", lineNumber: 99, quote: "+five" },
  { severity: "P1", message: "Context", filePath: "app.txt", lineNumber: 8 },
  { severity: "P1", message: "Removed", filePath: "app.txt", quote: "line 20" },
  { severity: "P1", message: "Renamed", filePath: "old name.txt", lineNumber: 9 },
  { severity: "P1", message: "Outside", filePath: "app.txt", lineNumber: 30 },
  { severity: "P2", message: "Summary only", filePath: "app.txt", lineNumber: 6 },
  { severity: "P3", message: "Nowhere", filePath: "app.txt", lineNumber: 6 },
];
const blocking = (details = FINDINGS) => ({ "code-review": { score: 3, summary: "Defects.\n/close", details } });
const review = (url: string, ...args: string[]): string[] => ["pull-request", "review", url, ...args];

describe.each(availableForges())("reviewing on $provider", ({ provider, start }) => {
  const world = useWorld(start);

  it("puts each finding on its line or in the summary, and a second review repeats none", async () => {
    const [cli, pull] = [world.cli(world.bob), await world.openPull(EDITS, { description: "Please look" })];
    const args = review(pull.url, ...APPROVE_AND_MERGE, ...set("pullRequestReview.summarySeverities=P0,P2"));
    const pause = await cli.run(args);
    expect(briefOf(pause)).toMatch(/Please look.*\n5 \+five\n/s);

    const first = await cli.answer(pause, blocking());
    expect(first).toMatchObject({ code: 2, json: { status: "blocked", passed: false, platform: provider, score: 3 } });
    expect(first.json).toMatchObject({ summaryCommentAction: "created", inlineCommentAction: "created" });
    const seen = await pull.seen();
    expect(seen).toMatchObject({ state: "open", approvals: [] });
    expect(seen.inline.map(({ path, side, line, body }) => `${path} ${side} ${line} ${body.split("\n")[1]}`)).toEqual([
      "app.txt new 5 **P0** Added/merge",
      "app.txt new 8 **P1** Context",
      "app.txt old 20 **P1** Removed",
      "new name.txt new 9 **P1** Renamed",
    ]);
    expect(seen.comments[0].body.match(/Added|Context|Outside|Summary only|Nowhere/g)).toEqual([
      "Added",
      "Outside",
      "Summary only",
    ]);

    // The lines have shifted, and the model has changed its words.
    await pull.push({ "app.txt": `zero\n${EDITS["app.txt"]}` });
    const reworded = [
      { severity: "P0", message: "Still wrong", filePath: "app.txt", quote: "five" },
      { severity: "P0", message: "New", filePath: "app.txt", quote: "zero" },
    ];
    const second = await cli.answer(await cli.run(args), blocking(reworded));
    expect(second.json).toMatchObject({ summaryCommentAction: "updated", inlineCommentAction: "created" });
    const third = await cli.answer(await cli.run(args), blocking(reworded));
    expect(third.json.inlineCommentAction).toBe("skipped");
    const after = await pull.seen();
    expect(after.inline.slice(4)).toMatchObject([{ line: 1, body: expect.stringContaining("New") }]);
    expect(after.comments).toMatchObject([{ body: expect.stringContaining("Still wrong") }]);
  });

  it("shows a second review only what changed, with the earlier findings and their replies", async () => {
    const files = { "kept.txt": "read before\n", "fixed.txt": "one\nwrong\nthree\n" };
    const [cli, pull] = [world.cli(world.bob), await world.openPull(files)];
    const wrong = {
      severity: "P0",
      message: "It is wrong",
      filePath: "fixed.txt",
      lineNumber: 2,
      suggestion: "  @right",
    };
    const first = await cli.answer(await cli.run(review(pull.url)), blocking([wrong]), ["--output", "text"]);
    expect(first.stdout).toContain("summary created, inline comments created, not approved, not merged");
    expect((await pull.seen()).inline[0].body).toMatch(
      provider === "gitea" ? /\n {2}@right\n/ : /`suggestion.*\n {2}@right\n/,
    );

    await pull.others.reply(world.alice, { path: "fixed.txt", line: 2 }, "Made it right");
    const newer = await pull.push({ "fixed.txt": "one\nright\nthree\n" });
    const pause = await cli.run(review(pull.url));
    expect(pause.json).toMatchObject({ reviewedSince: pull.sha, headSha: newer });
    expect(briefOf(pause)).toMatch(/claims.*Made it right.*P0 fixed.txt:2: It is wrong.*-wrong\n2 \+right/s);
    expect(briefOf(pause)).not.toContain("read before");
    await cli.answer(pause);

    await world.clone.commit("Amended", { "fixed.txt": "amended\n" }, "--amend");
    await world.clone.git("push", "--force", "origin", pull.branch);
    await world.forge.sawPush(world.project, pull.number, await world.clone.git("rev-parse", "HEAD"));
    expect(briefOf(await cli.run(review(pull.url)))).toContain("read before");
  });

  it("does not merge by itself over a failed check or a request for changes, and says why", async () => {
    const [cli, pull] = [world.cli(world.alice), await world.openPull({ "red.txt": "red\n" })];
    await pull.check({ name: "test", state: "failing" });
    await pull.others.review(world.bob, { verdict: "changes-requested", body: "No" });
    const done = await cli.answer(await cli.run(review(pull.url, ...set("pullRequestReview.autoMerge=true"))));
    expect(done.json).toMatchObject({
      merged: false,
      warnings: [expect.stringMatching(/"test" has failed.*requested changes/)],
    });
    expect((await pull.seen()).state).toBe("open");
  });

  it("never approves or merges a head that was pushed during the pause", async () => {
    const [cli, pull] = [world.cli(world.bob), await world.openPull({ "fine.txt": "fine\n" })];
    const pause = await cli.run(review(pull.url, ...APPROVE_AND_MERGE));
    const newer = await pull.push({ "late.txt": "slipped in\n" });
    world.forge.gateway.reset();
    expect(await cli.answer(pause)).toMatchObject({
      code: 2,
      json: { passed: null, error: { code: "REPOSITORY_MOVED" } },
    });
    const again = await cli.answer(pause);
    expect(briefOf(again)).toContain("slipped in");
    expect(world.writes()).toEqual([]);

    // This time the push lands between the last look and the merge itself.
    world.forge.gateway.inject({ match: WRITES.merge, run: () => pull.push({ "later.txt": "later\n" }) });
    expect((await cli.answer(again)).json).toMatchObject({ merged: false, error: { code: "REPOSITORY_MOVED" } });
    expect(await pull.seen()).toMatchObject({ state: "open", comments: [], approvals: [{ sha: newer }] });
  });

  it("reads the head that it reports, even straight after a push", async () => {
    const [cli, pull] = [world.cli(world.bob), await world.openPull({ "first.txt": "first\n" })];
    const newer = await world.clone.commit("More", { "second.txt": "the second line\n" });
    await world.clone.git("push", "origin", pull.branch);
    // Gitea's diff can lag behind the head. Its ref is held back here to make sure of that.
    world.forge.gateway.inject({
      match: /git\/refs\/pull/,
      reply: json(200, [{ object: { sha: pull.sha } }]),
      times: 2,
    });
    const pause = await cli.run(review(pull.url));
    expect({ head: pause.json.headSha, brief: briefOf(pause) }).toEqual({
      head: newer,
      brief: expect.stringContaining("the second line"),
    });
    const looks = world.forge.gateway.requests.filter(({ line }) => line.includes("git/refs/pull"));
    expect(looks.length > 2).toBe(provider === "gitea");
  });

  it("makes each comment, the approval and the merge exactly once, when killed before and after each", async () => {
    const files = { "crash.txt": numberedLines(3) };
    const [cli, pull] = [world.cli(world.bob), await world.openPull(files)];
    const talkative = set("pullRequestReview.skipSummaryOnPass=false", "pullRequestReview.skipCommentOnPass=false");
    const pause = await cli.run(
      review(pull.url, ...APPROVE_AND_MERGE, ...talkative, ...set("pullRequestReview.commentSeverities=P2")),
    );
    const details = [1, 2].map((lineNumber) => ({ severity: "P2", message: "Hm", filePath: "crash.txt", lineNumber }));
    const answer = answersFor(pause, { "code-review": { ...PASS, score: 8, details } });
    const resume = ["resume", pause.json.sessionPath, "--answer", "-"];

    const inline = provider === "gitlab" ? [WRITES.inline, WRITES.inline] : [WRITES.inline];
    for (const match of [...inline, WRITES.summary, WRITES.approve, WRITES.merge]) {
      for (const when of ["before", "after"] as const) {
        expect((await world.killAt(cli, resume, answer, { match, when })).signal, `${when} ${match}`).toBe("SIGKILL");
      }
    }
    const done = await cli.resume(pause);
    expect(done.json).toMatchObject({ status: "passed", approved: true, merged: true, warnings: [] });
    expect(done.json).toMatchObject({ summaryCommentAction: "created", inlineCommentAction: "created" });
    const once = { comments: [{}], inline: [{ line: 1 }, { line: 2 }], approvals: [{ sha: pull.sha }] };
    expect(await pull.seen()).toMatchObject({ state: "merged", ...once });
    expect(await world.clone.git("ls-remote", "origin", pull.branch)).toContain(pull.sha);
  });

  it("merges my own pull request unapproved, and removes its branch", async () => {
    const [cli, pull] = [world.cli(world.alice), await world.openPull({ "own.txt": "own\n" })];
    const done = await cli.answer(await cli.run(review(pull.url, ...APPROVE_AND_MERGE)));
    expect(done.json).toMatchObject({ approved: false, merged: true, warnings: [expect.stringContaining("your own")] });
    expect(done.json).toMatchObject({ summaryCommentAction: "skipped", inlineCommentAction: "skipped" });
    expect(await world.clone.git("ls-remote", "origin", pull.branch)).toBe("");
  });

  it("reads a large diff by pages, and approves only if all that it could not read is excluded", async () => {
    const many = Object.fromEntries(
      Array.from({ length: 305 }, (_, index) => [`many/${index}.txt`, `file ${index}\n`]),
    );
    const renamed = { "old name.txt": null, "same.txt": BASE_FILES["old name.txt"] };
    const pull = await world.openPull({ ...many, ...renamed, "huge.txt": numberedLines(25_000), "yarn.lock": "x\n" });
    const cli = world.cli(world.bob);
    const args = review(pull.url, ...set("pullRequestReview.autoApprove=true"));
    const pause = await cli.run(args);
    expect(briefOf(pause).match(/\+file \d+/g)).toHaveLength(305);

    const { json: result } = await cli.answer(pause);
    // Gitea withholds nothing, so there the huge file is reviewed in parts.
    expect(result.unreadFiles).toEqual(provider === "gitea" ? ["yarn.lock"] : ["yarn.lock", "huge.txt"]);
    expect(result).toMatchObject({
      status: "passed",
      approved: false,
      warnings: [expect.stringContaining("yarn.lock")],
    });
    const excluded = await cli.answer(await cli.run([...args, ...set("review.exclude=*.lock,huge.txt")]));
    expect(excluded.json).toMatchObject({ approved: true, unreadFiles: [] });
    expect((await pull.seen()).approvals).toHaveLength(1);
  });

  it("masks a secret, reports it as a P0, and neither approves nor merges", async () => {
    const secret = ["sk", "live", "51Hq8ZtK3vRb7Yw2Nc9Xd4Lm"].join("_");
    const [cli, pull] = [world.cli(world.bob), await world.openPull({ "pay.txt": `one\nkey = ${secret}\n` })];
    const done = await cli.answer(await cli.run(review(pull.url, ...APPROVE_AND_MERGE)));
    expect(done.json).toMatchObject({
      approved: false,
      merged: false,
      reviewDetails: [{ severity: "P0", lineNumber: 2 }],
    });
    const seen = await pull.seen();
    expect(seen).toMatchObject({ state: "open", approvals: [], inline: [{ path: "pay.txt", line: 2 }] });
    expect(JSON.stringify([done, seen, contentsUnder(cli.dir)])).not.toContain(secret);
  });
});
