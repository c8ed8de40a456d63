import { describe, expect, test } from "vitest";
import { holdOnce, interceptGit, startAnswering } from "../support/faults.ts";
import { lines } from "../support/plans.ts";
import { sync, team } from "./world.ts";

const QUIET = ["--output", "json", "--set", "review.unpushed=false"];
const push = (r, args = [], options = {}) => r.run(["push", ...QUIET, ...args], options);
const FORCE = ["--force-with-lease"];

/** A branch with one pushed commit. */
function pushed() {
  const world = team();
  world.origin.git("config", "core.logAllRefUpdates", "true");
  world.r.commit({ "a.js": lines({ 5: "pushed" }) }, "feat: pushed");
  world.r.git("push", "-qu", "origin", "work");
  return { ...world, remoteTip: () => world.origin.git("rev-parse", "work") };
}

async function amend(r, word = "amended") {
  r.stage({ "a.js": lines({ 5: word }) });
  expect((await r.run(["commit", "--amend"])).code).toBe(0);
}

async function expectPushed({ r, remoteTip }, args = []) {
  expect((await push(r, args)).json).toMatchObject({ error: null, didPush: true });
  expect(remoteTip()).toBe(r.head());
}

async function expectRefused({ r, remoteTip }, words, args = []) {
  const before = remoteTip();
  const { error } = (await push(r, args)).json;
  expect([`${error?.message} ${error?.hint}`, remoteTip()]).toEqual([expect.stringContaining(words), before]);
}

test("a chain of our own amends, commits and syncs is pushed with no flag", async () => {
  const world = pushed();
  const { r, mate } = world;
  await amend(r, "once");
  await amend(r, "twice");
  r.commit({ "more.txt": "more\n" });
  mate.push({ "m.txt": "m\n" });
  await sync(r);
  r.commit({ "last.txt": "last\n" });
  await expectPushed(world);
  expect((await r.run(["undo"])).code).toBe(2);
});

test("a replaced commit that someone pushes back is not dropped again without the flag", async () => {
  const world = pushed();
  const old = world.r.head();
  await amend(world.r);
  await expectPushed(world);
  world.origin.git("update-ref", "refs/heads/work", old);
  await expectRefused(world, "--force-with-lease");
  await expectPushed(world, FORCE);
});

test("after a rewrite under a mate's commit, the hinted undo and merge need no force", async () => {
  const world = pushed();
  const { r, mate } = world;
  const theirs = mate.push({ "m.txt": "m\n" }, "feat: on top", "work");
  r.stage({ "a.js": lines({ 1: "in its place" }) });
  await r.run(["commit", "--amend"]);
  await sync(r);
  await expectRefused(world, "sync --merge");
  await r.run(["undo"]);
  await sync(r, ["--merge"]);
  await expectPushed(world);
  expect([r.git("rev-parse", "HEAD^2"), r.git("show", "HEAD:m.txt")]).toEqual([theirs, "m"]);
  expect(`${r.git("show", "HEAD:a.js")}\n`).toBe(lines({ 1: "in its place" }));
});

test("ship replaces our own commits too, and bridge never does", async () => {
  const { r, remoteTip } = pushed();
  const before = remoteTip();
  await amend(r);
  r.write("more.txt", "more\n");
  expect([(await r.answer(await r.bridge())).json.didPush, remoteTip()]).toEqual([false, before]);
  await r.run(["ship", "--no-pull-request", ...QUIET]);
  expect(remoteTip()).toBe(r.head());
});

test.each([
  ["an amend by plain git", (r) => r.git("commit", "-q", "--amend", "-m", "feat: reworded")],
  [
    "an amend by plain git after ours",
    async (r) => {
      await amend(r);
      r.git("commit", "-q", "--amend", "-m", "feat: reworded");
    },
  ],
  [
    "a return to an amend that was undone",
    async (r) => {
      await amend(r);
      const undone = r.head();
      await r.run(["undo"]);
      r.git("reset", "-q", "--hard", undone);
    },
  ],
  [
    "an amend whose record is damaged",
    async (r) => {
      await amend(r);
      r.write(".git/smart-commit-replaced.json", '{"version":1,"replacements":[null');
    },
  ],
])("%s needs --force-with-lease", async (_, rewrite) => {
  const world = pushed();
  await rewrite(world.r);
  await expectRefused(world, "--force-with-lease");
  await expectPushed(world, FORCE);
});

