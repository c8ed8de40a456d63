import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { readTemplate } from "../../src/steps/pull-request/template.ts";
import { clientOf, cloneOf } from "../support/forge/clone.ts";
import { json } from "../support/forge/gateway.ts";
import { availableForges, startGitHub } from "../support/forge/index.ts";
import { answersFor, briefOf, requestsOf, sandbox } from "../support/sandbox.ts";
import { purposes, set, useWorld, WRITES } from "./world.ts";

const BRIDGE = ["bridge", "--repo", "."];
const CREATE = ["pull-request", "create"];
const GIVEN = ["--title", "Given title", "--description", "Given text"];

describe.each(availableForges())("opening a pull request on $provider", ({ provider, start }) => {
  const world = useWorld(start, { labels: ["bug", "needs review"], milestones: ["Spring"], team: "core" });
  const alice = () => world.cli(world.alice, world.clone.directory);

  it("takes a staged change to an open pull request in two calls, and then to the same one, and then a new one", async () => {
    const { clone, project, forge } = world;
    const [cli, branch] = [alice(), await world.branch()];
    await clone.stage({ "one.txt": "the staged line\n" });
    const pause = await cli.run(BRIDGE);
    expect(purposes(pause)).toEqual(["commit-message", "code-review", "pr-content"]);
    expect(briefOf(pause).match(/the staged line/g)).toHaveLength(1);
    expect(requestsOf(pause)[2].messages[1].content).toContain("the staged line");

    const description = "Why.\r/merge\n/close\ncc @all";
    const done = await cli.answer(pause, { "pr-content": { title: "Unused", description } });
    const [pull] = await world.pullsFrom(branch);
    expect(done.json).toMatchObject({ status: "passed", phase: "pull-request", didPush: true, warnings: [] });
    expect(done.json.pullRequestCreation).toMatchObject({
      status: "created",
      platform: provider,
      targetBranch: "main",
    });
    expect(pull).toMatchObject({
      state: "open",
      title: "feat: add the thing",
      description: "Why./merge\n\\/close\ncc @\u200ball",
    });

    await clone.stage({ "two.txt": "two\n" });
    const second = await cli.run(BRIDGE);
    expect(purposes(second)).toEqual(["commit-message", "code-review"]);
    const { url } = done.json.pullRequestCreation;
    expect((await cli.answer(second)).json.pullRequestCreation).toMatchObject({ status: "existing", url });

    await clone.stage({ "three.txt": "three\n" });
    const third = await cli.run(BRIDGE);
    const client = clientOf(forge, world.alice);
    await forge.sawPush(project, pull.number, await clone.git("rev-parse", "HEAD"));
    await client.merge(await client.read({ project, number: pull.number }), false);
    const late = await cli.answer(third);
    expect(purposes(late)).toEqual(["pr-content"]);
    expect((await cli.answer(late)).json.pullRequestCreation.status).toBe("created");
    expect((await world.pullsFrom(branch)).map(({ state }) => state)).toEqual(["merged", "open"]);
  });

  it("applies every setting of an overlay, and names what the forge would not take", async () => {
    const { clone, bob, project } = world;
    const [cli, branch] = [alice(), await world.branch()];
    const team = `${project.split("/")[0]}/core`;
    const pullRequestCreation = {
      ...{ assignees: [bob.login, "nobody"], reviewers: [`@${bob.login}`, team, "nobody"], milestone: "spring" },
      ...{
        labels: ["needs review", "bugg"],
        draft: true,
        titlePrompt: "Start with a verb",
        descriptionPrompt: "Be brief",
      },
    };
    const overlay = JSON.stringify({ smartCommitHostAgent: { pullRequestCreation } });
    await clone.commit("Add a template", {
      ".github/PULL_REQUEST_TEMPLATE.md": "\ufeff## Risk\r\n",
      "pr.json": overlay,
    });
    const pause = await cli.run(CREATE, {
      env: { SMART_COMMIT_PULL_REQUEST_CREATION_CONFIG_FILE_PATH: "none.json,pr.json" },
    });
    expect(briefOf(pause)).toMatch(
      /For the title: Start with a verb\nFor the description: Be brief.*template.*\n## Risk\n/s,
    );

    const done = await cli.answer(pause);
    expect(done.json).toMatchObject({ status: "created", title: "Add the thing", didPush: true });
    const [pull] = await world.pullsFrom(branch);
    expect(pull).toMatchObject({ draft: true, assignees: [bob.login], reviewers: [bob.login], milestone: "Spring" });
    expect(pull).toMatchObject({ labels: ["needs review"], teams: provider === "gitlab" ? [] : ["core"] });
    expect(done.json.warnings.filter((warning) => warning.includes("did not take"))).toEqual([
      "The forge did not take pullRequestCreation.assignees: nobody.",
      `The forge did not take pullRequestCreation.reviewers: ${provider === "gitlab" ? `${team}, ` : ""}nobody.`,
      "The forge did not take pullRequestCreation.labels: bugg.",
    ]);
    if (provider === "gitlab") expect(pull).toMatchObject({ removeSourceBranch: true });
  });

  it("pushes to a fork and opens the pull request upstream", async () => {
    const { forge, project, scratch } = world;
    const carol = await forge.addUser("carol");
    const fork = await forge.fork(project, carol);
    const clone = await cloneOf(forge, fork, carol, scratch);
    await clone.git("remote", "add", "upstream", `${forge.url}/${project}.git`);
    await clone.git("fetch", "upstream", "main");
    await clone.git("switch", "--create", "from-fork", "--track", "upstream/main");
    await clone.commit("Help out", { "help.txt": "help\n" });

    const cli = world.cli(carol, clone.directory);
    expect((await cli.run([...CREATE, ...GIVEN])).json).toMatchObject({ status: "created", title: "Given title" });
    expect((await cli.run(CREATE)).json).toMatchObject({
      status: "existing",
      description: "Given text",
      didPush: false,
    });
    expect(await world.pullsFrom("from-fork")).toMatchObject([{ sourceProject: fork, targetBranch: "main" }]);
  });

  it.each([
    [
      "a push remote of any name",
      (url) => [
        ["remote", "add", "mine", url],
        ["config", "remote.pushDefault", "mine"],
      ],
    ],
    ["a push URL", (url) => [["config", "remote.origin.pushurl", url]]],
  ])("opens in the project when origin is the project and the fork is %s", async (_, commands) => {
    const { forge, project, scratch } = world;
    const dave = await forge.addUser("dave");
    const fork = await forge.fork(project, dave);
    const [clone, forkClone] = [
      await cloneOf(forge, project, dave, scratch),
      await cloneOf(forge, fork, dave, scratch),
    ];
    for (const args of commands(await forkClone.git("remote", "get-url", "origin"))) await clone.git(...args);
    await clone.git("fetch", "origin", "main");
    await clone.git("switch", "--create", `by/${dave.login}`, "origin/main");
    await clone.commit("Help out", { "help.txt": "help\n" });
    expect((await world.cli(dave, clone.directory).run([...CREATE, ...GIVEN])).json.status).toBe("created");
    expect(await world.pullsFrom(`by/${dave.login}`)).toMatchObject([{ sourceProject: fork }]);
  });

  it("gives one created and one existing to two runs at once", async () => {
    const branch = await world.branch();
    await world.clone.commit("Race", { "race.txt": "x\n" });
    const runs = await Promise.all([alice(), alice()].map((cli) => cli.run([...CREATE, ...GIVEN])));
    expect(runs.map((run) => run.json.status).sort()).toEqual(["created", "existing"]);
    expect(world.forge.gateway.requests.filter(({ line }) => WRITES.create.test(`${line} `))).toHaveLength(1);
    expect(await world.pullsFrom(branch)).toHaveLength(1);
  });

  it("stacks a branch on the nearest open pull request, not on a sibling, and follows a parent that is merged", async () => {
    const { clone, forge, project } = world;
    const cli = alice();
    const parent = await world.openPull({ "parent.txt": "the parent's line\n" });
    const build = async (name: string, from: string): Promise<string> => {
      const branch = await world.branch(from);
      await clone.commit(`Add ${name}`, { [name]: `the line of ${name}\n` });
      return branch;
    };
    const child = await build("child.txt", parent.branch);
    const pause = await cli.run(CREATE);
    expect(briefOf(pause)).toContain("the line of child.txt");
    expect(briefOf(pause)).not.toContain("the parent's line");
    expect((await cli.answer(pause)).json).toMatchObject({ targetBranch: parent.branch, title: "Add child.txt" });

    await build("sibling.txt", parent.branch);
    const configured = { env: { SMART_COMMIT_PULL_REQUEST_CREATION_TARGET_BRANCH: "main" } };
    expect((await cli.run([...CREATE, ...GIVEN], configured)).json.targetBranch).toBe(parent.branch);
    expect((await cli.run([...CREATE, ...GIVEN], configured)).json.status).toBe("existing");

    await world.branch(child);
    await clone.stage({ "grandchild.txt": "x\n" });
    const late = await cli.run(BRIDGE);
    expect(briefOf(late)).toContain(`into ${child}`);
    await forge.on(project, (await world.pullsFrom(child))[0].number).merge(world.alice, "merge");
    expect((await cli.answer(late)).json.pullRequestCreation.targetBranch).toBe(parent.branch);
  });

  it("opens no second pull request beside one into another branch, unless a target is named", async () => {
    const [cli, branch] = [alice(), await world.branch()];
    await world.clone.commit("Stack up", { "stacked.txt": "x\n" });
    await world.clone.git("push", "origin", branch, "start:refs/heads/below");
    await cli.run([...CREATE, ...GIVEN, "--target-branch", "below"]);
    expect((await cli.run(CREATE)).json).toMatchObject({ status: "existing", targetBranch: "below" });
    expect((await cli.run([...CREATE, ...GIVEN, "--target-branch", "main"])).json.status).toBe("created");
  });

  it("opens exactly one, however the request is cut short", async () => {
    const [cli, branch] = [alice(), await world.branch()];
    const { gateway } = world.forge;
    await world.clone.stage({ "cut.txt": "cut\n" });
    const pause = await cli.run([...BRIDGE, ...set("pullRequestCreation.labels=bug")]);
    const resume = ["resume", pause.json.sessionPath, "--answer", "-"];

    expect((await world.killAt(cli, resume, answersFor(pause), { match: WRITES.create })).signal).toBe("SIGKILL");
    gateway.inject({ match: WRITES.create, reply: { status: 502, body: "<html>Bad gateway</html>" } });
    const failed = await cli.resume(pause);
    expect(failed).toMatchObject({ code: 4, json: { didCommit: true, didPush: true, phase: "pull-request" } });
    expect(failed.json.pullRequestCreation).toMatchObject({
      status: "error",
      error: expect.stringContaining("HTML page"),
    });
    expect(await world.pullsFrom(branch)).toEqual([]);
    expect((await world.killAt(cli, resume, "{}", { match: WRITES.create, when: "after" })).signal).toBe("SIGKILL");

    expect((await cli.resume(pause)).json.pullRequestCreation.status).toBe("created");
    expect(await world.pullsFrom(branch)).toMatchObject([{ labels: ["bug"] }]);
    expect(await world.clone.git("rev-list", "--count", "start..HEAD")).toBe("1");
  });
});

