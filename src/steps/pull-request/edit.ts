import { createHash } from "node:crypto";
import type { Content } from "../../domain/pull-request/content.ts";
import { inert, type TextKind } from "../../forge/inert.ts";
import type { Forge, PullRequest, PullRequestEdit } from "../../forge/types.ts";
import type { Context } from "../context.ts";
import type { EditableFields } from "../journal/pull-request.ts";

export interface Edit extends Partial<Content> {
  targetBranch?: string;
  draft?: boolean;
}

export const EDITABLE = ["title", "description", "targetBranch", "draft"] as const;
type Editable = keyof EditableFields;

const DRAFT_PREFIX = /^(?:(?:draft:|\[draft\]|\(draft\)|wip:|\[wip\])\s*)+/i;

/** The forges trim a text and change its line ends, and two of them mark a draft in its title. */
function comparable(field: Editable, value: string | boolean): string {
  const text = String(value).replaceAll("\r", "").trim();
  return createHash("sha256")
    .update(field === "title" ? text.replace(DRAFT_PREFIX, "") : text)
    .digest("hex");
}

/** As digests, since a description may hold a secret that a session must not. */
export function editableFields(pull: PullRequest): EditableFields {
  return Object.fromEntries(EDITABLE.map((field) => [field, comparable(field, pull[field])])) as EditableFields;
}

interface PlannedEdit {
  /** Only what the pull request does not hold yet. */
  remaining: PullRequestEdit;
  /** Fields that someone else has changed since `seen`, which this edit would overwrite. */
  overtaken: Editable[];
}

export function planEdit(now: PullRequest, seen: EditableFields, edit: Edit, kind: TextKind): PlannedEdit {
  const asPosted = (text: string | undefined) => (text === undefined ? undefined : inert(text, kind));
  const wanted = { ...edit, title: asPosted(edit.title), description: asPosted(edit.description) };
  const held = editableFields(now);
  const differing = EDITABLE.filter((field) => {
    const value = wanted[field];
    return value !== undefined && comparable(field, value) !== held[field];
  });
  return {
    remaining: Object.fromEntries(differing.map((field) => [field, wanted[field]])),
    overtaken: differing.filter((field) => held[field] !== seen[field]),
  };
}

/** Sends only what is still to do, so a repeat after a kill writes nothing. */
export async function applyEdit(
  ctx: Context,
  forge: Forge,
  now: PullRequest,
  { remaining }: PlannedEdit,
): Promise<PullRequest> {
  if (Object.keys(remaining).length === 0) return now;
  ctx.progress(`Updating ${now.url}`);
  return forge.update(now, remaining);
}
