import { appendFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { holdOnce, interceptGit, startAnswering } from "../support/faults.ts";
import { addedBy, lines, plan } from "../support/plans.ts";
import { repo } from "../support/sandbox.ts";

const THREE_COMMITS = plan(["c1"], ["c2"], ["c3"]);

/** A split of three commits and a push, paused for its answers. */
async function pausedSplit() {
  const r = repo({ files: { "a.js": lines() } });
  const origin = r.remote();
  origin.git("config", "core.logAllRefUpdates", "true");
  r.stage({ "a.js": lines({ 5: "one", 20: "two", 35: "three" }) });
  return { r, origin, pause: await r.bridge(["--split", "hunks"]) };
}

function expectDoneOnce({ r, origin }, { json }) {
  expect(json).toMatchObject({ status: "passed", didPush: true });
  expect(json.commits.map(({ sha }) => addedBy(r, sha))).toEqual([["one"], ["two"], ["three"]]);
  expect([r.subjects().length, r.status(), origin.git("reflog", "--format=%H", "work")]).toEqual([4, "", r.head()]);
}

const atCommitCount = (count, script) => `if [ "$(git rev-list --count HEAD)" = ${count} ]; then ${script}; fi`;
const POINTS = {
  ...Object.fromEntries(
    [1, 2, 3].flatMap((step) => [
      [`before commit ${step}`, ({ r }, script) => r.hook("pre-commit", atCommitCount(step, script))],
      [`after commit ${step}`, ({ r }, script) => r.hook("post-commit", atCommitCount(step + 1, script))],
    ]),
  ),
  "before the push": ({ r }, script) => r.hook("pre-push", script),
  "after the push": ({ origin }, script) => origin.hook("post-receive", script, "hooks"),
};

describe.each([
  ["SIGKILL", Object.keys(POINTS)],
  ["SIGINT", ["before commit 2", "after commit 2", "before the push"]],
  ["SIGTERM", ["before commit 1", "after the push"]],
])("%s", (signal, points) => {
  test.each(points)("%s leaves no child running, and a resume does everything once", async (point) => {
    const run = await pausedSplit();
    const hold = holdOnce(run.r);
    POINTS[point](run, hold.script);
    const running = startAnswering(run.r, run.pause, THREE_COMMITS);
    await hold.reached();
    running.child.kill(signal);
    const stopped = await running.done;
    if (signal !== "SIGKILL") {
      expect(stopped.json.error.message).toContain("interrupted");
      expect(stopped.json.commits).toHaveLength(run.r.subjects().length - 1);
    }
    await hold.ended();
    expectDoneOnce(run, await run.r.resume(run.pause));
  });
});

test.each(["before", "after"])("a kill just %s auto-staging loses nothing", async (when) => {
  const r = repo();
  r.write("a.txt", "a\n");
  const env = interceptGit(r, "*--index-info*", { [when]: '[ -n "$GIT_INDEX_FILE" ] || { kill -9 $PPID; exit 1; }' });
  expect((await r.answer(await r.bridge(), {}, [], { env })).signal).toBe("SIGKILL");
  r.write("a.txt", "fixed\n");
  expect((await r.answer(await r.bridge())).json.commits).toMatchObject([{ files: ["a.txt"] }]);
  expect(r.status()).toBe("");
});

test("a kill after a formatting hook's commit still leaves the index clean", async () => {
  const r = repo();
  const hold = holdOnce(r);
  r.hook("pre-commit", "echo formatted > a.txt; git add a.txt");
  r.hook("post-commit", hold.script);
  r.stage({ "a.txt": "raw\n" });
  const pause = await r.bridge();
  const running = startAnswering(r, pause);
  await hold.reached();
  running.child.kill("SIGKILL");
  await running.done;
  expect((await r.resume(pause)).json.hookChangedFiles).toEqual(["a.txt"]);
  expect([r.subjects().length, r.status()]).toEqual([2, ""]);
});

test("racing resumes of one session do everything once", async () => {
  const run = await pausedSplit();
  const results = await Promise.all([1, 2, 3, 4].map(() => run.r.answer(run.pause, THREE_COMMITS)));
  for (const { code, json } of results) if (code !== 0) expect(json.error.message).toContain("Another process");
  expectDoneOnce(run, await run.r.resume(run.pause));
});

test("of two sessions racing in one repository, one commits and the other is told that it moved", async () => {
  const r = repo();
  r.stage({ "a.txt": "a\n" });
  const pauses = [await r.bridge(), await r.bridge()];
  const results = await Promise.all(
    pauses.map((pause, index) => r.answer(pause, { "commit-message": `feat: add take ${index}` })),
  );
  expect(results.map(({ json }) => json.error?.code ?? json.status).sort()).toEqual(["REPOSITORY_MOVED", "passed"]);
  expect([r.subjects().length, r.status()]).toEqual([2, ""]);
});

test("a journal whose last line was cut short still resumes", async () => {
  const run = await pausedSplit();
  appendFileSync(join(run.pause.json.sessionPath, "journal.jsonl"), '["turn:half a rec');
  expectDoneOnce(run, await run.r.answer(run.pause, THREE_COMMITS));
});

test("a push that landed before a kill is not repeated after the remote branch has moved on", async () => {
  const run = await pausedSplit();
  const hold = holdOnce(run.r);
  POINTS["after the push"](run, hold.script);
  const running = startAnswering(run.r, run.pause, THREE_COMMITS);
  await hold.reached();
  running.child.kill("SIGKILL");
  await running.done;
  rmSync(join(run.origin.dir, "hooks/post-receive"));
  run.r.commit({ "later.txt": "later\n" });
  run.r.git("push", "-q", "origin", "work");
  expect((await run.r.resume(run.pause)).json).toMatchObject({ status: "passed", didPush: true });
});
