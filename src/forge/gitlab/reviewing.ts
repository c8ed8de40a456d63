import * as z from "zod/mini";
import { onStatus } from "../error.ts";
import type { Api } from "../http/api.ts";
import { bodyWithSuggestion } from "../shared/suggestion.ts";
import type { Comment, InlineComment, PullRequest, PullRequestRef, Reviewing } from "../types.ts";
import { Approvals, type Me, notAllowedTo, requestPath, User } from "./replies.ts";

const Notes = z.array(z.object({ id: z.number(), body: z.string(), type: z.nullish(z.string()), author: User }));

export function reviewing(api: Api, me: () => Promise<Me>): Reviewing {
  async function myNotes(ref: PullRequestRef, inline: boolean): Promise<Comment[]> {
    const [notes, { id }] = await Promise.all([api.list(`${requestPath(ref)}/notes`, Notes, { sort: "asc" }), me()]);
    return notes
      .filter(({ author, type }) => author.id === id && (type === "DiffNote") === inline)
      .map((note) => ({ id: note.id, body: note.body }));
  }

  return {
    myComments: (ref) => myNotes(ref, false),
    myInlineComments: (ref) => myNotes(ref, true),
    addComment: (ref, body) => api.write("POST", `${requestPath(ref)}/notes`, { body }),
    editComment: (ref, { id, body }) => api.write("PUT", `${requestPath(ref)}/notes/${id}`, { body }),

    // Discussions, one by one. Publishing drafts in bulk would also publish those that the user typed.
    async addInlineComments(pull, comments) {
      const refused: number[] = [];
      for (const [index, comment] of comments.entries()) {
        await api
          .write("POST", `${requestPath(pull)}/discussions`, {
            body: bodyWithSuggestion(comment, "suggestion:-0+0"),
            position: position(pull, comment),
          })
          .catch(onStatus([400, 422], () => refused.push(index)));
      }
      return refused;
    },

    async hasApproved(pull) {
      const [{ approved_by }, { id }] = await Promise.all([api.get(`${requestPath(pull)}/approvals`, Approvals), me()]);
      return (approved_by ?? []).some(({ user }) => user.id === id);
    },

    approve: (pull) =>
      api.write("POST", `${requestPath(pull)}/approve`, { sha: pull.headSha }).catch(notAllowedTo("approve", pull)),
  };
}

function position(pull: PullRequest, { path, oldPath, oldLine, newLine }: InlineComment): object {
  return {
    position_type: "text",
    base_sha: pull.baseSha,
    start_sha: pull.startSha,
    head_sha: pull.headSha,
    old_path: oldPath,
    new_path: path,
    old_line: oldLine ?? undefined,
    new_line: newLine ?? undefined,
  };
}
