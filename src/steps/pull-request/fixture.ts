import * as z from "zod/mini";
import { configError, messageOf } from "../../domain/failure.ts";
import { parseJson } from "../../domain/json.ts";
import { LIMITS } from "../../domain/limits.ts";
import type { PullRequestRef } from "../../forge/types.ts";
import { readUserText } from "../../system/files.ts";
import type { Context } from "../context.ts";
import type { FetchedPull } from "../journal/pull-request.ts";
import { toFetchedPull } from "./fetch.ts";

const text = (otherwise = ""): z.ZodMiniType<string> => z._default(z.string("must be a string"), otherwise);
const DIFF = "must be the output of git diff";

const Fixture = z.object(
  {
    diff: z.string(DIFF).check(z.regex(/^diff --git /m, DIFF)),
    title: text(),
    description: text(),
    author: text(),
    sourceBranch: text("source"),
    targetBranch: text("main"),
    headSha: text(),
    withheld: z._default(z.array(z.string("must be a string"), "must be a list"), []),
  },
  "must be a JSON object",
);

/** A pull request from a file, in place of the forge. */
export function readFixture(ctx: Context, path: string, ref: PullRequestRef, url: string): Promise<FetchedPull> {
  const { diff, withheld, ...fields } = parseFixture(readUserText(path, "the fixture", LIMITS.heldDiffChars), path);
  const unknown = { draft: false, fromFork: false, baseSha: "", startSha: "", updatedAt: "" };
  return toFetchedPull(
    ctx,
    { ...ref, ...unknown, ...fields, url, state: "open" },
    { text: diff, withheld, truncated: false },
  );
}

function parseFixture(json: string, path: string): z.infer<typeof Fixture> {
  try {
    const { data, error } = Fixture.safeParse(parseJson(json));
    if (data) return data;
    throw new Error(error.issues.map(({ path, message }) => `${path.join(".") || "it"} ${message}`).join("; "));
  } catch (error) {
    throw configError(
      `Cannot use the fixture ${path}: ${messageOf(error)}.`,
      'Write it as {"title": "…", "diff": "diff --git …"}.',
    );
  }
}
