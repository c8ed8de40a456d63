import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** Changed files, and functions added to each, for diffs of about 3 KB, 580 KB and 2.2 MB. */
export const SIZES = {
  "3 files": { files: 3, functions: 5 },
  "200 files": { files: 200, functions: 18 },
  "5,000 files": { files: 5000, functions: 1 },
};

export function sourceText(file, from, count) {
  const one = (index) =>
    `export async function load${file}x${index}(client, key) {\n  const reply = await client.get(\`/items/${index}/\${key}\`);\n  return reply.ok ? reply.body : null;\n}\n`;
  return Array.from({ length: count }, (_, index) => one(from + index)).join("");
}

export const sourcePath = (file) => `src/part${Math.floor(file / 40)}/module${file}.js`;

/** A repository whose first commit is made by `start` and whose staged change by `change`. */
export function stagedRepository({ dir, env }, name, start, change) {
  const cwd = join(dir, name.replace(/\W+/g, "-"));
  mkdirSync(cwd);
  const git = (...args) => execFileSync("git", args, { cwd, env, maxBuffer: 2 ** 30 }).toString();
  const write = (path, content) => {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), content);
  };
  git("init", "-q", "-b", "work");
  write("README.md", "# Bench\n");
  start(write, git);
  git("add", "-A");
  git("commit", "-q", "-m", "chore: add the first files");
  git("gc", "-q");
  const base = git("rev-parse", "HEAD").trim();
  change(write, git);
  git("add", "-A");
  // git rereads files that are as new as the index, which a real change seldom is.
  execFileSync("sleep", ["1.1"]);
  git("status", "--porcelain");
  return { place: { cwd, env }, git, reset: () => git("reset", "-q", "--soft", base) };
}

export function editedFiles(workspace, name, { files, functions }) {
  const writeAll = (count) => (write) => {
    for (let file = 0; file < files; file++) write(sourcePath(file), sourceText(file, 0, count));
  };
  return stagedRepository(workspace, name, writeAll(2), writeAll(2 + functions));
}
