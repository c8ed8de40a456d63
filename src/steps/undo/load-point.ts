import { existsSync, readFileSync } from "node:fs";
import * as z from "zod/mini";
import { configError, type Failure, messageOf } from "../../domain/failure.ts";
import { isRecord } from "../../domain/text.ts";
import type { Repository } from "../../git/repository.ts";
import { UNDO_FORMAT, type UndoPoint, undoPointPath } from "./undo-point.ts";

const sha = z.string().check(z.regex(/^[0-9a-f]{40,64}$/));
const state = z.string().check(z.regex(/^\d{6} [0-9a-f]{40,64}$/));
const entries = z.array(z.object({ gitPath: z.string(), before: state, after: state }));
const branch = z.nullable(z.string());
const tip = { tip: sha, isPushed: z.optional(z.boolean()) };

const undoPoint = z.union([
  z.object({
    ...tip,
    branch,
    parent: z.nullable(sha),
    isMerge: z.boolean(),
    rawBefore: z.optional(z.string()),
    rawCommitted: z.optional(z.string()),
    intended: z.optional(z.array(z.string())),
    startedOn: z.optional(branch),
  }),
  z.object({
    ...tip,
    move: z.object({
      kind: z.enum(["rewrite", "amend", "sync"]),
      branch,
      from: sha,
      to: sha,
      index: entries,
      marks: z.array(z.tuple([z.string(), z.enum(["assume-unchanged", "skip-worktree", "intent-to-add"])])),
      files: entries,
      replacements: z.array(z.object({ from: sha, to: sha })),
      sources: z.array(sha),
      cutFrom: z.optional(z.object({ before: branch, after: branch })),
    }),
  }),
]);

export function loadUndoPoint(repo: Repository): UndoPoint | undefined {
  const path = undoPointPath(repo);
  if (!existsSync(path)) return undefined;
  const damaged = (cause: string): Failure =>
    configError(
      `The undo file ${path} is damaged: ${cause}.`,
      "Delete it. Nothing has changed, and git reflog shows where the branch was before.",
    );
  let stored: unknown;
  try {
    stored = JSON.parse(readFileSync(path, "utf8"));
  } catch (error) {
    throw damaged(error instanceof SyntaxError ? "it is not JSON" : messageOf(error));
  }
  if (isRecord(stored) && Number(stored.version) > UNDO_FORMAT) {
    throw configError(
      `${path} has format ${stored.version}, not ${UNDO_FORMAT}.`,
      "Undo with the version that made the commits.",
    );
  }
  const parsed = undoPoint.safeParse(stored);
  if (!parsed.success) throw damaged("it does not describe a run");
  return parsed.data;
}
