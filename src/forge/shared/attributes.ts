import * as z from "zod/mini";
import { onStatus } from "../error.ts";
import type { Api } from "../http/api.ts";
import type { Attributes, Opening, PullRequestRef } from "../types.ts";
import { heldAttributes, issuePath, pullPath, repoPath } from "./repos-api.ts";

const Labels = z.array(z.object({ name: z.string() }));
const Milestones = z.array(z.object({ id: z.number(), number: z.optional(z.number()), title: z.string() }));

export function sameName(a: string, b: string): boolean {
  return a.toLowerCase() === b.toLowerCase();
}

/** GitHub and GitLab create a label that does not exist, so a misspelt one is left out. */
export async function existingLabels(api: Api, labelsPath: string, wanted: string[]): Promise<string[]> {
  if (wanted.length === 0) return [];
  const labels = await api.list(labelsPath, Labels).catch(onStatus([403, 404], () => undefined));
  if (!labels) return wanted;
  return labels.map(({ name }) => name).filter((name) => wanted.some((label) => sameName(label, name)));
}

/** The writes by which GitHub and Gitea differ. */
interface AttributeWrites {
  addLabels(labels: string[]): Promise<void>;
  addAssignees(assignees: string[]): Promise<void>;
}

/** For GitHub and Gitea. A refusal costs only that one write, and comes back in the forge's words. */
export async function writeAttributes(
  api: Api,
  pull: PullRequestRef,
  { labels, assignees, milestone, reviewers }: Attributes,
  writes: AttributeWrites,
): ReturnType<Opening["applyAttributes"]> {
  const refusals: string[] = [];
  const note = onStatus([400, 403, 404, 422], (error) => void refusals.push(error.message));
  if (labels.length > 0) await writes.addLabels(labels).catch(note);
  if (assignees.length > 0) await writes.addAssignees(assignees).catch(note);
  const picked = milestone ? await setMilestone(api, pull, milestone).catch(note) : undefined;
  for (const reviewer of reviewers) {
    const team = reviewer.split("/")[1];
    const body = team ? { team_reviewers: [team] } : { reviewers: [reviewer] };
    await api.write("POST", `${pullPath(pull)}/requested_reviewers`, body).catch(note);
  }
  return { held: heldAsAsked(await heldAttributes(api, pull), milestone, picked), refusals };
}

/** A title wins over a number, since milestones have titles like "2027". */
export function pickMilestone<T extends { title: string }>(
  milestones: T[],
  wanted: string,
  numberOf: (milestone: T) => number,
): T | undefined {
  return (
    milestones.find(({ title }) => sameName(title, wanted)) ??
    milestones.find((milestone) => String(numberOf(milestone)) === wanted)
  );
}

/** Callers compare what is held with what they asked for, so a milestone that was given by number comes back so. */
export function heldAsAsked(held: Attributes, wanted: string, picked: { title: string } | undefined): Attributes {
  return picked?.title === held.milestone ? { ...held, milestone: wanted } : held;
}

async function setMilestone(api: Api, pull: PullRequestRef, wanted: string): Promise<{ title: string } | undefined> {
  const milestones = await api.list(`${repoPath(pull.project)}/milestones`, Milestones);
  const found = pickMilestone(milestones, wanted, ({ number, id }) => number ?? id);
  if (found) await api.write("PATCH", issuePath(pull), { milestone: found.number ?? found.id });
  return found;
}
