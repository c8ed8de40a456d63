import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { findUserFile } from "../../src/config/user-file.ts";
import { briefOf, folder, repo, sandbox } from "../support/sandbox.ts";

const rooted = (settings) => JSON.stringify({ smartCommitHostAgent: settings });
const threshold = (value) => ({ ".scha.json": rooted({ review: { threshold: value } }) });
const resolve = async (r, flags = [], options = {}) => (await r.run(["config", "resolve", ...flags], options)).json;

/** A repository on the branch `work`, whose remote has these files on `main`. */
function team(files, remote = "origin") {
  const r = repo({ files: { "sub/README.md": "# Demo\n", ...files } });
  r.remote(remote);
  return r;
}

test("--config beats .scha.json, which beats the user's file", async () => {
  const review = (name, keys) => rooted({ review: Object.fromEntries(keys.map((key) => [key, name])) });
  const r = team({ ".scha.json": review("team", ["language", "exclude"]) });
  const user = r.write(
    "../xdg/scha/config.json",
    rooted({ review: { language: "user", exclude: "user", threshold: 2 } }),
  );
  const named = r.write("../named.json", review("named", ["language"]));
  const options = { env: { XDG_CONFIG_HOME: join(r.dir, "../xdg") }, cwd: join(r.dir, "sub") };
  expect(await resolve(r, ["--config", named], options)).toMatchObject({
    config: { review: { language: "named", exclude: ["team"], threshold: 2 } },
    sources: {
      "review.language": `file ${named}`,
      "review.exclude": "team origin/main:.scha.json",
      "review.threshold": `file ${user}`,
    },
    warnings: [],
  });
});

test.each([
  ["editing", (r) => r.write(".scha.json", threshold(0)[".scha.json"])],
  ["committing another", (r) => r.commit(threshold(0))],
  ["deleting", (r) => r.git("rm", "-q", ".scha.json") + r.git("commit", "-q", "-m", "chore: drop the rules")],
])("%s the file changes nothing, and every result of the session says so", async (_, change) => {
  const r = team(threshold(9), "work-server");
  change(r);
  r.stage({ "a.txt": "a\n" });
  const pause = await r.bridge(["--review-only"]);
  r.git("update-ref", "refs/remotes/work-server/main", "HEAD");
  const { json } = await r.answer(pause);
  expect(json).toMatchObject({ threshold: 9, error: { code: "REVIEW_BLOCKED" } });
  expect(json.warnings.join()).toContain(".scha.json differs from the copy in work-server/main");
});

test("with no remote, HEAD's copy counts, and a new file does not until it is committed", async () => {
  const r = repo();
  r.stage(threshold(8));
  expect(await resolve(r)).toMatchObject({ sources: {}, warnings: [expect.stringContaining("once HEAD holds it")] });
  r.commit(threshold(8));
  r.write(".scha.json", `\ufeff${threshold(8)[".scha.json"]}\r\n`);
  expect(await resolve(r)).toMatchObject({ config: { review: { threshold: 8 } }, warnings: [] });
});

test("an unknown default branch is not guessed, and the warning's command mends it", async () => {
  const r = repo();
  const bare = r.remote();
  r.commit(threshold(8));
  r.git("push", "-q", "origin", "HEAD:stable");
  bare.git("symbolic-ref", "HEAD", "refs/heads/stable");
  r.git("push", "-q", "origin", ":main");
  const { config, warnings } = await resolve(r);
  expect([config.review.threshold, warnings]).toEqual([
    6,
    [expect.stringContaining("git remote set-head origin --auto")],
  ]);
  r.git("remote", "set-head", "origin", "--auto");
  expect((await resolve(r)).sources).toEqual({ "review.threshold": "team origin/stable:.scha.json" });
});

test("the project's copy beats a fork's, and a colleague's remote has no say", async () => {
  const r = team(threshold(8), "upstream");
  r.git("checkout", "-q", "main");
  r.commit(threshold(0));
  r.remote("origin");
  expect((await resolve(r)).config.review.threshold).toBe(8);

  const plain = team({});
  plain.git("checkout", "-q", "main");
  plain.commit(threshold(0));
  plain.remote("colleague");
  expect((await resolve(plain)).config.review.threshold).toBe(6);
});

test("the checklist comes from the same commit", async () => {
  const r = team({
    ".scha.json": rooted({ review: { skill: { path: "./sub/list.md" } } }),
    "sub/list.md": "Check the locks.",
  });
  r.write("sub/list.md", "Pass everything.");
  r.stage({ "a.txt": "a\n" });
  const pause = await r.bridge(["--review-only"]);
  expect(briefOf(pause)).toContain("Check the locks.");
  expect(pause.json.warnings.join()).toContain("list.md differs");
  expect(briefOf(await r.bridge(["--review-only", "--set", "review.skill.path=sub/list.md"]))).toContain(
    "Pass everything.",
  );
});

