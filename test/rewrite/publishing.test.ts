import { expect, test } from "vitest";
import { lines } from "../support/plans.ts";
import { briefOf } from "../support/sandbox.ts";
import { COMMITTED, rewrite, threeCommits } from "./branch.ts";

test("a reviewed and pushed branch is rewritten and pushed again, with a review of only what is new", async () => {
  const r = threeCommits();
  // Only the user's own commits may be replaced on the remote.
  r.git("rebase", "-q", "--exec", "git commit -q --amend --no-edit --reset-author", "main");
  const origin = r.remote();
  const push = () => r.run(["push", "--output", "json"]);
  await r.answer(await push());

  await rewrite(r, [["k3"], ["k1", "k2"]]);
  expect([(await push()).code, origin.git("rev-parse", "work")]).toEqual([0, r.head()]);

  r.write("b.js", "brand new\n");
  r.write("a.js", lines({ ...COMMITTED, 32: "left out" }));
  await rewrite(r, [["k1", "b.js"], ["k2"]]);
  const pause = await push();
  expect(briefOf(pause).match(/\+(?:one|two|three|left out|brand new)$/gm)).toEqual(["+brand new"]);
  await r.answer(pause);
  expect(origin.git("rev-parse", "work")).toBe(r.head());
});