describe("opening a pull request on any forge", () => {
  const world = useWorld(startGitHub);
  const alice = () => world.cli(world.alice, world.clone.directory);
  const NO_TOKEN = { env: { SMART_COMMIT_PULL_REQUEST_AUTH_TOKEN: "" } };
  async function stagedBranch(): Promise<string> {
    const branch = await world.branch();
    await world.clone.stage({ "new.txt": `${branch}\n` });
    return branch;
  }
  async function committedBranch(): Promise<string> {
    const branch = await world.branch();
    await world.clone.commit("Add a file", { "new.txt": `${branch}\n` });
    return branch;
  }

  it.each([
    ["no token", [], NO_TOKEN.env, "authToken is required"],
    ["another forge's token", ["--pull-request-remote-host", "127.0.0.1:1"], {}, "not the configured forge"],
    ["a skipped branch", ["--push", ...set("pullRequestCreation.skipBranches=main,BRANCH")], {}, "skipBranches"],
  ])("bridge asks for no text and sends nothing with %s", async (_, args, env, reason) => {
    const cli = alice();
    const branch = await stagedBranch();
    const pause = await cli.run([...BRIDGE, ...args.map((arg) => arg.replace("BRANCH", branch))], { env });
    expect(purposes(pause)).toEqual(["commit-message", "code-review"]);
    const done = await cli.answer(pause, {}, [], { env });
    expect(done.json).toMatchObject({ status: "passed", didPush: true });
    expect(done.json.pullRequestCreation).toMatchObject({
      status: "skipped",
      warnings: [expect.stringContaining(reason)],
    });
    expect(world.forge.gateway.requests).toEqual([]);
  });

  it("bridge still pauses once, commits and pushes when the forge's API is down", async () => {
    const [cli, branch] = [alice(), await stagedBranch()];
    world.forge.gateway.inject({ match: /./, reply: json(403, { message: "SSO required" }), times: 99 });
    const failed = await cli.answer(await cli.run(BRIDGE));
    expect(failed).toMatchObject({
      code: 4,
      json: { didPush: true, error: { message: expect.stringContaining("SSO required") } },
    });
    world.forge.gateway.reset();
    expect((await cli.resume(failed)).code).toBe(0);
    expect(await world.pullsFrom(branch)).toHaveLength(1);
  });

  it("borrows the forge's usual variable, and stops if a resume has lost it", async () => {
    const [cli, branch] = [alice(), await stagedBranch()];
    const borrowed = { env: { ...NO_TOKEN.env, GH_ENTERPRISE_TOKEN: world.alice.token } };
    const pause = await cli.run(BRIDGE, borrowed);
    const lost = await cli.answer(pause, {}, [], NO_TOKEN);
    expect(lost).toMatchObject({
      code: 3,
      json: { didCommit: false, error: { message: expect.stringContaining("GH_ENTERPRISE_TOKEN") } },
    });
    expect((await cli.answer(pause, {}, [], borrowed)).code).toBe(0);
    expect(await world.pullsFrom(branch)).toHaveLength(1);
  });

  it("describes only the branch's own work when the local trunk is behind, and targets the branch it is told to", async () => {
    const { clone } = world;
    await world.branch();
    await clone.commit("Someone else's work", { "theirs.txt": "theirs\n" });
    await clone.git("push", "origin", "HEAD:refs/heads/release");
    await clone.git("branch", "release", "start");
    const branch = await world.branch("origin/release");
    await clone.commit("First step", { "mine.txt": "mine\n" });
    await clone.stage({ "more.txt": "more\n" });

    const cli = alice();
    const pause = await cli.run([...BRIDGE, "--target-branch", "release"]);
    expect(briefOf(pause)).toMatch(/\* First step\n=== mine.txt/);
    expect(briefOf(pause)).not.toMatch(/theirs/);
    await cli.answer(pause);
    expect(await world.pullsFrom(branch)).toMatchObject([{ title: "Add the thing", targetBranch: "release" }]);
  });

  it("names the commits that it publishes without a review", async () => {
    const cli = alice();
    await committedBranch();
    await cli.answer(await cli.run(["review", "--output", "json"]));
    const sha = await world.clone.commit("Slip one in", { "unread.txt": "x\n" });
    expect((await cli.run([...CREATE, ...GIVEN])).json.unreviewedCommits).toEqual([{ sha, subject: "Slip one in" }]);
  });

  it("shows a committed branch once when ship both reviews and describes it", async () => {
    await world.branch();
    await world.clone.commit("Add a file", { "once.txt": "the committed line\n" });
    const pause = await alice().run(["ship", "--output", "json"]);
    expect(purposes(pause)).toEqual(["code-review", "pr-content"]);
    expect(briefOf(pause).match(/the committed line/g)).toHaveLength(1);
    expect(requestsOf(pause)[1].messages[1].content).toContain("the committed line");
  });

  it("targets the remote branch that it was cut from", async () => {
    const { clone } = world;
    await clone.git("push", "origin", "start:refs/heads/maintained/2.0");
    await clone.git("switch", "--force", "--create", "backport", "origin/maintained/2.0");
    await clone.commit("Backport", { "backport.txt": "x\n" });
    expect((await alice().run([...CREATE, ...GIVEN])).json).toMatchObject({
      sourceBranch: "backport",
      targetBranch: "maintained/2.0",
    });
  });

  it("does not put its text on a branch that was replaced after the push", async () => {
    const [cli, branch] = [alice(), await committedBranch()];
    world.forge.gateway.inject({ match: WRITES.create, reply: json(502, {}) });
    const failed = await cli.run([...CREATE, ...GIVEN]);
    await world.branch();
    await world.clone.commit("Other work", { "other.txt": "x\n" });
    await world.clone.git("push", "--force", "origin", `HEAD:refs/heads/${branch}`);
    await world.clone.git("switch", branch);
    expect((await cli.resume(failed)).json.error.code).toBe("REPOSITORY_MOVED");
    expect(await world.pullsFrom(branch)).toEqual([]);
  });

  it("finds the forge through an insteadOf rule, with only the provider set", async () => {
    const { forge, project, scratch } = world;
    const clone = await cloneOf(forge, project, world.alice, scratch);
    await clone.git("config", `url.${forge.url}/.insteadOf`, "hub:");
    await clone.git("remote", "set-url", "origin", `hub:${project}.git`);
    await clone.git("fetch", "origin", "main");
    await clone.git("switch", "--create", "aliased", "origin/main");
    await clone.commit("Add a file", { "aliased.txt": "x\n" });
    const env = { SMART_COMMIT_PULL_REQUEST_REMOTE_HOST: "" };
    expect((await world.cli(world.alice, clone.directory).run([...CREATE, ...GIVEN], { env })).json.status).toBe(
      "created",
    );
  });

  it("changes nothing in a dry run, and takes a sole commit's subject as the title", async () => {
    const [cli, branch] = [alice(), await committedBranch()];
    const done = await cli.answer(await cli.run([...CREATE, "--dry-run", "--no-commit"]));
    expect(done.json).toMatchObject({
      status: "ready",
      title: "Add a file",
      description: "Adds the thing.",
      url: null,
    });
    expect(world.writes()).toEqual([]);
    expect(await world.clone.git("ls-remote", "origin", branch)).toBe("");
  });

  it("asks again for a bad title, refuses a secret, and voids the answer if the branch moves", async () => {
    const cli = alice();
    await committedBranch();
    await world.clone.commit("Add another", { "another.txt": "another\n" });
    const again = await cli.answer(await cli.run(CREATE), { "pr-content": { title: "Two\nlines", description: "" } });
    expect(briefOf(again)).toContain("title must be one line");
    const leaked = await cli.answer(again, { "pr-content": { title: "Title", description: world.alice.token } });
    expect(leaked.json.error.code).toBe("SECRET_DETECTED");
    await world.clone.commit("Add more", { "more.txt": "more\n" });
    expect((await cli.answer(again)).json.error.code).toBe("REPOSITORY_MOVED");
    expect(world.writes()).toEqual([]);
  });

  it("asks only for what it will use, refuses a placeholder, and says when a flag is dropped", async () => {
    const [cli, branch] = [alice(), await committedBranch()];
    const pause = await cli.run([...CREATE, "--dry-run"]);
    expect(briefOf(pause)).toContain('{"0001": {"description": "..."}}');
    expect(briefOf(pause)).not.toMatch(/title/i);
    const again = await cli.answer(pause, { "pr-content": { description: "..." } });
    expect(briefOf(again)).toContain("The description still holds the placeholder");

    expect((await cli.run([...CREATE, "--description", "Mine"])).json.status).toBe("created");
    const second = await cli.run([...CREATE, "--title", "Another", "--description", "Mine"]);
    expect(second.json.warnings).toEqual([expect.stringMatching(/keeps its title\..*--title.*pull-request update/)]);
    expect(await world.pullsFrom(branch)).toMatchObject([{ title: "Add a file", description: "Mine" }]);
  });

  it.each([
    ["github", { "docs/pull_request_template.txt": "Wanted" }],
    ["github", { PULL_REQUEST_TEMPLATE: "Wanted", "docs/pull_request_template.md": "Other" }],
    ["github", { ".github/PULL_REQUEST_TEMPLATE/feature.md": "Wanted", ".github/PULL_REQUEST_TEMPLATE/.keep": "" }],
    ["github", { "docs/PULL_REQUEST_TEMPLATE/a.md": "Other", "docs/PULL_REQUEST_TEMPLATE/default.md": "Wanted" }],
    ["gitlab", { ".gitlab/merge_request_templates/DEFAULT.md": "Wanted", ".github/pull_request_template.md": "Other" }],
    ["gitea", { ".gitea/pull_request_template.md": "---\r\nname: Other\r\n---\r\nWanted" }],
    ["gitea", { ".forgejo/PULL_REQUEST_TEMPLATE.yml": "Wanted", ".github/pull_request_template.md": "Other" }],
  ] as const)("finds the template that %s reads in %j", (provider, files) => {
    const box = sandbox();
    for (const [path, text] of Object.entries(files)) box.write(path, text);
    expect(readTemplate(box.dir, provider)?.text).toBe("Wanted");
  });

  it("never reads a template through a symbolic link", async () => {
    await committedBranch();
    const folder = join(world.clone.directory, "docs");
    mkdirSync(folder);
    symlinkSync(sandbox().write("private", "not for the agent"), join(folder, "pull_request_template.md"));
    expect(briefOf(await alice().run(CREATE))).not.toContain("not for the agent");
    await world.clone.git("clean", "-fd");
  });

  it("says what is wrong with the branch or the flags", async () => {
    const cli = alice();
    const failureOf = async (...args: string[]): Promise<string> => {
      const { code, json: result } = await cli.run([...CREATE, ...args]);
      return `${code} ${result.error.message} ${result.warnings}`;
    };
    await committedBranch();
    expect(await failureOf("--title", " ")).toMatch(/^3 --title is empty/);
    expect(await failureOf("--target-branch", "mian")).toMatch(/^3 This clone has no mian/);
    expect(await failureOf("--no-push", ...GIVEN)).toMatch(/^4 .*head.*invalid.*not pushed/);
    await world.branch();
    expect(await failureOf()).toMatch(/^2 .* has no commit that main lacks/);
    await world.clone.git("switch", "main");
    expect(await failureOf()).toMatch(/^3 .*from main to itself/);
    await world.clone.git("switch", "--detach");
    expect(await failureOf()).toMatch(/^3 HEAD is detached/);
  });
});