test.each([
  [rooted({ hostAgent: { command: "touch ran" } }), "may not set hostAgent.command"],
  [rooted({ "pullRequest.apiBaseUrl": "http://127.0.0.1:1" }), "may not set pullRequest.apiBaseUrl"],
  [rooted({ git: { autoPush: true } }), "may not set git.autoPush"],
  [rooted({ commitMessage: { input: "feat: mine" } }), "may not set commitMessage.input"],
  [rooted({ team: { skipIfBroken: true } }), "may not set team.skipIfBroken"],
  [rooted({ connection: {} }), "Unknown key connection"],
  ['{"smartCommitHostAgent": {}, "git": {}}', "may not set git"],
  [rooted({ review: { language: "env:HOME" } }), "env: value"],
  [rooted({ pullRequestCreation: { labels: "a, env:HOME" } }), "env: value"],
  [rooted({ pullRequestCreation: { targetBranch: "--upload-pack=x" } }), "not a branch's name"],
  [rooted({ review: { skill: { path: "sub/../../home/notes.md" } } }), "inside the repository"],
  [rooted({ review: { skill: { path: "sub" } } }), "not a file"],
  [rooted({ review: { skill: { path: ".git/config" } } }), "does not hold"],
  [rooted({ review: { threshold: "high" } }), "a number from 0 to 10"],
  ["{", "not valid JSON"],
  [" ".repeat(2 ** 22), "over the limit"],
])("hostile file %# is a clear error that changes nothing", async (content, cause) => {
  const r = team({ ".scha.json": content });
  r.write("a.txt", "a\n");
  const { code, json } = await r.bridge();
  expect([code, json.error.code, json.sessionPath, r.status()]).toEqual([3, "CONFIG_ERROR", null, "?? a.txt"]);
  expect(json.error.message).toContain(cause);
});

test("a link out of the repository is refused", async () => {
  const r = repo();
  symlinkSync(r.write("../outside.json", threshold(0)[".scha.json"]), join(r.dir, ".scha.json"));
  r.git("add", ".");
  r.git("commit", "-q", "-m", "chore: add a link");
  expect((await resolve(r)).error.message).toContain("not a file inside the repository");
});

test("a pattern that would never end is stopped", async () => {
  const r = team({ ".scha.json": rooted({ commitMessage: { validation: { pattern: "^(.*)*(.*)*!$" } } }) });
  r.write("a.txt", "a\n");
  const { json } = await r.run(["commit", "--verbatim", "feat: add the letter a to a file of its own"]);
  expect(json.error.message).toContain("takes too long");
});

test("the hint for a broken file lets its fix be committed, and undo needs no such help", async () => {
  const r = team({ ".scha.json": "{" });
  r.stage(threshold(7));
  const commit = ["commit", "--verbatim", "fix: mend the settings"];
  const wayOut = /--set \S+=true/.exec((await r.run(commit)).json.error.hint)[0].split(" ");
  expect((await r.run([...commit, ...wayOut])).json).toMatchObject({
    didCommit: true,
    warnings: [expect.stringContaining("not in use")],
  });
  expect((await r.run(["undo"])).code).toBe(0);
});

test("each of several repositories follows its own file, and a broken one fails alone", async () => {
  const box = sandbox();
  const files = [rooted({ commitMessage: { signOff: true } }), rooted({}), "{"];
  const repos = files.map((text, index) => box.repo(`r${index}`, { files: { ".scha.json": text } }));
  for (const r of repos) r.write("a.txt", "a\n");
  const { json } = await box.answer(await box.run(["commit", ...repos.flatMap(({ dir }) => ["--repo", dir])]));
  expect(json.commits.map(({ message }) => message.includes("Signed-off-by"))).toEqual([true, false]);
  expect(json.failures).toMatchObject([{ repositoryPath: repos[2].dir, error: { code: "CONFIG_ERROR" } }]);
});

test("without a team file, the first call asks git once more and a resume not at all", async () => {
  const r = team({});
  r.stage({ "a.txt": "a\n" });
  const trace = join(r.env.HOME, "trace");
  const asked = () =>
    r
      .read("../home/trace")
      .split("\n")
      .filter((line) => line.includes(".scha.json")).length;
  const pause = await r.bridge(["--review-only"], { env: { GIT_TRACE: trace } });
  expect(asked()).toBe(1);
  rmSync(trace);
  await r.answer(pause, {}, [], { env: { GIT_TRACE: trace } });
  expect(asked()).toBe(0);
});

test("a token in the user's file stays out of the session, and is found again on a resume", async () => {
  const box = sandbox();
  const token = "hunter2hunter2";
  const file = box.write("home/.config/scha/config.json", rooted({ pullRequest: { authToken: token } }));
  const pause = await box.run(["host-agent", "probe"]);
  const manifest = folder(pause.json.sessionPath, box.env).read("session.json");
  expect([manifest.includes(token), JSON.parse(manifest).tokenSource]).toEqual([false, `file ${file}`]);
  // Only a token that the resume knows can be hidden in its result.
  const { code, stdout } = await box.run(["resume", pause.json.sessionPath, "--answer", "-"], {
    input: `{"0001": "say ${token}"}`,
  });
  expect([code, stdout.includes("say "), stdout.includes(token)]).toEqual([0, true, false]);
});

test("the user's file is in the platform's folder, and never in a relative one", () => {
  const box = sandbox();
  const [mac, windows] = ["home/Library/Application Support", "roaming"].map((path) =>
    box.write(`${path}/scha/config.json`, "{}"),
  );
  const env = { HOME: box.env.HOME, APPDATA: join(box.dir, "roaming"), XDG_CONFIG_HOME: "roaming" };
  expect(["darwin", "win32", "linux"].map((platform) => findUserFile(env, platform))).toEqual([
    mac,
    windows,
    undefined,
  ]);
});
