import { existsSync, readFileSync } from "node:fs";
import { firstLine, squeeze } from "../domain/text.ts";
import { LOG, type LoggedCommit, parseLogRecord } from "./log.ts";
import { type Git, runGit, superviseGit, tryGit, withEnv } from "./run.ts";

export interface CommitRequest {
  /** Null keeps the message that git prepared for a merge, cherry-pick or revert. */
  message: string | null;
  /** Marks the commit in the reflog. Hooks can change its message and tree, so nothing else identifies it. */
  tag: string;
  /** More commits follow at once, so housekeeping can wait for the last. */
  isFollowed: boolean;
}

export interface CommitRefusal {
  output: string;
  /** The hook that failed, if one did. */
  hook?: string;
  /** A program that is no hook failed, which for a commit is the signer. */
  isSignerFailed?: boolean;
}

const SEARCHED_REFLOG_ENTRIES = 200;
const FOREIGN_CHILD = /^\{"event":"child_start"(?!.*"argv":\["git","maintenance")/m;

interface CommitAttempt {
  refusal?: CommitRefusal;
  /** git ran no hook or other program, so the commit holds exactly the index. */
  isUndisturbed: boolean;
}

/** Runs the real `git commit`, with the user's hooks and signing. */
export async function commit(git: Git, { message, tag, isFollowed }: CommitRequest): Promise<CommitAttempt> {
  const trace = git.scratch.path("trace");
  const settings = [
    "core.logAllRefUpdates=true",
    "i18n.commitEncoding=UTF-8",
    ...(isFollowed ? ["maintenance.auto=false"] : []),
  ];
  const wording = message === null ? ["--no-edit", "--cleanup=strip"] : ["--cleanup=verbatim", "--file=-"];
  const { code, stdout, stderr } = await superviseGit(
    withEnv(git, { GIT_REFLOG_ACTION: tag, GIT_TRACE2_EVENT: trace }),
    [...settings.flatMap((setting) => ["-c", setting]), "commit", "--quiet", ...wording],
    { input: `${message ?? ""}\n` },
  );
  const events = existsSync(trace) ? readFileSync(trace, "utf8") : "";
  if (code === 0) return { isUndisturbed: events.includes('{"event":"exit"') && !FOREIGN_CHILD.test(events) };
  return { isUndisturbed: false, refusal: { output: `${stdout}${stderr}`.trim(), ...failedChild(events) } };
}

interface TraceEvent {
  sid: string;
  event: string;
  child_id?: number;
  hook_name?: string;
  code?: number;
}

// git's exit code and output do not say which hook refused; its event trace does.
function failedChild(trace: string): Omit<CommitRefusal, "output"> {
  const events = trace
    .split("\n")
    .filter((line) => /^\{"event":"child_(start|exit)".*\}$/.test(line))
    .map((line): TraceEvent => JSON.parse(line));
  const own = events.filter(({ sid }) => sid === events[0]?.sid);
  const failed = own.findLast(({ event, code }) => event === "child_exit" && code !== 0);
  const hook = own.find(({ event, child_id }) => event === "child_start" && child_id === failed?.child_id)?.hook_name;
  return { hook, isSignerFailed: failed !== undefined && hook === undefined };
}

/** The commit made under `tag`. If a post-commit hook amended it or added another, it is the last of them. */
export async function findTaggedCommit(
  git: Git,
  tag: string,
  parent: string | null,
): Promise<LoggedCommit | undefined> {
  const format = "--format=%gs%x00%H %P%n%B";
  // Fails on a branch with no commits, where nothing can be found.
  const { stdout } = await tryGit(git, [...LOG, "-g", "-z", `-n${SEARCHED_REFLOG_ENTRIES}`, format, "HEAD", "--"]);
  const fields = stdout.toString().split("\0");
  const tagged: LoggedCommit[] = [];
  for (let at = 0; at + 1 < fields.length; at += 2) {
    const entry = parseLogRecord(fields[at + 1] as string);
    // Hooks inherit the tag, so a stash or reset in one leaves a tagged entry too. Only a commit's repeats its subject.
    const isCommit = squeeze(fields[at] as string) === squeeze(`${tag}: ${firstLine(entry.message)}`);
    if (isCommit && entry.sha !== parent) tagged.push(entry);
  }
  return tagged[0] && { ...tagged[0], parents: tagged.at(-1)?.parents ?? [] };
}

/** Moves the current branch from `from` to `to`, only if it is still at `from`. Null makes it unborn again. */
export async function moveHead(git: Git, from: string, to: string | null, reason: string): Promise<void> {
  await runGit(git, ["update-ref", "-m", reason, ...(to ? ["HEAD", to] : ["-d", "HEAD"]), from]);
}
