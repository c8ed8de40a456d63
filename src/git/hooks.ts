import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { Failure } from "../domain/failure.ts";
import { maskSecrets } from "../domain/secrets/gate.ts";
import { mayAccess } from "../system/files.ts";
import { shellWords } from "../system/shell-words.ts";
import type { AnyIndex, Repository } from "./repository.ts";
import { superviseGit, tryGit, withEnv } from "./run.ts";

/** The user's hooks, for commits that `git commit` does not make. A hook that is not installed starts no process. */
export interface Hooks {
  has(name: string): boolean;
  /** The hook's output, masked, if it failed. It sees the index of `repo`, by default the user's own. */
  run(name: string, args: string[], options?: { input?: string; repo?: AnyIndex }): Promise<string | undefined>;
}

const SHOWN_OUTPUT_CHARS = 6000;
const USAGE_ERROR = 129;

export async function loadHooks(own: Repository): Promise<Hooks> {
  const configured = await tryGit(own, ["config", "--get-regexp", "^hook\\..*\\.event$"]);
  const events = new Set(configured.stdout.toString().match(/\S+$/gm));
  const pathOf = (name: string): string => resolve(own.hooksPath, name);
  const has = (name: string): boolean => events.has(name) || mayAccess(pathOf(name), "execute");
  return {
    has,
    async run(name, args, { input, repo = own } = {}) {
      if (!has(name)) return undefined;
      const git = withEnv(repo, { GIT_INDEX_FILE: repo.indexPath });
      const stdin = input === undefined ? [] : [`--to-stdin=${repo.scratch.file("input", input)}`];
      let finished = await superviseGit(git, ["hook", "run", "--ignore-missing", ...stdin, name, "--", ...args], {});
      // Before git 2.40, `hook run` cannot pass input. An alias starts the hook as git would, on Windows too.
      if (finished.code === USAGE_ERROR && finished.stderr.includes("to-stdin")) {
        const alias = `alias.scha-hook=!${shellWords([pathOf(name)], "posix")}`;
        finished = await superviseGit(git, ["-c", alias, "scha-hook", ...args], { input });
      }
      repo.signal?.throwIfAborted();
      if (finished.code === 0) return undefined;
      return (await maskSecrets(`${finished.stdout}${finished.stderr}`.trim())).slice(-SHOWN_OUTPUT_CHARS);
    },
  };
}

/** Runs `commit-msg`. Returns the message as the hook left it, with a final line break, or the hook's refusal. */
export async function runMessageHook(
  repo: Repository,
  hooks: Hooks,
  message: string,
): Promise<{ message: string; refusal?: string }> {
  const ended = `${message.replace(/\n+$/, "")}\n`;
  if (!hooks.has("commit-msg")) return { message: ended };
  const path = repo.scratch.file("COMMIT_EDITMSG", ended);
  const refusal = await hooks.run("commit-msg", [path]);
  const left = readFileSync(path, "utf8");
  return { message: left, refusal: refusal ?? (left.trim() === "" ? "It left the message empty." : undefined) };
}

/** Copies notes as the user's config says, and runs `post-rewrite`. Neither can undo the rewrite, so neither throws. */
export async function announceRewrite(
  repo: Repository,
  hooks: Hooks,
  kind: "amend" | "rebase",
  replaced: [oldSha: string, newSha: string][],
): Promise<string | undefined> {
  if (replaced.length === 0) return undefined;
  const input = replaced.map((pair) => `${pair.join(" ")}\n`).join("");
  await tryGit(repo, ["notes", "copy", `--for-rewrite=${kind}`], { input });
  return hooks.run("post-rewrite", [kind], { input });
}

export function hookRefused(name: string, output: string, hint: string): Failure {
  return new Failure("COMMIT_REJECTED", `The ${name} hook refused the commit:\n${output}`, hint);
}

/** As `runMessageHook`, for a message that nobody can be asked to correct. */
export async function requireMessageHook(repo: Repository, hooks: Hooks, given: string, hint: string): Promise<string> {
  const { message, refusal } = await runMessageHook(repo, hooks, given);
  if (refusal !== undefined) throw hookRefused("commit-msg", refusal, hint);
  return message;
}
