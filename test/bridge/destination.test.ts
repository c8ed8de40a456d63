import { join } from "node:path";
import { expect, test } from "vitest";
import { madeUp } from "../secrets/credentials.ts";
import { folder, linesToReview, repo } from "../support/sandbox.ts";

const UPSTREAMS = [
  null,
  ["origin", "work"],
  ["origin", "release/2.0"],
  ["fork", "work"],
  ["fork", "other"],
  [".", "main"],
];
const REMOTE_CHOICES = [
  {},
  { "remote.pushDefault": "fork" },
  { "remote.pushDefault": "fork", "branch.work.pushRemote": "origin" },
];
const NAME_RULES = [
  ...["simple", "current", "upstream"].map((mode) => ({ "push.default": mode })),
  ...["refs/heads/*:refs/heads/me/*", "HEAD:refs/for/main", "+work:refs/heads/renamed"].map((refspec) => ({
    "remote.origin.push": refspec,
    "remote.fork.push": refspec,
  })),
];

test.each(UPSTREAMS.map((upstream) => [upstream]))(
  "with the upstream %j, a push goes where git's would",
  async (upstream) => {
    const r = repo();
    const remotes = { origin: r.remote(), fork: r.remote("fork") };
    const refs = () =>
      Object.entries(remotes).flatMap(([name, remote]) =>
        remote.git("for-each-ref", "--points-at", r.head(), `--format=${name} %(refname)`).split("\n").filter(Boolean),
      );
    r.git("push", "-q", "origin", "main:release/2.0");
    r.git("push", "-q", "fork", "main:other");
    const config = r.read(".git/config");
    const tracking = upstream && {
      "branch.work.remote": upstream[0],
      "branch.work.merge": `refs/heads/${upstream[1]}`,
    };
    let compared = 0;
    for (const settings of REMOTE_CHOICES.flatMap((choice) =>
      NAME_RULES.map((rule) => ({ ...tracking, ...choice, ...rule })),
    )) {
      r.write(".git/config", config);
      for (const [key, value] of Object.entries(settings)) r.git("config", key, value);
      r.git("commit", "-q", "--allow-empty", "-m", "chore: go on");
      const expected = gitsChoice(r);
      expect((await r.json("push")).json.didPush).toBe(true);
      // Where git refuses, the branch keeps its name.
      expect([settings, refs()]).toEqual([
        settings,
        [expected ?? expect.stringMatching(/ refs\/(heads\/(me\/)?work|heads\/renamed|for\/main)$/)],
      ]);
      if (expected) compared++;
    }
    expect(compared).toBeGreaterThan(8);
  },
);

function gitsChoice(r) {
  try {
    const [, remote, ref] =
      /-(\w+)\.git\n[\s\S]*?\t(?:HEAD|refs\/heads\/work):(\S+)/.exec(r.git("push", "--dry-run", "--porcelain")) ?? [];
    return remote && `${remote} ${ref}`;
  } catch {
    return undefined;
  }
}

async function bridge(r, ...flags) {
  r.stage({ "a.txt": `${Math.random()}\n` });
  return r.answer(await r.bridge(flags));
}

test.each(["simple", "upstream"])("a branch cut from main keeps its name under push.default=%s", async (mode) => {
  const r = repo();
  const origin = r.remote();
  r.git("switch", "-qc", "fix", "origin/main");
  r.git("config", "push.default", mode);
  await bridge(r, "--push");
  expect([origin.git("rev-parse", "fix"), origin.git("rev-list", "--count", "main")]).toEqual([r.head(), "1"]);
});

test("a branch cut from a release branch leaves it alone, and still has it as its target", async () => {
  const r = repo();
  const origin = r.remote();
  r.commit({ "release.txt": "released\n" });
  r.git("push", "-q", "origin", "work:release/2.0");
  r.git("switch", "-qc", "fix", "origin/release/2.0");
  await bridge(r);
  expect([origin.git("rev-parse", "fix~"), r.git("rev-parse", "--abbrev-ref", "@{u}")]).toEqual([
    origin.git("rev-parse", "release/2.0"),
    "origin/fix",
  ]);
  expect(linesToReview(await r.json("review"))).toHaveLength(1);
});

const ABANDONMENTS = {
  amend: (r) => r.git("commit", "-q", "--amend", "-m", "fix: other words"),
  reset: (r) => r.git("reset", "-q", "--soft", "HEAD~"),
  undo: (r) => r.run(["undo"]),
  "a switch": (r) => r.git("switch", "-qc", "other"),
  "a fix on top": (r) => r.commit({ "fix.txt": "fix\n" }),
};

test.each(Object.keys(ABANDONMENTS))(
  "after a refused push and %s, a resume pushes nothing, and its hint works",
  async (move) => {
    const r = repo();
    const origin = r.remote();
    r.hook("pre-push", "exit 1");
    const refused = await bridge(r);
    await ABANDONMENTS[move](r);
    r.hook("pre-push", "exit 0");
    const { json } = await r.resume(refused);
    expect([json.error.code, json.didPush, origin.git("branch")]).toEqual(["REPOSITORY_MOVED", false, "* main"]);
    expect(json.error.hint).toMatch(/ ship$/);
    const shipped = await r.json("ship");
    expect((shipped.code === 10 ? await r.answer(shipped) : shipped).json.didPush).toBe(true);
  },
);

test.each([[[]], [["--push"]]])("after set-url %j to an empty remote, old commits are scanned", async (which) => {
  const r = repo({ branch: "main" });
  r.commit({ "old.js": `const token = "${madeUp("GitHub token").value}";\n` });
  r.remote();
  r.git("switch", "-qc", "work");
  r.git("init", "-q", "--bare", "../empty.git");
  r.git("remote", "set-url", ...which, "origin", "../empty.git");
  expect((await bridge(r)).json).toMatchObject({ didPush: false, error: { code: "SECRET_DETECTED" } });
  expect(folder(join(r.dir, "../empty.git"), r.env).git("branch")).toBe("");
});

test.each(["has moved on", "was never fetched"])("what a remote that %s holds is not outgoing", async (state) => {
  const r = repo({ branch: "main" });
  r.commit({ "old.js": `const token = "${madeUp("GitHub token").value}";\n` });
  const origin = r.remote();
  origin.git("update-ref", "refs/heads/main", origin.git("commit-tree", "-p", "main", "-m", "theirs", "main^{tree}"));
  if (state === "was never fetched") r.git("update-ref", "-d", "refs/remotes/origin/main");
  r.git("switch", "-qc", "work");
  expect((await bridge(r)).json).toMatchObject({ error: null, didPush: true });
});

test("a damaged undo file does not fail a push", async () => {
  const r = repo();
  r.remote();
  r.hook("pre-push", "echo garbage > .git/smart-commit-undo.json");
  expect((await bridge(r)).json).toMatchObject({ error: null, didPush: true });
});
