import { setTimeout as sleep } from "node:timers/promises";
import type { Json } from "./github/description.ts";
import type { Place, PullActions, TestReview, TestUser } from "./types.ts";

const EVENTS = {
  commented: "COMMENT",
  approved: "APPROVED",
  "changes-requested": "REQUEST_CHANGES",
  pending: "PENDING",
};

type Call = (method: string, path: string, body?: object, authorization?: string) => Promise<Json>;

export function giteaCaller(url: string, adminToken: string): Call {
  return async (method, path, body, authorization = `token ${adminToken}`) => {
    const headers = { authorization, "content-type": "application/json" };
    const response = await fetch(`${url}/api/v1${path}`, { method, headers, body: JSON.stringify(body) });
    const text = await response.text();
    if (!response.ok) throw new Error(`Gitea: ${method} ${path} gave ${response.status} ${text}`);
    return text && JSON.parse(text);
  };
}

export function actionsOn(call: Call, project: string, number: number): PullActions {
  const path = `/repos/${project}/pulls/${number}`;

  async function review(
    { token }: TestUser,
    { verdict = "commented", body, comments = [] }: TestReview,
  ): Promise<void> {
    const placed = comments.map(({ line, side, ...rest }) => ({
      ...rest,
      [side === "old" ? "old_position" : "new_position"]: line,
    }));
    // Gitea wants a text for anything but an approval or a review with inline comments.
    const needsText = verdict === "pending" || verdict === "changes-requested";
    const fields = { event: EVENTS[verdict], body: body ?? (needsText ? "See above." : ""), comments: placed };
    await call("POST", `${path}/reviews`, fields, `token ${token}`);
  }

  async function commentsAt(place: Place): Promise<Json[]> {
    const reviews: Json[] = await call("GET", `${path}/reviews`);
    const lists = await Promise.all(reviews.map(({ id }) => call("GET", `${path}/reviews/${id}/comments`)));
    return lists.flat().filter((c) => c.path === place.path && (c.position || c.original_position) === place.line);
  }

  return {
    review,
    async reply(user, place, body) {
      const [first] = await commentsAt(place);
      await review(user, { comments: [{ ...place, body, side: first.position ? "new" : "old" }] });
    },
    comment: ({ token }, body) =>
      call("POST", `/repos/${project}/issues/${number}/comments`, { body }, `token ${token}`),
    async deleteThread(place) {
      for (const { id } of await commentsAt(place)) await call("DELETE", `/repos/${project}/issues/comments/${id}`);
    },
    resolveThread: () => Promise.reject(new Error("Gitea's API cannot resolve a thread")),
    async merge({ token }, method = "merge") {
      for (let tries = 0; ; tries++) {
        try {
          return await call("POST", `${path}/merge`, { Do: method }, `token ${token}`);
        } catch (error) {
          if (tries === 100 || !/try again later/i.test(String(error))) throw error;
          await sleep(200);
        }
      }
    },
    close: () => call("PATCH", path, { state: "closed" }),
  };
}
