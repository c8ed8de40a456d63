import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { repo, sandbox } from "../support/sandbox.ts";
import { connect } from "./client.ts";

const NOW = { verbatim: "feat: add a", all: true };
// Put together here, so that this file holds no token.
const TOKEN = ["ghp", "Zq81mKd0Xv7Lr3TbW9yUe5NcHs2AgJf6PiO4"].join("_");

/** A server in `ws`, beside a repository that it must leave alone. */
async function besideAnother(options = {}) {
  const box = sandbox();
  const [ws, other] = [box.repo("ws"), box.repo("ws-other")];
  other.write("a.txt", "a\n");
  const server = await connect(ws, options);
  const expectRefused = async (folder) => {
    const { isError, text } = await server.call("commit", { ...NOW, repo: folder });
    expect([isError, text]).toEqual([true, expect.stringMatching(/outside the folders.*\nHint: Use a repository/)]);
    expect([other.subjects().length, other.status()]).toEqual([1, "?? a.txt"]);
  };
  return { box, ws, other, expectRefused, ...server };
}

test("repo cannot leave the roots by its path or through a link", async () => {
  const { ws, other, expectRefused } = await besideAnother();
  symlinkSync(other.dir, join(ws.dir, "link"));
  for (const folder of [other.dir, "../ws-other", "link", "link/missing", "/", [".", other.dir]]) {
    await expectRefused(folder);
  }
});

test("git cannot be led out of the roots", async () => {
  const { box, ws, other, expectRefused } = await besideAnother();
  ws.write("by-file/.git", `gitdir: ${other.dir}/.git\n`);
  ws.write("by-link/new.txt", "new\n");
  symlinkSync(join(other.dir, ".git"), join(ws.dir, "by-link/.git"));
  box.repo("ws/by-config").git("config", "core.worktree", other.dir);
  box.repo("ws/by-parent").git("config", "core.worktree", box.dir);
  box.repo("ws/by-commondir").write(".git/commondir", `${other.dir}/.git\n`);
  other.git("worktree", "add", "-q", "../elsewhere");
  ws.write("by-borrowing/.git", box.read("elsewhere/.git"));
  for (const name of ["file", "link", "config", "parent", "commondir", "borrowing"]) await expectRefused(`by-${name}`);
});

test("a root may be a linked work tree, a submodule or one folder of a repository", async () => {
  const box = sandbox();
  const [main, library] = [box.repo("main"), box.repo("library")];
  main.git("worktree", "add", "-q", "../linked");
  main.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", library.dir, "sub");
  for (const folder of ["linked", "main/sub", "main/packages/app"]) {
    box.write(`${folder}/a.txt`, "a\n");
    const { call } = await connect({ dir: join(box.dir, folder), env: box.env });
    expect((await call("commit", NOW)).text).toContain("Made 1 commit");
  }
});

test("the client's roots count, for a session that is already open too", async () => {
  const box = sandbox();
  const project = box.repo("a project");
  project.write("a.txt", "a\n");
  const roots = [project.dir];
  const { call, answer, client } = await connect({ dir: box.env.HOME, env: box.env }, { roots });
  const pause = await call("commit", { split: "off" });
  roots.pop();
  await client.sendRootsListChanged();
  expect((await answer(pause)).text).toContain("outside the folders");
  roots.push(project.dir);
  await client.sendRootsListChanged();
  expect((await answer(pause)).json.commits[0].sha).toBe(project.head());
});

test("no argument names a command, a setting or a secret to let through", async () => {
  const r = repo();
  r.stage({ "a.js": `export const token = "${TOKEN}";\n` });
  const { call } = await connect(r, { extraEnv: { PRIVATE: "feat: private words" } });
  const blocked = await call("commit", NOW);
  expect([blocked.isError, blocked.text]).toEqual([true, expect.stringContaining("No tool takes --allow-secret")]);
  expect(JSON.stringify(blocked)).not.toContain(TOKEN);
  for (const given of [
    { "allow-secret": blocked.json.secrets[0].fingerprint },
    { "agent-command": "touch ran" },
    { config: "c.json" },
    { set: "review.threshold=0" },
    { "session-base": "." },
    { "pull-request-auth-token": "x" },
  ]) {
    for (const tool of ["commit", "answer"]) expect((await call(tool, given)).text).toContain("has no argument");
  }
  expect((await call("commit", { "commit-message": "env:PRIVATE" })).text).toContain("environment variable");
  expect((await call("rewrite", { base: "--output=ran" })).text).toContain("cannot start with a dash");
  expect([r.subjects().length, r.status()]).toEqual([1, "A  a.js"]);
});

