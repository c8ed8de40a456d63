import { expect, test } from "vitest";
import { plan } from "../support/plans.ts";
import { repo, sandbox } from "../support/sandbox.ts";

test("what is staged during the pause stays staged, and out of every commit of a split", async () => {
  const r = repo();
  r.stage({ "a.txt": "a\n", "b.txt": "b\n" });
  const pause = await r.run(["commit", "--keep-snapshot"]);
  r.stage({ "b.txt": "later\n", "c.txt": "later\n" });
  const { json } = await r.answer(pause, plan(["a.txt"], ["b.txt"]));
  expect(json.commits.map(({ files }) => files)).toEqual([["a.txt"], ["b.txt"]]);
  expect([r.git("show", "HEAD:b.txt"), r.status()]).toEqual(["b", "M  b.txt\nA  c.txt"]);
});

test("a repository that was refused at the start is not taken up later", async () => {
  const box = sandbox();
  const [good, refused] = [box.repo("good"), box.repo("refused")];
  good.write("a.txt", "a\n");
  refused.write(".pi-committer.toml", "not toml");
  const pause = await box.run(["commit", "--keep-snapshot", "--repo", good.dir, "--repo", refused.dir]);
  refused.write(".pi-committer.toml", "[committer]\n");
  const { json } = await box.answer(pause);
  expect([json.commits.length, json.failures[0].repositoryPath]).toEqual([1, refused.dir]);
  expect(refused.status()).toBe("?? .pi-committer.toml");
});

test("what is staged during the pause of a run that took every change stays staged", async () => {
  const r = repo();
  r.write("a.txt", "a\n");
  const pause = await r.run(["commit", "--keep-snapshot"]);
  r.stage({ "a.txt": "later\n", "c.txt": "c\n" });
  await r.answer(pause);
  expect([r.git("show", "HEAD:a.txt"), r.status()]).toEqual(["a", "M  a.txt\nA  c.txt"]);
});
