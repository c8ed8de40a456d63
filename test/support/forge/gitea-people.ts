import { setTimeout as sleep } from "node:timers/promises";
import type { Json } from "./github/description.ts";
import type { Place, PullActions, TestReview, TestUser } from "./types.ts";

export const PASSWORD = "only-for-this-test-1A!";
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

async function submitForm(webUrl: string, login: string, path: string, fields: Record<string, string>): Promise<void> {
  const cookies = new Map<string, string>();
  async function visit(page: string, form?: Record<string, string>): Promise<void> {
    const response = await fetch(webUrl + page, {
      redirect: "manual",
      headers: { cookie: [...cookies].map((pair) => pair.join("=")).join("; ") },
      ...(form && { method: "POST", body: new URLSearchParams({ ...form, _csrf: cookies.get("_csrf") ?? "" }) }),
    });
    if (response.status >= 400) throw new Error(`Gitea: ${page} gave ${response.status}`);
    for (const line of response.headers.getSetCookie()) {
      const [name = "", value = ""] = line.split(/[=;]/);
      cookies.set(name, value);
    }
  }
  await visit("/user/login", { user_name: login, password: PASSWORD });
  await visit("/");
  await visit(path, fields);
}

export function actionsOn(call: Call, webUrl: string, project: string, number: number): PullActions {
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
    // The API cannot do this, so the thread's writer does it on the web page.
    async resolveThread(place) {
      const [{ id, user }] = await commentsAt(place);
      const form = { origin: "timeline", action: "Resolve", comment_id: `${id}` };
      await submitForm(webUrl, user.login, `/${project}/issues/resolve_conversation`, form);
    },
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
