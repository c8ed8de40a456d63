import { configError } from "../../domain/failure.ts";
import type { Context } from "../../steps/context.ts";
import { type Edit, installRoot } from "../install/files.ts";
import { hostNamed } from "../install/host-name.ts";
import { editAgentSettings } from "./agent-settings.ts";
import type { HookFlags } from "./definition.ts";
import { editGitHooks } from "./git-hooks.ts";

const HOSTS = ["claude", "codex", "cursor", "git"] as const;

export function chosenHost({ host: typed, user }: HookFlags): (typeof HOSTS)[number] {
  const host = hostNamed(typed, HOSTS, "There are no hooks");
  if (host === "git" && user)
    throw configError("git hooks are installed one repository at a time.", "Leave out --user.");
  return host;
}

/** What the host's files should hold, with our hooks or without them. */
export async function hookEdits(ctx: Context, flags: HookFlags, isWanted: boolean): Promise<Edit[]> {
  const host = chosenHost(flags);
  return host === "git"
    ? editGitHooks(ctx, flags, isWanted)
    : [await editAgentSettings(ctx, await installRoot(ctx, flags.user), host, isWanted)];
}
