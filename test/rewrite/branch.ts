import { contentsOf } from "../support/faults.ts";
import { lines } from "../support/plans.ts";
import { repo } from "../support/sandbox.ts";

export const COMMITTED = { 2: "one", 12: "two", 22: "three" };

/** The branch `work`, where each of three commits changes one line of a.js: k1 to k3, holding c1 to c3. */
export function threeCommits(files = {}) {
  const r = repo({ files: { "a.js": lines(), ...files } });
  const edits = Object.entries(COMMITTED);
  for (const [index, [, word]] of edits.entries()) {
    r.stage({ "a.js": lines(Object.fromEntries(edits.slice(0, index + 1))) });
    const author = [`--author=Author ${word} <${word}@example.com>`, `--date=2020-01-0${index + 1}T10:00:00+05:30`];
    r.git("commit", "-q", ...author, "-m", `feat: add ${word}`);
  }
  return r;
}

export const startRewrite = (r, ...args) => r.run(["rewrite", "--output", "json", ...args]);

/** A `rewrite-plan` answer. A list stands for a commit with those changes and no message. */
export function history(commits, skip = undefined) {
  return { "rewrite-plan": { commits: commits.map((one) => (Array.isArray(one) ? { changes: one } : one)), skip } };
}

/** Both calls. */
export async function rewrite(r, commits, skip = undefined, args = []) {
  return r.answer(await startRewrite(r, ...args), history(commits, skip));
}

export const shasOf = (r) => r.git("rev-list", "--reverse", "main..HEAD").split("\n");

export const workFiles = (r) => Object.entries(contentsOf(r.dir)).filter(([path]) => !path.includes("/.git/"));

/** All that a refusal must leave as it was. */
export function stateOf(r) {
  return {
    refs: r.git("for-each-ref"),
    reflog: r.git("reflog"),
    index: r.git("ls-files", "--stage"),
    files: workFiles(r),
  };
}
