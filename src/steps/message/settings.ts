import type { CommitterSettings } from "../../config/committer-file.ts";
import type { Config } from "../../config/settings.ts";
import type { Context } from "../context.ts";

export type MessageSettings = Config["commitMessage"];

/** The one place for message defaults. A committer file fills in whatever the config leaves unset. */
export function messageSettings({ config, sources }: Context, committer?: CommitterSettings): MessageSettings {
  const own = config.commitMessage;
  if (!committer) return own;
  const unlessSet = <T>(key: string, configured: T, otherwise: T): T =>
    `commitMessage.${key}` in sources ? configured : otherwise;
  const { protocol, customTypes, allowedScopes } = own.validation;
  return {
    ...own,
    structure: unlessSet("structure", own.structure, committer.detailed_body ? "subjectBody" : "subjectOnly"),
    matchRepoStyle: unlessSet("matchRepoStyle", own.matchRepoStyle, committer.match_repo_style),
    deterministicFallback: unlessSet(
      "deterministicFallback",
      own.deterministicFallback,
      committer.deterministic_fallback,
    ),
    validation: {
      ...own.validation,
      protocol: unlessSet("validation.protocol", protocol, own.skill.path ? "none" : own.skill.id),
      customTypes: unlessSet("validation.customTypes", customTypes, committer.custom_types),
      allowedScopes: unlessSet("validation.allowedScopes", allowedScopes, committer.allowed_scopes),
    },
  };
}
