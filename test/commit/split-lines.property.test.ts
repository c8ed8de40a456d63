import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { parseDiff } from "../../src/domain/diff/parse.ts";
import { applyHunks } from "../../src/domain/split/apply-hunks.ts";
import { listChanges } from "../../src/domain/split/changes.ts";
import { parsePlan } from "../../src/domain/split/plan.ts";
import { ENCODINGS, editedText, textWith } from "../support/edited-text.ts";
import { sandbox } from "../support/sandbox.ts";

test("any choice of lines gives exactly those lines, in any encoding and line ending", async () => {
  const box = sandbox();
  const property = fc.asyncProperty(editedText, async (text) => {
    const [before, after] = [textWith(text, () => false), textWith(text, () => true)];
    const args = ["diff", "--no-index", "--text", "-U99", box.write("a/f", before), box.write("b/f", after)];
    const [file] = parseDiff(spawnSync("git", args, { env: box.env }).stdout.toString());
    const files = [{ ...file, status: "modified", body: file.body.replaceAll("\0", "") }];
    const chosen = text.lines.filter(({ sign, isChosen }) => sign !== " " && isChosen);
    const lines = chosen.map(({ sign, words }) => sign + ENCODINGS[text.encoding](words).toString());
    const answer = {
      commits: [
        { message: "feat: x", changes: [{ change: "c1", lines: lines.map((line) => line.replaceAll("\0", "")) }] },
      ],
      skip: ["c1"],
    };

    const [{ parts }] = await parsePlan(answer, listChanges(files, "hunks"), async () => files);
    const result = parts ? applyHunks(before, after, parts[0].hunks) : after;
    expect(result.toString("latin1")).toBe(textWith(text, ({ isChosen }) => isChosen).toString("latin1"));
  });
  await fc.assert(property);
});

test("a commit holds exactly the chosen lines, and the skipped ones stay in the work tree", async () => {
  const box = sandbox();
  let count = 0;
  const property = fc.asyncProperty(editedText, async (text) => {
    const r = box.repo(`r${count++}`, { files: { "f.txt": textWith(text, () => false) } });
    const after = textWith(text, () => true);
    r.write("f.txt", after);
    const lines = text.lines.filter(({ sign }) => sign !== " ").flatMap(({ isChosen }, at) => (isChosen ? at + 1 : []));
    const answer = { commits: [{ message: "feat: add some", changes: [{ change: "c1", lines }] }], skip: ["f.txt"] };
    await r.answer(await r.run(["commit", "--split", "hunks"]), { "commit-plan": answer });
    const committed = spawnSync("git", ["show", "HEAD:f.txt"], { cwd: r.dir, env: r.env }).stdout;
    expect([committed, readFileSync(join(r.dir, "f.txt"))]).toEqual([
      textWith(text, ({ isChosen }) => isChosen),
      after,
    ]);
  });
  // Each run makes a repository and starts the CLI twice.
  await fc.assert(property, { numRuns: Math.min(300, fc.readConfigureGlobal().numRuns / 10), endOnFailure: true });
});
