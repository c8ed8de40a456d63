import { lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { lines } from "../support/plans.ts";
import { folder, requestsOf, sandbox } from "../support/sandbox.ts";

export const MATE = {
  GIT_AUTHOR_NAME: "Mate",
  GIT_AUTHOR_EMAIL: "mate@example.com",
  GIT_COMMITTER_NAME: "Mate",
  GIT_COMMITTER_EMAIL: "mate@example.com",
};

/** A clone on the branch `work`, its remote, and a teammate who pushes there. */
export function team(files = { "a.js": lines() }, env = {}) {
  const box = sandbox(env);
  const r = box.repo("repo", { files });
  const origin = r.remote();
  box.git("clone", "-q", origin.dir, "mate");
  const mate = folder(join(box.dir, "mate"), { ...box.env, ...MATE });
  /** `change` is files to write, or a function that stages what it likes. */
  const push = (change, subject = "feat: the mate's change", branch = "main") => {
    mate.git("fetch", "-q");
    mate.git("checkout", "-q", "-B", branch, `origin/${branch}`);
    if (typeof change === "function") change(mate);
    else mate.stage(change);
    mate.git("commit", "-q", "-m", subject);
    mate.git("push", "-q", "origin", branch);
    return mate.git("rev-parse", "HEAD");
  };
  return { r, origin, mate: { ...mate, push } };
}

const JSON_OUTPUT = ["--output", "json"];

export const sync = (r, args = [], options = {}) => r.run(["sync", ...JSON_OUTPUT, ...args], options);

/** Answers the conflicts in order. A string is a `text`. */
export function resolve(r, pause, ...answers) {
  const resolutions = answers.map((answer, place) => ({
    id: `x${place + 1}`,
    ...(typeof answer === "string" ? { text: answer } : answer),
  }));
  return r.answer(pause, { conflicts: { resolutions } }, JSON_OUTPUT);
}

export const conflictsOf = (pause) => requestsOf(pause)[0].conflicts;

/** Every file of the work tree, with its bytes or link and whether it is executable. */
export function filesOf({ dir }, under = "") {
  return readdirSync(join(dir, under))
    .filter((name) => name !== ".git")
    .flatMap((name) => {
      const path = join(under, name);
      const stats = lstatSync(join(dir, path));
      if (stats.isDirectory()) return filesOf({ dir }, path);
      const content = stats.isSymbolicLink() ? readlinkSync(join(dir, path)) : readFileSync(join(dir, path), "latin1");
      return [[path, content, (stats.mode & 0o100) > 0]];
    });
}

/** The branch, the index and the files. */
export const stateOf = (r) => [r.head(), r.git("ls-files", "--stage", "-v"), r.status(), filesOf(r)];
