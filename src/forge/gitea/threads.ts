import * as z from "zod/mini";
import type { Api } from "../http/api.ts";
import { pullPath, Reviews, User } from "../shared/repos-api.ts";
import type { PullRequestRef } from "../types.ts";

const ReviewComment = z.object({
  id: z.number(),
  pull_request_review_id: z.number(),
  body: z.string(),
  user: User,
  resolver: User,
  created_at: z.string(),
  path: z.string(),
  diff_hunk: z.string(),
  /** The line's number in the new file, or 0. */
  position: z.number(),
  original_position: z.number(),
});
type ReviewComment = z.infer<typeof ReviewComment>;
export type Review = z.infer<typeof Reviews>[number];
type Conversation = [ReviewComment, ...ReviewComment[]];

export function commentsOf(api: Api, ref: PullRequestRef, reviewId: number | string): Promise<ReviewComment[]> {
  return api.get(`${pullPath(ref)}/reviews/${reviewId}/comments`, z.array(ReviewComment));
}

/** The submitted reviews. Gitea has no threads, but shows the comments on one line as one conversation. */
export async function readReviews(
  api: Api,
  ref: PullRequestRef,
): Promise<{ reviews: Review[]; conversations: Conversation[] }> {
  const reviews = (await api.list(`${pullPath(ref)}/reviews`, Reviews)).filter(({ state }) => state !== "PENDING");
  const lists = reviews.filter((review) => review.comments_count).map(({ id }) => commentsOf(api, ref, id));
  const comments = (await Promise.all(lists)).flat().sort((a, b) => a.id - b.id);
  const byLine = Map.groupBy(
    comments,
    ({ position, original_position, path }) => `${position} ${original_position} ${path}`,
  );
  return { reviews, conversations: [...byLine.values()] as Conversation[] };
}

export function isResolved([first]: Conversation): boolean {
  return Boolean(first.resolver);
}