test("a commit that was never on the branch survives any flag, fetched or not, until sync takes it in", async () => {
  const world = pushed();
  const { r, mate, origin } = world;
  await amend(r);
  mate.push({ "t.txt": "t\n" }, "feat: theirs", "work");
  await expectRefused(world, "sync", FORCE);
  r.git("fetch", "-q");
  await expectRefused(world, "sync", FORCE);
  await sync(r);
  await expectRefused(world, "--force-with-lease");
  await expectPushed(world, FORCE);
  expect(origin.git("log", "-2", "--format=%an %s", "work")).toBe("Mate feat: theirs\nTest feat: pushed");
});

test.each([
  ["reset away", (r) => r.git("reset", "-q", "--hard", "HEAD~1"), false],
  [
    "cut down",
    (r) => {
      r.git("rm", "-q", "u.txt");
      r.git("commit", "-q", "--amend", "--no-edit");
    },
    false,
  ],
  ["squashed", (r) => r.git("reset", "-q", "--soft", "HEAD~2"), true],
])("another author's commit that was %s: forcing is allowed only if its change is kept", async (_, rewrite, isKept) => {
  const world = pushed();
  world.mate.push({ "t.txt": "t\n", "u.txt": "u\n" }, "feat: theirs", "work");
  world.r.git("pull", "-q");
  rewrite(world.r);
  world.r.commit({ "mine.txt": "mine\n" });
  await (isKept ? expectPushed(world, FORCE) : expectRefused(world, "another author's work", FORCE));
});

test.each(["main", "release/2"])("%s is never forced", async (trunk) => {
  const { r, origin } = team();
  r.git("switch", "-qC", trunk);
  r.commit({ "b.txt": "b\n" });
  r.git("push", "-qu", "origin", trunk);
  const before = r.head();
  r.git("commit", "-q", "--amend", "-m", "feat: reworded");
  expect((await push(r, ["--to-trunk", ...FORCE])).json.didPush).toBe(false);
  expect(origin.git("rev-parse", trunk)).toBe(before);
});

describe.each([
  ["after we have asked the remote", (r, script) => interceptGit(r, "ls-remote*", { after: script })],
  ["just before the push", (r, script) => interceptGit(r, "push*", { before: script })],
  ["in the pre-push hook", (r, script) => r.hook("pre-push", script)],
  [
    "while the remote receives ours",
    (_, script, origin) => origin.hook("pre-receive", `env -i PATH="$PATH" ${script}`, "hooks"),
  ],
])("a second writer %s", (_, arrange) => {
  test.each([[[]], [FORCE]])("keeps their commit (%s)", async (args) => {
    const { r, origin, mate, remoteTip } = pushed();
    origin.git("branch", "theirs", "work");
    const theirs = mate.push({ "t.txt": "t\n" }, "feat: theirs", "theirs");
    await amend(r);
    const env = arrange(r, `git -C "${origin.dir}" update-ref refs/heads/work theirs`, origin) ?? {};
    const { json } = await push(r, args, { env });
    expect([json.didPush, remoteTip()]).toEqual([false, theirs]);
  });
});

describe.each([
  ["before", ({ r }, script) => r.hook("pre-push", script)],
  ["after", ({ origin }, script) => origin.hook("post-receive", script, "hooks")],
])("kill -9 %s the leased push", (when, holdIn) => {
  async function killed() {
    const world = pushed();
    await amend(world.r);
    const pause = await world.r.run(["push", "--output", "json"]);
    const hold = holdOnce(world.r);
    holdIn(world, hold.script);
    const running = startAnswering(world.r, pause);
    await hold.reached();
    running.child.kill("SIGKILL");
    await running.done;
    await hold.ended();
    return { ...world, resume: async () => (await world.r.resume(pause, ["--output", "json"])).json };
  }

  test("is pushed once by a resume", async () => {
    const { r, origin, remoteTip, resume } = await killed();
    expect([(await resume()).didPush, remoteTip()]).toEqual([true, r.head()]);
    expect(origin.git("reflog", "work").split("\n")).toHaveLength(2);
  });

  test("keeps what a second writer has pushed since", async () => {
    const { mate, remoteTip, resume } = await killed();
    const theirs = mate.push({ "t.txt": "t\n" }, "feat: theirs", "work");
    const { error } = await resume();
    expect(remoteTip()).toBe(theirs);
    if (when === "before") expect(error.hint).toContain("sync");
  });
});

test("another author's commit counts as kept when a rebase has moved its context and a later commit its lines", async () => {
  const world = pushed();
  const { r, mate } = world;
  mate.push({ "a.js": lines({ 5: "pushed", 20: "theirs" }) }, "feat: theirs", "work");
  await sync(r);
  r.commit({ "a.js": lines({ 5: "pushed", 20: "improved" }) });
  mate.push({ "a.js": lines({ 22: "nearby" }) });
  await sync(r);
  await expectPushed(world, FORCE);
});
