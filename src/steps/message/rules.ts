import { findCommitlintFiles } from "../../config/commitlint/find.ts";
import { findRule } from "../../domain/message/commitlint/describe.ts";
import type { Commitlint } from "../../domain/message/commitlint/types.ts";
import type { MessageRules } from "../../domain/message/rules.ts";
import { findTicket } from "../../domain/message/ticket.ts";
import { signOffLine } from "../../domain/message/trailers.ts";
import type { Repository } from "../../git/repository.ts";
import { runGit } from "../../git/run.ts";
import type { Context } from "../context.ts";
import { commitlintSlot, signOffSlot } from "../journal/message.ts";
import type { MessageSettings } from "./settings.ts";

/** The rules that the settings and the repository's commitlint config state. */
export async function loadStatedRules(
  ctx: Context,
  repo: Repository,
  branch: string | null,
  settings: MessageSettings,
): Promise<MessageRules> {
  const { protocol, pattern, customTypes, allowedScopes, ...tickets } = settings.validation;
  return {
    structure: settings.structure,
    enforcesStructure: settings.isStructureChosen,
    scope: settings.scope,
    protocol,
    pattern: pattern
      ? (await import("../../system/pattern.ts")).limitedPattern(pattern, "commitMessage.validation.pattern")
      : undefined,
    customTypes,
    allowedScopes,
    ticket: tickets.extractTicketIdFromBranch ? findTicket(branch ?? "") : undefined,
    requiresTicket: tickets.requireTicketIdInMessage,
    lint: await loadCommitlint(ctx, repo),
    signOff: settings.signOff ? await ownSignOff(ctx, repo) : undefined,
  };
}

/**
 * The user's own words answer to the settings. `commit` takes them as they are otherwise. The other commands also apply
 * the commitlint rules, to fail before a review, unless the config has exemptions that only its code can tell.
 */
export function rulesForProvided({ config }: Context, stated: MessageRules, takesAnyWords: boolean): MessageRules {
  const { lint } = stated;
  const applied = lint && (takesAnyWords || lint.hasOwnIgnores) ? { ...lint, rules: [] } : lint;
  return { ...stated, lint: applied, allowedScopes: config.commitMessage.validation.allowedScopes };
}

async function loadCommitlint(ctx: Context, repo: Repository): Promise<Commitlint | undefined> {
  const { lint, problem } = await ctx.session.read(commitlintSlot(repo), async () => {
    const files = findCommitlintFiles(repo.root);
    return files.length === 0 ? {} : (await import("../../config/commitlint/read.ts")).readCommitlint(repo.root, files);
  });
  if (problem) ctx.warn(problem);
  if (lint) ctx.debug(`message rules: ${lint.rules.length} from ${lint.file}${lint.isPartial ? ", read in part" : ""}`);
  return lint;
}

/** The line that `git commit --signoff` would add. */
export function ownSignOff(ctx: Context, repo: Repository): Promise<string> {
  return ctx.session.read(signOffSlot(repo), async () => {
    const identity = await runGit(repo, ["var", "GIT_COMMITTER_IDENT"]);
    return signOffLine(identity.slice(0, identity.lastIndexOf(">") + 1));
  });
}

/** Whether the agent has to write the sign-off itself, for which it needs the committer's name. */
export function lacksSignOff({ lint, signOff }: MessageRules): boolean {
  const demands = [findRule(lint, "signed-off-by"), findRule(lint, "trailer-exists")];
  return (
    !signOff &&
    demands.some((rule) => rule && !rule.isNegated && /^signed-off/i.test(String(rule.value ?? "signed-off")))
  );
}
