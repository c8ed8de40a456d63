import { homedir } from "node:os";
import { dirname, resolve } from "node:path";
import { findRoot } from "../work-tree.ts";
import type { Pi, PiContext, SessionEntry } from "./api.ts";

// What the session's entries say about repositories and goals. They outlive a reload, which our own memory would not.

interface Goal {
  id?: string;
  status?: string;
}

/** One folder for each repository: pi's own, then those in which the agent has written or edited a file. */
export function touchedFolders({ cwd, sessionManager }: PiContext): string[] {
  const messages = sessionManager.getBranch().flatMap(({ message }) => message ?? []);
  const failed = new Set(messages.filter(({ isError }) => isError).map(({ toolCallId }) => toolCallId));
  const roots = messages
    .flatMap(({ content }) => (Array.isArray(content) ? content : []))
    .filter(({ type, name, id }) => type === "toolCall" && (name === "write" || name === "edit") && !failed.has(id))
    .flatMap((call) => (typeof call.arguments?.path === "string" ? call.arguments.path : []))
    // pi's tools accept a leading @ and ~.
    .map((path) => resolve(cwd, path.replace(/^@/, "").replace(/^~(?=\/)/, homedir)))
    .flatMap((file) => findRoot(dirname(file)) ?? []);
  const own = findRoot(cwd);
  return [...(own ? [cwd] : []), ...new Set(roots.filter((root) => root !== own))];
}

/** Whether any goal is short of complete: active, paused, blocked or under audit. */
export function hasOpenGoal({ sessionManager }: PiContext): boolean {
  const statusOf = new Map<string | undefined, string>();
  let latest: string | undefined;
  for (const { id, status } of goalStates(sessionManager.getBranch())) {
    // An entry with no goal clears the latest one, which will then never complete.
    if (status === undefined) statusOf.delete(latest);
    else statusOf.set(id, status);
    latest = id;
  }
  return [...statusOf.values()].some((status) => status !== "complete");
}

/** pi does not list its extensions, so pi-goal is known by its entries, or by a command or tool named for goals. */
export function hasGoalExtension(pi: Pi, { sessionManager }: PiContext): boolean {
  const isNamed = [...pi.getCommands(), ...pi.getAllTools()].some(({ name }) => /goal/i.test(name));
  return isNamed || goalStates(sessionManager.getEntries()).length > 0;
}

/** How often a goal has turned complete. It counts every branch of the session, so moving between them adds none. */
export function countCompletedGoals({ sessionManager }: PiContext): number {
  const statusOf = new Map<string | undefined, string | undefined>();
  let count = 0;
  for (const { id, status } of goalStates(sessionManager.getEntries())) {
    if (status === "complete" && statusOf.get(id) !== "complete") count++;
    statusOf.set(id, status);
  }
  return count;
}

function goalStates(entries: SessionEntry[]): Goal[] {
  return entries
    .filter(({ type, customType }) => type === "custom" && customType === "pi-goal-state")
    .map(({ data }) => (data as { goal?: Goal | null } | undefined)?.goal ?? {});
}
