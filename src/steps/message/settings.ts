import type { CommitterSettings } from "../../config/committer-keys.ts";
import type { Config } from "../../config/settings.ts";
import type { Context } from "../context.ts";

export type MessageSettings = Config["commitMessage"] & {
  /** Someone chose the structure, so it is enforced. Our default is only asked for. */
  isStructureChosen: boolean;
  /** Someone chose a style, so the repository's history does not. */
  isStyleChosen: boolean;
};

/** The one place for message defaults. For `commit`, a committer file fills in whatever the config leaves unset. */
export function messageSettings(ctx: Context, committer?: CommitterSettings): MessageSettings {
  const own = ctx.config.commitMessage;
  const { protocol, customTypes, allowedScopes } = own.validation;
  const namesParts = own.scope === "required" || customTypes.length > 0 || allowedScopes.length > 0;
  const isStyleChosen = isSet(ctx, "skill.id") || own.skill.path !== "" || protocol !== "none" || namesParts;
  const isStructureChosen = isSet(ctx, "structure");
  if (!committer) return { ...own, isStructureChosen, isStyleChosen };

  const unlessSet = <T>(key: string, configured: T, otherwise: T): T => (isSet(ctx, key) ? configured : otherwise);
  return {
    ...own,
    isStructureChosen: isStructureChosen || !committer.detailed_body,
    // The file is that of a tool for conventional commits.
    isStyleChosen: isStyleChosen || committer.path !== undefined,
    structure: unlessSet("structure", own.structure, committer.detailed_body ? "subjectBody" : "subjectOnly"),
    matchRepoStyle: unlessSet("matchRepoStyle", own.matchRepoStyle, committer.match_repo_style),
    deterministicFallback: unlessSet(
      "deterministicFallback",
      own.deterministicFallback,
      committer.deterministic_fallback,
    ),
    validation: {
      ...own.validation,
      customTypes: unlessSet("validation.customTypes", customTypes, committer.custom_types),
      allowedScopes: unlessSet("validation.allowedScopes", allowedScopes, committer.allowed_scopes),
    },
  };
}

/** Whether someone set this key of `commitMessage`. */
export function isSet({ sources }: Context, key: string): boolean {
  return `commitMessage.${key}` in sources;
}
