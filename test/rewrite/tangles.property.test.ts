import { rmSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { requestsOf, sandbox } from "../support/sandbox.ts";
import { history, startRewrite, stateOf, workFiles } from "./branch.ts";

// So few names and lines that files keep replacing each other and folders, and diffs can be aligned in many ways.
const path = fc.constantFrom("a", "b", "a/b", "b/c");
const text = fc.array(fc.constantFrom("x\n", "y\n", "\n", "z\r\n"), { maxLength: 4 }).map((lines) => lines.join(""));
const action = fc.record({
  verb: fc.constantFrom("edit", "edit", "edit", "remove", "move", "link"),
  path,
  to: path,
  text,
  at: fc.nat(12),
});
const commits = fc.array(fc.array(action, { minLength: 1, maxLength: 2 }), { minLength: 2, maxLength: 4 });
const START = "1\nx\n2\n\n3\ny\n4\n\n5\nx\n6\n7\n";

function apply(files, { verb, path, to, text, at }) {
  const [old, target] = [files.get(path), verb === "move" ? to : path];
  const lines = (old?.text ?? "").split(/(?<=\n)/);
  for (const name of files.keys())
    if ([path, target, dirname(target)].includes(name) || dirname(name) === target) files.delete(name);
  if (verb === "edit") files.set(path, { text: lines.toSpliced(at, at % 2, text).join("") });
  if (verb === "link") files.set(path, { link: `to ${at}` });
  if (verb === "move" && old) files.set(to, old);
}

function checkOut(r, files) {
  for (const name of ["a", "b"]) rmSync(join(r.dir, name), { recursive: true, force: true });
  for (const [name, { text = "", link }] of files) {
    const written = r.write(name, text);
    if (link) rmSync(written);
    if (link) symlinkSync(link, written);
  }
}

test("however tangled the history, a plan that places everything ends at the work tree or is corrected", async () => {
  const box = sandbox();
  const outcomes = [];
  const property = fc.asyncProperty(
    commits,
    fc.iterator(fc.nat(2), { minLength: Number.POSITIVE_INFINITY }),
    async (actionsByCommit, draws) => {
      const r = box.repo(`r${outcomes.length}`, { files: { a: START } });
      const files = new Map([["a", { text: START }]]);
      for (const [index, actions] of actionsByCommit.entries()) {
        for (const one of actions) apply(files, one);
        checkOut(r, files);
        if (index === actionsByCommit.length - 1) break;
        r.git("add", "-A");
        r.git("commit", "-q", "--allow-empty", "-m", `feat: add old ${index}`);
      }
      const before = stateOf(r);
      const pause = await startRewrite(r);
      const groups = [[], [], []];
      for (const { id } of requestsOf(pause)[0].changes) groups[draws.next().value].push(id);
      const plan = groups.flatMap((changes) => (changes.length > 0 ? { message: "feat: add a step", changes } : []));
      const result = await r.answer(pause, history(plan));
      outcomes.push(result.code);

      if (result.code === 10) {
        const [later, earlier] = /cannot apply: c(\d+) .* builds on c(\d+) /
          .exec(requestsOf(result)[0].reason)
          .slice(1);
        const stepOf = (number) => groups.findIndex((group) => group.includes(`c${number}`));
        expect([later - earlier > 0, stepOf(later) < stepOf(earlier), stateOf(r)]).toEqual([true, true, before]);
      } else expect([result.json.error, r.status(), workFiles(r)]).toEqual([null, "", before.files]);
      rmSync(r.dir, { recursive: true });
    },
  );
  // Each run makes a repository and starts the CLI twice.
  await fc.assert(property, { numRuns: Math.min(300, fc.readConfigureGlobal().numRuns / 10), endOnFailure: true });
  expect(new Set(outcomes)).toEqual(new Set([0, 10]));
});
