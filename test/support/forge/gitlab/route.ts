import * as z from "zod/mini";
import { Refusal } from "../double.ts";
import type { Hub, Pull, Repository, User } from "../hub.ts";
import { addReview } from "../reviews.ts";

export interface Call {
  hub: Hub;
  user: User;
  origin: string;
  repository: Repository;
  pull: Pull;
  /** What stands at each ":" of the route's line. */
  params: string[];
}

export interface Route {
  /** "METHOD path", where P stands for a project and M for one of its merge requests, and ":" for any segment. */
  line: string;
  /** Every parameter that the route takes. Any other is reported, where GitLab would ignore it. */
  input: z.ZodMiniType;
  serve(call: Call, input: never): unknown;
}

export const text = z.optional(z.string());
export const id = z.optional(z.int());
export const ids = z.optional(z.array(z.int()));
export const flag = z.optional(z.boolean());
export const state = z.optional(z.enum(["opened", "closed", "merged", "all"]));

export function route<Shape extends z.core.$ZodShape>(
  line: string,
  shape: Shape,
  serve: (call: Call, input: z.infer<z.ZodMiniObject<Shape>>) => unknown,
): Route {
  return { line, input: z.strictObject({ ...shape, page: text, per_page: text }), serve };
}

/** Outside a fence, lines that start with a slash act with the poster's rights, and are cut from the text. */
export function runQuickActions({ hub, user }: Call, pull: Pull, body: string): string {
  return body
    .replaceAll("\r", "")
    .trim()
    .replace(/^```[\s\S]+?\n```$|^\/(merge|approve|close)(?: .*)?$/gim, (all, action?: string) => {
      if (!action) return all;
      if (/merge/i.test(action)) hub.merge(pull);
      else if (/close/i.test(action)) hub.close(pull);
      else addReview(hub, pull, user.login, { verdict: "approved" });
      return "";
    });
}

export function requireHead({ hub, pull, user, repository }: Call, sha: string | undefined): void {
  if (!repository.writers.includes(user.login)) throw new Refusal(401, { message: "401 Unauthorized" });
  if (sha && sha !== hub.tipsOf(pull).head)
    throw new Refusal(409, { message: "SHA does not match HEAD of source branch" });
}
