import { createHash } from "node:crypto";
import { chmodSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { lines } from "../support/plans.ts";
import { requestsOf, sandbox } from "../support/sandbox.ts";
import { history, shasOf, startRewrite, stateOf, workFiles } from "./branch.ts";

const START = [
  { path: "plain.js", mode: "100644", edits: {} },
  { path: '深/"层 .txt', mode: "100644", edits: { 30: "another file".repeat(200) } },
  { path: "image", mode: "100644", bytes: "\0\x01" },
  { path: "module", mode: "160000", link: "f" },
];
const textEdit = fc.constantFrom(0, 1, 8, 10, 11, 20, 25, 39, "rename", "mode");
const maybe = (edit) => fc.option(edit, { freq: 3 });
const rarely = (edit) => fc.constantFrom(null, null, null, edit);
/** What one commit does to each file. The last one stays uncommitted. */
const commits = fc.array(fc.tuple(textEdit, maybe(textEdit), rarely("bytes"), rarely("link")), {
  minLength: 3,
  maxLength: 5,
});

function edited(file, { kind, commit }) {
  if (kind === "rename") return { ...file, path: `moved${commit}/${file.path.split("/").at(-1)}` };
  if (kind === "mode") return { ...file, mode: "100755" };
  if (kind === "bytes") return { ...file, bytes: `\0\x01${commit}` };
  if (kind === "link") return { ...file, link: String(commit + 1) };
  // Every other commit adds a line too, which moves those below.
  const text = [`line ${kind} by ${commit}`, `line ${kind} by ${commit}\nand one more by ${commit}`][commit % 2];
  return { ...file, edits: { ...file.edits, [kind]: text } };
}

const contentOf = (file) => file.bytes ?? lines(file.edits).replaceAll("const", file.path.split("/").at(-1));
const blobId = (text) =>
  createHash("sha1")
    .update(`blob ${Buffer.byteLength(text)}\0${text}`)
    .digest("hex");
const listing = (files) =>
  files.map((f) => `${f.mode} ${f.link?.repeat(40) ?? blobId(contentOf(f))}\t${f.path}`).sort();
const treeOf = (r, sha) =>
  r
    .git("ls-tree", "-rz", sha)
    .replace(/ (?:blob|commit) /g, " ")
    .split("\0")
    .filter(Boolean);

function put(r, old, file) {
  mkdirSync(join(r.dir, file.link ? file.path : join(file.path, "..")), { recursive: true });
  if (file.link) return r.git("update-index", "--add", "--cacheinfo", `160000,${file.link.repeat(40)},${file.path}`);
  if (old) renameSync(join(r.dir, old.path), join(r.dir, file.path));
  chmodSync(r.write(file.path, contentOf(file)), file.mode === "100755" ? 0o755 : 0o644);
}

/** Makes the history, and returns each edit in the order of its making. */
function build(r, kindsByCommit) {
  const [files, edits] = [[...START], []];
  for (const file of files) put(r, undefined, file);
  r.git("add", "-A");
  r.git("commit", "-qm", "chore: start");
  r.git("checkout", "-qb", "work");
  for (const [commit, kinds] of kindsByCommit.entries()) {
    for (const [file, wanted] of kinds.entries()) {
      if (wanted === null) continue;
      const kind = wanted === "mode" && files[file].mode === "100755" ? 15 : wanted;
      const next = edited(files[file], { kind, commit });
      put(r, files[file], next);
      files[file] = next;
      edits.push({ file, kind, commit, path: next.path });
    }
    if (commit === kindsByCommit.length - 1) break;
    r.git("add", "-A");
    r.git("commit", "-qm", `feat: add old ${commit}`);
  }
  return edits;
}

const touches = (one, other) =>
  one.file === other.file && (one.kind === other.kind || Math.abs(one.kind - other.kind) <= 1);
const isInverted = (later, earlier) =>
  earlier.commit < later.commit && later.step < earlier.step && touches(later, earlier);

test("any plan over any history gives commits that hold what it named, or names two changes that collide", async () => {
  const box = sandbox();
  const outcomes = [];
  const property = fc.asyncProperty(
    commits,
    fc.iterator(fc.nat(4), { minLength: Number.POSITIVE_INFINITY }),
    async (kindsByCommit, draws) => {
      const r = box.repo(`r${outcomes.length}`, { files: null, branch: "main" });
      const edits = build(r, kindsByCommit);
      const [before, head] = [stateOf(r), r.head()];
      const pause = await startRewrite(r);
      for (const { id, filePath, commit } of requestsOf(pause)[0].changes) {
        const index = commit ? commit.slice(1) - 1 : kindsByCommit.length - 1;
        Object.assign(
          edits.find((edit) => edit.commit === index && edit.path === filePath),
          { id, step: draws.next().value },
        );
      }
      // The last of the five steps is the skip list.
      const inStep = (step) => edits.filter((edit) => edit.step === step);
      const groups = [0, 1, 2, 3].map(inStep).filter((group) => group.length > 0);
      const ids = (group) => group.map(({ id }) => id);
      const plan = groups.map((group, index) => ({ message: `feat: add new ${index}`, changes: ids(group) }));
      const result = await r.answer(pause, history(plan, ids(inStep(4))));
      outcomes.push(result.code);

      if (result.code === 10) {
        const named = /cannot apply: (c\d+) .* builds on (c\d+) /.exec(requestsOf(result)[0].reason).slice(1);
        expect(isInverted(...named.map((id) => edits.find((edit) => edit.id === id)))).toBe(true);
      } else {
        expect(result.json.status).toBe("ok");
        const files = [...START];
        for (const [index, group] of groups.entries()) {
          for (const edit of group) files[edit.file] = edited(files[edit.file], edit);
          expect(treeOf(r, shasOf(r)[index]).sort()).toEqual(listing(files));
        }
        expect([r.subjects().length, workFiles(r)]).toEqual([groups.length + 1, before.files]);
        expect((await r.run(["undo"])).code).toBe(0);
      }
      expect([r.head(), stateOf(r).index, workFiles(r)]).toEqual([head, before.index, before.files]);
      rmSync(r.dir, { recursive: true });
    },
  );
  // Each run makes a repository and starts the CLI up to three times.
  await fc.assert(property, { numRuns: Math.min(300, fc.readConfigureGlobal().numRuns / 10), endOnFailure: true });
  expect(new Set(outcomes)).toEqual(new Set([0, 10]));
});
