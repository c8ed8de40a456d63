import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, it } from "vitest";
import { clientOf, cloneOf, NO_ATTRIBUTES, newPull } from "../support/forge/clone.ts";
import { json } from "../support/forge/gateway.ts";
import { availableForges, startGitLab } from "../support/forge/index.ts";
import { BLOCK, PASS, sandbox } from "../support/sandbox.ts";
import { startTlsFront } from "../support/tls-front.ts";
import { type OpenPull, set, useWorld, WRITES } from "./world.ts";

const LIST = ["my-pull-request", "list"];
const BATCH = ["my-pull-request", "batch-review"];
const COMMITS = ["my-commit", "list"];
const files = (count: number) =>
  Array.from({ length: count }, (_, index) => ({ [`${index}.txt`]: `change ${index}\n` }));
const statuses = ({ json: result }): string[] => result.outcomes.map(({ status }) => status);

describe.each(availableForges())("my work on $provider", ({ provider, start }) => {
  const world = useWorld(start);
  let pulls: OpenPull[];
  let other: { project: string; directory: string };

  // Bob is asked to review ten of Alice's pull requests, and has one of his own, as a draft, in another project.
  beforeAll(async () => {
    const { forge, bob, scratch } = world;
    pulls = await world.openPulls(files(10), { attributes: { ...NO_ATTRIBUTES, reviewers: [bob.login] } });
    const project = await forge.addRepository({ owner: bob });
    const clone = await cloneOf(forge, project, bob, scratch);
    other = { project, directory: clone.directory };
    await clone.commit("Old work, rebased today", { "a.txt": "a\n" }, "--date", "2020-03-04T12:00:00Z");
    await clone.commit("On the trunk", { "b.txt": "b\n" }, "--date", new Date(Date.now() - 2000).toISOString());
    await clone.git("switch", "--create", "side");
    await clone.commit("By another name", { "c.txt": "c\n" }, "--author", "Robert <robert@home.test>");
    await clone.commit("On the side\n\nWith a body.", { "d.txt": "d\n" });
    await clone.git("push", "origin", "main", "side");
    const [client, attributes] = [clientOf(forge, bob), { ...NO_ATTRIBUTES, assignees: [bob.login] }];
    await client.applyAttributes(
      await client.create(newPull(project, "side", { draft: true, attributes })),
      attributes,
    );
  });

  it("lists my pull requests with my roles, for the account or a workspace", async () => {
    const cli = world.cli(world.bob);
    await pulls[0].check({ name: "test", state: "failing" });
    const { items } = (await cli.run(LIST)).json;
    expect(items).toHaveLength(11);
    expect(items.find(({ projectPath }) => projectPath === other.project)).toMatchObject({
      ...{ repoName: other.project.split("/")[1], roles: ["created", "assigned"], draft: true, checks: "none" },
      ...{ sourceBranch: "side", targetBranch: "main", author: world.bob.login },
    });
    expect(items.find(({ url }) => url === pulls[0].url)).toMatchObject({
      roles: ["reviewer"],
      checks: "failing",
      sourceBranch: pulls[0].branch,
    });
    expect((await cli.run([...LIST, "--my-pull-request-list-kinds", "created", "--output", "text"])).stdout).toMatch(
      /^1 open pull request\.\n\n.*side \(draft\)\n/,
    );

    const gone = await cloneOf(world.forge, "nobody/gone", world.bob, world.scratch);
    const workspace = (...repos: string[]) =>
      cli.run([...LIST, "--my-pull-request-list-scope", "workspace", ...repos.flatMap((repo) => ["--repo", repo])]);
    const partial = await workspace(other.directory, gone.directory, sandbox().dir);
    expect(partial.json).toMatchObject({ status: "ok", items: [{ projectPath: other.project }] });
    expect(partial.json.warnings).toEqual([
      expect.stringContaining("Cannot open a git repository"),
      expect.stringContaining("nobody/gone"),
    ]);
    expect((await workspace(gone.directory)).code).toBe(4);
  });

  it("reviews ten pull requests in two calls", async () => {
    const cli = world.cli(world.bob);
    const pause = await cli.run([
      ...BATCH,
      "--my-pull-request-batch-review-kinds",
      "reviewer",
      ...set("pullRequestReview.autoApprove=true"),
    ]);
    expect(pause.json.pendingTurns.map(({ purpose }) => purpose).sort()).toEqual(
      pulls.map(({ url }) => `code-review:${url}`).sort(),
    );

    world.forge.gateway.reset();
    const done = await cli.answer(pause, {
      "code-review": ({ purpose }) => (purpose.endsWith(pulls[3].url) ? BLOCK : PASS),
    });
    expect(done).toMatchObject({ code: 2, json: { status: "ok", totalListed: 10, cancelledRemaining: false } });
    expect(done.json.outcomes.filter(({ status }) => status !== "passed")).toMatchObject([
      { url: pulls[3].url, status: "not_passed", score: 3, threshold: 6 },
    ]);
    expect(done.stderr).toContain("[10/10]");
    expect(world.writes()).toHaveLength(10);
    expect(await pulls[3].seen()).toMatchObject({ approvals: [], comments: [{}] });
    expect(await pulls[4].seen()).toMatchObject({ approvals: [{ sha: pulls[4].sha }], comments: [] });
  });

  it("lists my commits by when they were authored, on every branch", async () => {
    const cli = world.cli(world.bob, other.directory);
    const subjects = async (...args: string[]): Promise<string[]> =>
      (await cli.run([...COMMITS, ...args])).json.records.map(
        ({ message, branches }) => `${message.split("\n")[0]}: ${branches.toSorted()}`,
      );
    const day = (offset: number): string => new Date(Date.now() + offset * 86_400_000).toISOString().slice(0, 10);
    const between = (first: string, last: string): string[] => [
      "--my-commit-range",
      "custom",
      "--start-date",
      first,
      "--end-date",
      last,
    ];
    const lately = between(day(-1), day(1));

    await expect
      .poll(() => subjects(...lately), { timeout: 10_000 })
      .toEqual(["On the side: side", "On the trunk: main,side"]);
    if (provider === "github") {
      world.forge.gateway.inject({ match: /search\/commits/, reply: json(422, { message: "Validation Failed" }) });
      expect((await cli.run([...COMMITS, ...lately])).json).toMatchObject({ complete: false, records: [{}, {}] });
    }
    const aliased = ["--my-commit-scope", "workspace", "--my-commit-author-aliases", "ROBERT@home.test"];
    expect(await subjects(...lately, ...aliased)).toContain("By another name: side");
    expect((await cli.run([...COMMITS, ...between("2020-03-01", "2020-03-31")])).json).toMatchObject({
      ...{ provider: { kind: provider }, account: { login: world.bob.login }, complete: true },
      dateRange: { preset: "custom", dayCount: 31 },
      records: [
        { projectPath: other.project, message: "Old work, rebased today", authoredAt: "2020-03-04T12:00:00.000Z" },
      ],
    });
  });
});

