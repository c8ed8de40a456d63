import { runtimeError } from "../../domain/failure.ts";
import type { Api } from "../http/api.ts";
import { type DraftMark, editedTitle } from "../shared/drafts.ts";
import { pullPath, readPull } from "../shared/repos-api.ts";
import type { Updating } from "../types.ts";

export const DRAFT: DraftMark = { prefix: "WIP: ", pattern: /^(?:(?:WIP:|\[WIP\])\s*)+/i };

export function updating(api: Api): Updating {
  return {
    async update(pull, edit) {
      // Gitea applies the text before it checks the target, so a bad target would leave the edit half done.
      if (edit.targetBranch) await api.write("PATCH", pullPath(pull), { base: edit.targetBranch });
      const text = { title: editedTitle(pull, edit, DRAFT), body: edit.description };
      if (text.title !== undefined || text.body !== undefined) await api.write("PATCH", pullPath(pull), text);
      const now = await readPull(api, pull);
      if (now.draft === (edit.draft ?? now.draft)) return now;
      throw runtimeError(
        `${api.site.host} marks drafts with a title prefix other than "WIP:".`,
        "Add or remove that prefix by giving the whole title.",
      );
    },
  };
}
