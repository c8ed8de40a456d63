import { describe, expect, test } from "vitest";
import { holdOnce, interceptGit, startAnswering } from "../support/faults.ts";
import { addedBy, lines } from "../support/plans.ts";
import { COMMITTED, history, shasOf, startRewrite, stateOf, threeCommits, workFiles } from "./branch.ts";

const PLAN = history([["k1", "c4"], ["k3"]], ["k2"]);

/** A rewrite that moves the branch and changes the index, paused for its plan. */
async function pausedRewrite() {
  const r = threeCommits();
  r.write("a.js", lines({ ...COMMITTED, 2: "one fixed" }));
  r.stage({ "b.js": "staged\n" });
  return { r, old: r.head(), before: stateOf(r), pause: await startRewrite(r) };
}

async function expectDoneOnce({ r, old, before }) {
  expect(shasOf(r).map((sha) => addedBy(r, sha))).toEqual([["one fixed"], ["three"]]);
  expect([r.git("rev-parse", "work@{1}"), r.status(), workFiles(r)]).toEqual([old, " M a.js\nA  b.js", before.files]);
  expect((await r.run(["undo"])).code).toBe(0);
  expect([r.head(), stateOf(r).index]).toEqual([old, before.index]);
}

/** Kills the CLI just before or after the first git call that matches. */
async function killAt(run, pattern, when) {
  const hold = holdOnce(run.r);
  const { PATH } = run.r.env;
  // The held call must not go on once we are dead, or "before" would turn into "after".
  Object.assign(run.r.env, interceptGit(run.r, pattern, { [when]: `${hold.script}; exit 1` }));
  const running = startAnswering(run.r, run.pause, PLAN);
  run.r.env.PATH = PATH;
  await hold.reached();
  running.child.kill("SIGKILL");
  await running.done;
  hold.release();
  await hold.ended();
}

describe.each(["before", "after"])("a kill %s", (when) => {
  test.each([
    ["the new commits are built", "*fast-import*"],
    ["the branch moves", "*update-ref*"],
    ["the index follows", "*--index-info*"],
    ["post-rewrite is announced", "*'notes copy'*"],
  ])("%s is finished once by a resume", async (_, pattern) => {
    const run = await pausedRewrite();
    await killAt(run, pattern, when);
    expect((await run.r.answer(run.pause, PLAN)).json).toMatchObject({
      status: "ok",
      previousHeadSha: run.old,
      commits: [{}, {}],
    });
    await expectDoneOnce(run);
  });
});

test("after a kill between the branch and the index, a new run mends the index too", async () => {
  const run = await pausedRewrite();
  await killAt(run, "*--index-info*", "before");
  expect((await startRewrite(run.r)).code).toBe(10);
  await expectDoneOnce(run);
});

test("a resume of a finished rewrite does nothing again", async () => {
  const run = await pausedRewrite();
  run.r.hook("post-rewrite", "echo ran >> ../runs");
  const first = await run.r.answer(run.pause, PLAN);
  expect([(await run.r.resume(run.pause)).json, run.r.read("../runs")]).toEqual([first.json, "ran\n"]);
  await expectDoneOnce(run);
});