describe("my work on any forge", () => {
  const world = useWorld(startGitLab);
  let pulls: OpenPull[];
  beforeAll(async () => {
    pulls = await world.openPulls(files(12), { attributes: { ...NO_ATTRIBUTES, reviewers: [world.bob.login] } });
  });
  const requestsTo = (pattern: RegExp): number =>
    world.forge.gateway.requests.filter(({ line }) => pattern.test(line)).length;

  it("refuses a private CA until the variable in its hint names it", async () => {
    const cli = world.cli(world.bob);
    const { url, certificate } = await startTlsFront(world.forge.url, cli.dir);
    const list = (env = {}) => cli.run([...LIST, "--pull-request-remote-host", url], { env });
    expect((await list()).json.error.hint).toMatch(/NODE_EXTRA_CA_CERTS.*DENO_CERT/);
    expect((await list({ NODE_EXTRA_CA_CERTS: certificate, DENO_CERT: certificate })).json.items).toHaveLength(12);
  });

  it("lists once, offers ten a pause, and tries a failed one again on a resume", async () => {
    const cli = world.cli(world.bob);
    const first = await cli.run(BATCH);
    expect(first.json.pendingTurns).toHaveLength(10);
    const second = await cli.answer(first);
    expect(second.json.pendingTurns).toHaveLength(2);
    const state = JSON.parse(readFileSync(join(first.json.sessionPath, "batch-review-state.json"), "utf8"));
    expect(state.completedUrls).toHaveLength(10);

    world.forge.gateway.inject({ match: WRITES.summary, when: "after", reply: "drop" });
    const failed = await cli.answer(second, { "code-review": BLOCK });
    expect({ code: failed.code, last: statuses(failed).slice(10).sort() }).toEqual({
      code: 4,
      last: ["error", "not_passed"],
    });
    const done = await cli.resume(first);
    expect({ code: done.code, last: statuses(done).slice(10) }).toEqual({
      code: 2,
      last: ["not_passed", "not_passed"],
    });
    expect(world.writes().filter((line) => line.startsWith("POST"))).toHaveLength(2);
    expect(requestsTo(/scope=reviews_for_me/)).toBe(1);
  });

  it("stops at a rate limit and keeps its answers, and does not approve one that moved", async () => {
    const cli = world.cli(world.bob);
    const pause = await cli.run([...BATCH, ...set("pullRequestReview.autoApprove=true")]);
    world.forge.gateway.inject({ match: /./, reply: json(429, {}, { "retry-after": "900" }), times: 99 });
    const stopped = await cli.answer(pause);
    expect(stopped).toMatchObject({
      code: 4,
      json: { status: "ok", cancelledRemaining: true, warnings: [expect.stringContaining("Try again in 15 minutes.")] },
    });
    expect(statuses(stopped).slice(10)).toEqual(["skipped", "skipped"]);

    world.forge.gateway.reset();
    await pulls[11].push({ "late.txt": "late\n" });
    const next = await cli.resume(pause);
    expect(next.json.pendingTurns).toHaveLength(2);
    expect(next.json.outcomes[0]).toMatchObject({
      url: pulls[11].url,
      status: "error",
      errorMessage: expect.stringContaining("has changed"),
    });
    expect((await pulls[11].seen()).approvals).toEqual([]);
    expect((await pulls[10].seen()).approvals).toHaveLength(1);
  });

  it("finishes at once with nothing to review", async () => {
    expect(await world.cli(world.alice).run(BATCH)).toMatchObject({
      code: 0,
      json: { status: "ok", outcomes: [], scope: "account", kinds: ["reviewer", "assigned"] },
    });
  });

  it("finds my reviews on a GitLab that lacks the scope for them", async () => {
    world.forge.gateway.inject({
      match: /reviews_for_me/,
      reply: json(400, { error: "scope does not have a valid value" }),
    });
    expect((await world.cli(world.bob).run(LIST)).json.items).toHaveLength(12);
  });

  it("says that a rate limit cut the commit list short, and paces its requests", async () => {
    const cli = world.cli(world.alice);
    world.forge.gateway.inject({ match: /repository\/commits/, reply: json(429, {}) });
    const { json: result } = await cli.run([...COMMITS, "--my-commit-request-delay-ms", "60"]);
    expect(result).toMatchObject({ status: "ok", complete: false, repositoryCount: 1, scannedRepositoryCount: 0 });
    const { requests } = world.forge.gateway;
    expect(
      Math.min(...requests.slice(1).map(({ startedAt }, index) => startedAt - requests[index].endedAt)),
    ).toBeGreaterThan(55);
    expect(requestsTo(/repository\/commits/)).toBe(1);
  });

  it("reads the current repository while the feed lags, and takes the merge switch bare or with a value", async () => {
    const cli = world.cli(world.alice, world.clone.directory);
    world.forge.gateway.inject({ match: /\/events/, reply: json(200, []), times: 9 });
    const { json: result } = await cli.run([...COMMITS, "--my-commit-include-merge-commits"]);
    expect(result).toMatchObject({ complete: true, config: { myCommit: { includeMergeCommits: true } } });
    expect(result.records.map(({ message }) => message)).toContain("Add the first files");
    const off = await cli.run([...COMMITS, "--my-commit-include-merge-commits=false"]);
    expect(off.json.config.myCommit.includeMergeCommits).toBe(false);
  });

  it("calls the commit list incomplete when it skips a folder or a branch", async () => {
    const cli = world.cli(world.alice, world.clone.directory);
    const folders = ["--my-commit-scope", "workspace", "--repo", ".", "--repo", sandbox().dir];
    expect((await cli.run([...COMMITS, ...folders])).json).toMatchObject({ complete: false });
    await world.clone.git("push", "origin", ...files(31).map((_, index) => `start:refs/heads/other/${index}`));
    world.forge.gateway.inject({ match: /\/events/, reply: json(200, []) });
    const { json: result } = await cli.run(COMMITS);
    expect(result).toMatchObject({ complete: false, warnings: [expect.stringContaining("44 branches")] });
    expect(result.records.flatMap(({ branches }) => branches)).toContain(pulls[0].branch);
  });

  it("names its own flags when the range is wrong", async () => {
    const { code, json: result } = await world.cli(world.alice).run([...COMMITS, "--start-date", "2026-01-01"]);
    expect({ code, error: result.error }).toMatchObject({
      code: 3,
      error: { hint: expect.stringContaining("--my-commit-range custom") },
    });
  });
});