test("a pull request on a foreign host gets no request", async () => {
  const requests = [];
  const host = createServer((request, response) => response.end(String(requests.push(request.url))));
  await new Promise((resolve) => host.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => host.close());
  const address = `127.0.0.1:${host.address().port}`;
  const { call } = await connect(repo(), { extraEnv: { GH_HOST: address, GH_ENTERPRISE_TOKEN: TOKEN } });
  const { text } = await call("pull_request_review", { url: `http://${address}/a/b/pull/1` });
  expect([text, requests]).toEqual([expect.stringContaining("is not the forge of this repository"), []]);
});

test("it finishes only its own sessions", async () => {
  const r = repo();
  r.stage({ "a.txt": "a\n" });
  const [first, second] = [await connect(r), await connect(r)];
  for (const pause of [await r.run(["commit", "--split", "off"]), await first.call("commit", { split: "off" })]) {
    expect((await second.answer(pause)).text).toContain("This server has no session");
  }
  expect(r.subjects()).toHaveLength(1);
});

test("nothing that is written into a session's folder is believed", async () => {
  const { ws, other, call } = await besideAnother();
  ws.stage({ "a.txt": "a\n" });
  const { sessionPath: session, requestPath } = (await call("commit", { split: "off" })).json;
  const edit = (name, change) => writeFileSync(join(session, name), change(readFileSync(join(session, name), "utf8")));
  edit("session.json", (text) =>
    text.replaceAll(ws.dir, other.dir).replace('"hostAgent.command": ""', '"hostAgent.command": "touch ran"'),
  );
  edit("journal.jsonl", (text) => `${text}${JSON.stringify(["ending", { exitCode: 0, result: {} }])}\n`);
  writeFileSync(requestPath, "{}");
  writeFileSync(requestPath.replace("request", "response"), '{"turnId": "0001", "content": "feat: planted"}');
  expect((await call("answer", { session })).json.status).toBe("needs_host_agent");

  const victim = other.write("victim.txt", "mine\n");
  rmSync(join(session, "journal.jsonl"));
  symlinkSync(victim, join(session, "journal.jsonl"));
  rmSync(join(session, "turns"), { recursive: true });
  mkdirSync(join(other.dir, "turns"));
  symlinkSync(join(other.dir, "turns"), join(session, "turns"));
  const again = await call("answer", { session, answers: { "0001": "" } });
  expect(again.text).toContain("refused");
  expect([other.read("victim.txt"), readdirSync(join(other.dir, "turns"))]).toEqual(["mine\n", []]);

  rmSync(session, { recursive: true });
  await call("answer", { session, answers: { "0002": "feat: add a" } });
  expect([ws.subjects()[0], other.subjects().length, existsSync(join(ws.dir, "ran"))]).toEqual([
    "feat: add a",
    1,
    false,
  ]);
});

test("a session that the CLI has carried on is not run again", async () => {
  const { ws, call, answer } = await besideAnother();
  ws.stage({ "a.txt": "a\n" });
  const pause = await call("commit", { split: "off" });
  await ws.answer(pause);
  expect((await answer(pause)).text).toContain("carried on outside the server");
  expect(ws.subjects()).toHaveLength(2);
});

test("the user's flags apply to every call, and a config file that changes is refused", async () => {
  const r = repo();
  const config = r.write("config.json", '{"smartCommitHostAgent": {"commitMessage": {"signOff": true}}}');
  const { call } = await connect(r, { flags: ["--config", config] });
  await call("commit", NOW);
  expect(r.git("log", "-1", "--format=%b")).toContain("Signed-off-by");
  r.write("b.txt", "b\n");
  await call("commit", { ...NOW, signoff: false });
  expect([r.subjects().length, r.git("log", "-1", "--format=%b")]).toEqual([3, ""]);
  r.write("config.json", '{"smartCommitHostAgent": {}}');
  expect((await call("commit", NOW)).text).toContain("has changed since the server started");
});

test("a report is not written through a link", async () => {
  const { ws, other, call } = await besideAnother();
  symlinkSync(other.dir, join(ws.dir, ".smart-commit-cli"));
  expect((await call("report")).isError).toBe(true);
  expect([other.status(), existsSync(join(other.dir, "reports"))]).toEqual(["?? a.txt", false]);
});

test("a client of the 2026 protocol, which has no handshake, gives its roots with each call", async () => {
  const box = sandbox();
  const project = box.repo("project");
  project.write("a.txt", "a\n");
  const roots = [project.dir];
  const { call, answer } = await connect({ dir: box.env.HOME, env: box.env }, { roots, protocol: "2026-07-28" });
  const pause = await call("commit", { repo: project.dir });
  roots.pop();
  expect((await answer(pause)).text).toContain("outside the folders");
  roots.push(project.dir);
  expect([(await answer(pause)).isError, project.status()]).toEqual([false, ""]);
});
