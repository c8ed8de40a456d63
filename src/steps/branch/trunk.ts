import type { Context } from "../context.ts";

/** A branch that is published only when the user says so. */
export function isTrunk({ config }: Context, name: string, defaultBranch: string | undefined): boolean {
  return name === defaultBranch || config.pullRequestCreation.skipBranches.includes(name);
}

/** A branch that others build on, and that is therefore never rebased or forced. */
export function isSharedBranch(ctx: Context, name: string, defaultBranch: string | undefined): boolean {
  return isTrunk(ctx, name, defaultBranch) || name.startsWith("release/");
}
