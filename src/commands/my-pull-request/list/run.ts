import { fileName } from "../../../domain/diff/paths.ts";
import { joinLines, oneLine, plural } from "../../../domain/text.ts";
import type { Command } from "../../../engine/command.ts";
import { findListedForges } from "../../../steps/pull-request/listing-scope.ts";
import { listMyPullRequests, readChecksByUrl } from "../../../steps/pull-request/my-pull-requests.ts";
import type { listPullRequests } from "../definition.ts";
import type { ListFields } from "./schema.ts";

export const command: Command<typeof listPullRequests, ListFields> = {
  blank: () => ({ scope: null, kinds: [], items: [] }),
  async run(ctx, _flags, report) {
    const { listScope: scope, listKinds: kinds } = ctx.config.myPullRequest;
    report({ scope, kinds });
    const forges = await findListedForges(ctx, scope);
    const pulls = await listMyPullRequests(ctx, forges, kinds);
    const checks = await readChecksByUrl(ctx, forges, pulls);
    const items = pulls.map(({ project, apiUrl: _apiUrl, ...pull }) => ({
      ...pull,
      checks: checks.get(pull.url) ?? null,
      repoName: fileName(project),
      projectPath: project,
    }));
    report({ items });
    return { status: "ok", summary: `${plural(pulls.length, "open pull request")}.` };
  },
  text: ({ error, summary, items }) => joinLines(!error && summary, ...items.map(describeItem)),
};

function describeItem(item: ListFields["items"][number]): string {
  const { projectPath, number, title, draft, roles, author, sourceBranch, targetBranch, checks, url } = item;
  return joinLines(
    `\n${projectPath}#${number} ${oneLine(title)}${draft ? " (draft)" : ""}`,
    `  ${roles.join(", ")}; by ${author}; ${sourceBranch} into ${targetBranch}; checks: ${checks ?? "unknown"}`,
    `  ${url}`,
  );
}
