import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { slowProperty, stepsOf, tryTo } from "../support/day.ts";
import { BLOCK, PASS, repo, requestsOf } from "../support/sandbox.ts";

const FILES = ["a.js", "b.js", "c.js", "d.js"];
const WEIGHTS = {
  edit: 7,
  stage: 2,
  unstage: 1,
  amend: 1,
  undo: 1,
  start: 4,
  pass: 7,
  block: 1,
  resume: 2,
  preCommit: 1,
  prePush: 1,
};
const COMMANDS = [
  ["review"],
  ["commit"],
  ["commit", "--all"],
  ["bridge"],
  ["bridge", "--no-commit"],
  ["ship"],
  ["push"],
];

/** One person's repository, with a record of each push beside where the branch then was. */
function startDay() {
  const r = repo({ files: { "a.js": "a\n", "b.js": "b\n" } });
  const origin = r.remote();
  const refusing = (name) => `[ ! -e "${r.dir}/../refuse-${name}" ]`;
  r.hook("pre-commit", refusing("commit"));
  r.hook("pre-push", refusing("push"));
  const onBranch = `env -u GIT_DIR -u GIT_OBJECT_DIRECTORY -u GIT_QUARANTINE_PATH git -C "${r.dir}" merge-base --is-ancestor $3 work`;
  origin.hook("update", `${onBranch} || echo $3 >> "${r.dir}/../abandoned"`, "hooks");
  const toggle = (name) => (existsSync(join(r.dir, name)) ? rmSync(join(r.dir, name)) : r.write(name, ""));
  return { ...r, toggle, written: { "a.js": "a\n", "b.js": "b\n" }, sessions: [], edits: 0 };
}

const planFor = ({ changes }) => ({
  commits: [...new Set(changes.map(({ filePath }) => filePath))].map((path) => ({
    message: `fix: mend ${path}`,
    changes: [path],
  })),
});

async function step(r, [name, which, other]) {
  const file = FILES[which % FILES.length];
  // Mostly the latest session, and sometimes one that was abandoned long ago.
  const session = other % 4 === 0 ? r.sessions[which % r.sessions.length] : r.sessions.at(-1);
  if (name === "edit") {
    r.written[file] = `${r.written[file] ?? ""}edit ${++r.edits}\n`;
    r.write(file, r.written[file]);
  }
  if (name === "stage") tryTo(r, "add", file);
  if (name === "unstage") r.git("reset", "-q");
  if (name === "amend" && r.subjects().length > 1)
    tryTo(r, "commit", "--amend", "--no-verify", "-m", `fix: amend ${which}`);
  if (name === "preCommit") r.toggle("../refuse-commit");
  if (name === "prePush") r.toggle("../refuse-push");
  if (name === "undo") await r.json("undo");
  if (name === "start") return runAndCheck(r, { words: COMMANDS[which % COMMANDS.length] });
  if (session && ["pass", "block", "resume"].includes(name)) return runAndCheck(r, session, name);
}

async function runAndCheck(r, session, how) {
  const [head, index] = [r.head(), r.git("ls-files", "--stage")];
  const wasStaged = r.git("diff", "--cached", "--name-only") !== "";
  const answers = { "code-review": how === "block" ? BLOCK : PASS, "commit-plan": planFor };
  const { last } = session;
  const isAnswering = how !== "resume" && last?.code === 10 && requestsOf(last).length > 0;
  const result = await (!last ? r.json(...session.words) : isAnswering ? r.answer(last, answers) : r.resume(last));
  if (!last && result.json.sessionPath) r.sessions.push(session);
  session.last = result;
  const { error, warnings, commits } = result.json;
  if (error?.code === "RUNTIME_ERROR") expect(error.message).toMatch(/^The push/);
  expect(error?.code).not.toBe("CONFIG_ERROR");

  const leavesStaging = result.code === 0 && session.words.includes("--no-commit");
  if (r.head() === head && !leavesStaging && !wasStaged) expect(r.git("ls-files", "--stage")).toBe(index);
  // Where a run has just finished all its commits, each file that they lack is named.
  if (r.head() !== head && error?.code !== "COMMIT_REJECTED" && commits.length > 0) {
    const leftOut = r.status().split("\n").filter(Boolean);
    for (const line of leftOut) expect(warnings.join(), line).toContain(line.slice(3));
    r.committed = true;
  }
}

test("over any day of runs, no edit is lost, what is left out is named, and only the branch is pushed", async () => {
  let daysWithCommits = 0;
  await fc.assert(
    fc.asyncProperty(stepsOf(WEIGHTS, 45), async (steps) => {
      const r = startDay();
      for (const each of steps) {
        await step(r, each);
        for (const [file, content] of Object.entries(r.written)) expect(r.read(file)).toBe(content);
        // Files only grow, so staged content that removes a line would undo a commit.
        expect(r.git("diff", "--cached", "--numstat")).not.toMatch(/^\d+\t[1-9]/m);
        expect(r.git("log", "--format=", "--numstat")).not.toMatch(/^\d+\t[1-9]/m);
        const abandoned = join(r.dir, "../abandoned");
        expect(existsSync(abandoned) && readFileSync(abandoned, "utf8")).toBe(false);
      }
      if (r.committed) daysWithCommits++;
    }),
    slowProperty(10),
  );
  expect(daysWithCommits).toBeGreaterThan(4);
}, 3_600_000);
