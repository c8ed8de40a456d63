import { describe, expect, it } from "vitest";
import { clientOf, numberedLines } from "../support/forge/clone.ts";
import { type Fault, json, startGateway } from "../support/forge/gateway.ts";
import { availableForges, startGitHub, startGitLab } from "../support/forge/index.ts";
import { answersFor, briefOf, PASS, sandbox } from "../support/sandbox.ts";
import { APPROVE_AND_MERGE, BASE_FILES, set, useWorld, WRITES } from "./world.ts";

const FINDING = { severity: "P0", message: "It breaks.", filePath: "a.txt", lineNumber: 1 };
const BLOCKING = { "code-review": { score: 2, summary: "One defect.", details: [FINDING] } };
const review = (url: string, ...args: string[]): string[] => ["pull-request", "review", url, ...args];

describe.each(availableForges())("a failing $provider", ({ start }) => {
  const world = useWorld(start);

  it("is named for what it does, and a resume then finishes with no duplicate", async () => {
    const [cli, pull] = [world.cli(world.bob), await world.openPull({ "a.txt": "a\n" })];
    const pause = await cli.run(review(pull.url));
    const faults: [Fault, RegExp][] = [
      [{ match: /^GET/, reply: json(429, {}, { "retry-after": "600" }) }, /rate limit.*10 minutes/],
      [
        { match: WRITES.inline, reply: json(403, { message: "Read-only token" }) },
        /permission \(HTTP 403.*Read-only token/,
      ],
      [{ match: WRITES.inline, when: "after", reply: "drop" }, /connection .* failed/],
      [
        { match: WRITES.summary, when: "after", reply: { status: 504, body: "<html>Timeout</html>" } },
        /HTTP 504.*HTML page/,
      ],
    ];
    for (const [fault, cause] of faults) {
      world.forge.gateway.inject(fault);
      const { code, json: result } = await cli.answer(pause, BLOCKING);
      expect(`${code} ${result.error.message} ${result.error.hint}`).toMatch(new RegExp(`^4 .*${cause.source}`));
      if (fault.match === WRITES.summary)
        expect(result).toMatchObject({ inlineCommentAction: "created", summaryCommentAction: "failed" });
    }
    expect((await cli.resume(pause)).json).toMatchObject({ status: "blocked", summaryCommentAction: "created" });
    expect(await pull.seen()).toMatchObject({ comments: [{}], inline: [{}] });

    const wrongToken = { env: { SMART_COMMIT_PULL_REQUEST_AUTH_TOKEN: "0123456789abcdef0123456789abcdef01234567" } };
    expect((await cli.run(review(pull.url), wrongToken)).json.error.message).toContain("rejected the token (HTTP 401");
    expect((await cli.run(review(`${pull.url}99`))).json.error.message).toContain("found nothing (HTTP 404");
  });
});

describe("reviewing on any forge", () => {
  const world = useWorld(startGitHub);

  it("sends the token to no other host, by link or by redirect", async () => {
    const [cli, pull] = [world.cli(world.bob), await world.openPull({ "a.txt": "a\n" })];
    const elsewhere = await startGateway(() => json(200, {}));
    const link = `${elsewhere.url}/o/r/pull/1`;
    for (const env of [{}, { SMART_COMMIT_PULL_REQUEST_REMOTE_HOST: "" }]) {
      expect(await cli.run(review(link), { env })).toMatchObject({
        code: 3,
        stdout: expect.stringContaining("remoteHost"),
      });
    }
    world.forge.gateway.inject({ match: /^GET/, reply: { status: 302, headers: { location: link } } });
    expect((await cli.run(review(pull.url))).json.error.message).toContain("was not followed");
    expect(elsewhere.requests).toEqual([]);
    await elsewhere.close();
  });

  it("takes a --repo that is no repository, but not one that does not exist", async () => {
    const [cli, pull] = [world.cli(world.bob), await world.openPull({ "a.txt": "a\n" })];
    expect((await cli.answer(await cli.run(review(pull.url, "--repo", ".")))).json.status).toBe("passed");
    expect((await cli.run(review(pull.url, "--repo", "nowhere"))).code).toBe(3);
  });

  it("refuses a bad URL without quoting it", async () => {
    const cli = world.cli(world.bob);
    for (const url of ["hunter2", `${world.forge.url.replace("//", "//me:hunter2@")}/o/r/pull/1`]) {
      const { code, stdout } = await cli.run(review(url));
      expect({ code, stdout }).toEqual({ code: 3, stdout: expect.not.stringContaining("hunter2") });
    }
  });

  it("posts nothing in a dry run, even one added on a resume", async () => {
    const [cli, pull] = [world.cli(world.bob), await world.openPull({ "a.txt": "a\n" })];
    world.forge.gateway.reset();
    const pause = await cli.run(review(pull.url));
    const dry = await cli.answer(pause, BLOCKING, ["--dry-run", "--output", "text"]);
    expect(dry).toMatchObject({ code: 2, stdout: expect.stringContaining("P0 a.txt:1: It breaks.") });
    expect(world.writes()).toEqual([]);
    expect((await cli.resume(pause)).json.summaryCommentAction).toBe("created");
  });

  it("edits only its own summary, also when a later review passes", async () => {
    const [cli, pull] = [world.cli(world.bob), await world.openPull({ "a.txt": "a\n" })];
    const forged = "<!-- smart-commit:summary -->\nForged";
    await clientOf(world.forge, world.alice).addComment({ project: world.project, number: pull.number }, forged);
    await cli.answer(await cli.run(review(pull.url)), BLOCKING);
    expect((await cli.answer(await cli.run(review(pull.url)))).json.summaryCommentAction).toBe("updated");
    expect((await pull.seen()).comments).toMatchObject([
      { body: forged },
      { body: expect.stringContaining("Review passed: 9/10") },
    ]);
  });

  it("reviews the whole again after a review that answered only a part, or a change of target", async () => {
    const [cli, pull] = [
      world.cli(world.bob),
      await world.openPull({ "a.txt": numberedLines(400), "z.txt": "never read\n" }),
    ];
    const parts = await cli.run(review(pull.url, ...set("review.maxDiffChars=2000")));
    await cli.answer(parts, { "code-review": ({ turnId }) => (turnId === "0001" ? BLOCKING["code-review"] : null) });
    await pull.push({ "b.txt": "b\n" });
    const whole = await cli.run(review(pull.url));
    expect(briefOf(whole)).toContain("never read");
    await cli.answer(whole);

    await pull.push({ "c.txt": "c\n" });
    await world.clone.git("push", "origin", "start:refs/heads/elsewhere");
    await world.cli(world.alice).run(["pr", "update", pull.url, "--target-branch", "elsewhere"]);
    expect(briefOf(await cli.run(review(pull.url)))).toContain("never read");
  });

  it("keeps a finding whose position the forge refuses, and works with a workflow's token", async () => {
    const [cli, pull] = [world.cli(world.bob), await world.openPull({ "a.txt": "a\n" })];
    world.forge.gateway.inject({ match: WRITES.inline, reply: json(422, { errors: ["Line could not be resolved"] }) });
    world.forge.gateway.inject({
      match: /^GET \S+\/user /,
      reply: json(403, { message: "Resource not accessible by integration" }),
    });
    const done = await cli.answer(
      await cli.run(review(pull.url, ...set("pullRequestReview.summarySeverities="))),
      BLOCKING,
    );
    expect(done.json).toMatchObject({ inlineCommentAction: "failed", summaryCommentAction: "created" });
    expect((await pull.seen()).comments[0].body).toContain("It breaks.");
  });

  it("does not approve a file that was moved into an excluded folder, or merge a draft", async () => {
    const moved = { "app.txt": null, "vendor/app.txt": `${BASE_FILES["app.txt"]}hidden\n` };
    const [cli, [hiding], [draft]] = [
      world.cli(world.bob),
      await world.openPulls([moved]),
      await world.openPulls([{ "d.txt": "d\n" }], { draft: true }),
    ];
    const args = [...APPROVE_AND_MERGE, ...set("review.exclude=vendor/")];
    expect((await cli.answer(await cli.run(review(hiding.url, ...args)))).json).toMatchObject({
      approved: false,
      unreadFiles: ["vendor/app.txt"],
    });
    expect((await cli.answer(await cli.run(review(draft.url, ...args)))).json).toMatchObject({
      merged: false,
      warnings: [expect.stringContaining("draft")],
    });
  });

  it("says so when a push lands just before its approval", async () => {
    const [cli, pull] = [world.cli(world.bob), await world.openPull({ "a.txt": "a\n" })];
    world.forge.gateway.inject({ match: WRITES.approve, run: () => pull.push({ "b.txt": "b\n" }) });
    const done = await cli.answer(await cli.run(review(pull.url, ...set("pullRequestReview.autoApprove=true"))));
    expect(done.json).toMatchObject({ approved: true, headSha: pull.sha, error: { code: "REPOSITORY_MOVED" } });
    expect((await pull.seen()).approvals).toMatchObject([{ sha: pull.sha }]);
  });

  it("ends a request that hangs when it is interrupted, and resumes", async () => {
    const [cli, pull] = [world.cli(world.bob), await world.openPull({ "a.txt": "a\n" })];
    const pause = await cli.run(review(pull.url));
    const resume = ["resume", pause.json.sessionPath, "--answer", "-"];
    const stopped = await world.killAt(
      cli,
      resume,
      answersFor(pause, BLOCKING),
      { match: WRITES.summary, when: "after" },
      "SIGINT",
    );
    expect(stopped.json.error.message).toContain("interrupted");
    await cli.resume(pause);
    expect((await pull.seen()).comments).toHaveLength(1);
  });
});

describe("GitLab's own ways", () => {
  const world = useWorld(startGitLab);

  it("names the files past its limit as unread", async () => {
    const pull = await world.openPull(
      Object.fromEntries(Array.from({ length: 1001 }, (_, index) => [`f/${index}`, `${index}\n`])),
    );
    const cli = world.cli(world.bob);
    const done = await cli.answer(await cli.run(review(pull.url, ...APPROVE_AND_MERGE, ...set("review.exclude=*"))));
    expect(done.json).toMatchObject({
      approved: false,
      merged: false,
      unreadFiles: ["(more files than the forge lists)"],
    });
  });

  it("does not blame the token for a 401 that is about permission", async () => {
    const [cli, pull] = [world.cli(await world.forge.addUser("guest")), await world.openPull({ "a.txt": "a\n" })];
    const { json: result } = await cli.answer(await cli.run(review(pull.url, ...APPROVE_AND_MERGE)));
    expect(result.error.message).toContain("does not allow this account to approve");
  });
});

describe("--fixture-pr", () => {
  const URL = "https://forge.invalid/group/project/-/merge_requests/7";
  const diff = "diff --git a/a.txt b/a.txt\n--- a/a.txt\n+++ b/a.txt\n@@ -1 +1 @@\n-old\n+new\n";

  it("reviews a file with no token, repository or network, by the pull request settings", async () => {
    const box = sandbox();
    const fixture = box.write("pr.json", `\ufeff${JSON.stringify({ title: "A title", diff })}`);
    const settings = set(
      "pullRequestReview.threshold=9",
      "pullRequestReview.skillPromptTuning=Mind PRs",
      "review.skill.promptTuning=Mind commits",
    );
    const pause = await box.run(review(URL, "--fixture-pr", fixture, ...APPROVE_AND_MERGE, ...settings));
    expect(briefOf(pause)).toMatch(/^(?!.*Mind commits).*Mind PRs.*A title.*1 \+new/s);
    const done = await box.answer(pause, { "code-review": PASS });
    expect(done).toMatchObject({
      code: 2,
      json: { platform: "gitlab", number: 7, threshold: 9, summaryCommentAction: "skipped" },
    });
  });

  it.each([
    ["{", "JSON"],
    ["[]", "it must be a JSON object"],
    ['{"diff": "hello"}', "diff must be the output of git diff"],
  ])("refuses %s", async (content, cause) => {
    const box = sandbox();
    const { code, json: result } = await box.run(review(URL, "--fixture-pr", box.write("pr.json", content)));
    expect({ code, message: result.error.message }).toEqual({ code: 3, message: expect.stringContaining(cause) });
  });
});
