import * as fc from "fast-check";
import { expect, test } from "vitest";
import { nearestReviewedVersion } from "../../src/domain/review/reviewed-version.ts";
import { slowProperty, stepsOf, tryTo } from "../support/day.ts";
import { lines } from "../support/plans.ts";
import { BLOCK, linesToReview, PASS, repo } from "../support/sandbox.ts";

const FILES = ["a.js", "b.js", "c.js"];
const WEIGHTS = {
  edit: 8,
  review: 3,
  block: 1,
  plain: 2,
  split: 2,
  squash: 1,
  bridge: 1,
  trunk: 2,
  merge: 1,
  rebase: 2,
  ship: 2,
  push: 2,
};
const added = (diff) => diff.filter((line) => /^\+(?:edit|theirs)/.test(line));
const splitByChange = ({ changes }) => ({
  commits: changes.map(({ id }) => ({ message: `fix: mend ${id}`, changes: [id] })),
});

/** Answers a command to its end. What it shows in a passed review joins `r.passed`. */
async function finish(r, words, answer = PASS) {
  let result = await r.json(...words);
  while (result.code === 10) {
    const shown = added(linesToReview(result));
    if (["ship", "push"].includes(words[0])) expect(shown.filter((line) => r.settled.has(line))).toEqual([]);
    for (const line of shown) {
      if (answer === PASS) r.passed.add(line);
      if (answer === PASS) r.settled.add(line);
    }
    if (answer === BLOCK)
      for (const line of r.settled)
        if (shown.some((other) => r.fileOf[other] === r.fileOf[line])) r.settled.delete(line);
    result = await r.answer(result, { "code-review": answer, "commit-plan": splitByChange });
  }
  expect([undefined, "NO_CHANGES", "REVIEW_BLOCKED"], JSON.stringify(result.json.error)).toContain(
    result.json.error?.code,
  );
  return result.json;
}

function edit(r, word, file, line) {
  const text = `${word} ${++r.edits}`;
  r.write(file, r.read(file).split("\n").with(line, text).join("\n"));
  r.fileOf[`+${text}`] = file;
}

async function step(r, [name, which, other]) {
  const file = FILES[which % FILES.length];
  const isClean = r.status() === "";
  const isPushed = r.origin.git("branch", "--list", "work") !== "";
  // Ours change every fourth line, and theirs the lines between, so that git merges them.
  if (name === "edit") edit(r, "edit", file, (other % 10) * 4);
  if (name === "review" || name === "block") await finish(r, ["review"], name === "block" ? BLOCK : PASS);
  if (name === "plain") tryTo(r, "commit", "-qm", "fix: by hand", file);
  if (name === "split") await finish(r, ["commit"]);
  if (name === "squash" && !isPushed && isClean) {
    r.git("reset", "-q", "--soft", r.git("merge-base", "main", "work"));
    tryTo(r, "commit", "-qm", "fix: all of it");
  }
  if (name === "trunk" && isClean) {
    r.git("switch", "-q", "main");
    edit(r, "theirs", file, (other % 10) * 4 + 2);
    r.git("commit", "-qam", "fix: theirs");
    r.git("push", "-q", "origin", "main");
    r.git("switch", "-q", "work");
  }
  if (name === "merge" && isClean) r.git("merge", "-q", "--no-edit", "main");
  if (name === "rebase" && isClean && !isPushed) r.git("rebase", "-q", "main");
  if (["bridge", "ship", "push"].includes(name) && (await finish(r, [name])).didPush) {
    const published = added(r.origin.git("diff", "main...work").split("\n"));
    expect(published.filter((line) => !r.passed.has(line))).toEqual([]);
    r.publishedLines += published.length;
  }
}

test("every published line was in a passed review, and reviewed lines are not shown again", async () => {
  let publishedLines = 0;
  await fc.assert(
    fc.asyncProperty(stepsOf(WEIGHTS, 36), async (steps) => {
      const start = repo({ files: Object.fromEntries(FILES.map((file) => [file, lines()])) });
      const r = {
        ...start,
        origin: start.remote(),
        edits: 0,
        publishedLines: 0,
        fileOf: {},
        passed: new Set(),
        settled: new Set(),
      };
      for (const each of steps) await step(r, each);
      publishedLines += r.publishedLines;
    }),
    slowProperty(10),
  );
  expect(publishedLines).toBeGreaterThan(40);
}, 3_600_000);

const version = (lines) => ({ mode: "100644", text: lines.join("") });
const BASE = Array.from({ length: 30 }, (_, at) => `line ${at}\n`);
const edits = (spots) =>
  fc.dictionary(fc.constantFrom(...spots.map(String)), fc.constantFrom(0, 1, 2), { noNullPrototype: true });
/** Each edit replaces its line by that many new ones. */
const edited = (word, ...all) =>
  version(
    BASE.flatMap((line, at) => {
      const count = Object.assign({}, ...all)[at];
      return count === undefined ? line : Array.from({ length: count }, (_, nth) => `${word} ${at}.${nth}\r\n`);
    }),
  );

test("a reviewed change carries over other people's edits, and never covers a new one", () => {
  fc.assert(
    fc.property(edits([0, 6, 12, 18, 29]), edits([2, 8, 14, 20]), edits([4, 10, 16, 22]), (ours, theirs, unread) => {
      const reviewed = [{ before: version(BASE), after: edited("new", ours) }];
      const change = { before: edited("new", theirs), after: edited("new", theirs, ours, unread) };
      expect(nearestReviewedVersion(change, reviewed)).toEqual(edited("new", theirs, ours));
    }),
  );
});
