import { setTimeout as sleep } from "node:timers/promises";
import { configError } from "../../domain/failure.ts";
import { ForgeError, RateLimitError } from "../../forge/error.ts";
import type { Forge, PullRequestRef, Standing } from "../../forge/types.ts";
import type { Context } from "../context.ts";

/** Under the ten minutes that an agent's shell allows at most. */
const DEFAULT_SECONDS = 540;
const FIRST_PAUSE_MS = 1000;
const LONGEST_PAUSE_MS = 30_000;
const BACK_OFF = 1.5;

/** When the waiting ends, as a time like `Date.now()`. Undefined without `--wait`. */
export function waitDeadline({ wait, timeout }: { wait: boolean; timeout: string | undefined }): number | undefined {
  if (timeout !== undefined && !(wait && /^\d{1,6}$/.test(timeout)))
    throw configError(
      "--timeout takes a whole number of seconds, and needs --wait.",
      "For example: --wait --timeout 100",
    );
  return wait ? Date.now() + Number(timeout ?? DEFAULT_SECONDS) * 1000 : undefined;
}

export const hasPendingCheck = ({ pull, checks }: Standing): boolean =>
  pull.state === "open" && checks.some(({ state }) => state === "pending");

/** Reads the standing, and again at growing intervals while `isUnsettled`. At the deadline the last one stands. */
export async function awaitStanding(
  ctx: Context,
  forge: Forge,
  ref: PullRequestRef,
  deadline: number | undefined,
  isUnsettled: (standing: Standing) => boolean | Promise<boolean>,
): Promise<Standing> {
  if (deadline === undefined) return forge.standing(ref);
  let last: Standing | undefined;
  for (let pause = FIRST_PAUSE_MS; ; pause = Math.min(pause * BACK_OFF, LONGEST_PAUSE_MS)) {
    let problem: ForgeError | undefined;
    try {
      last = await forge.standing(ref);
      if (!(await isUnsettled(last))) return last;
    } catch (error) {
      if (!(error instanceof RateLimitError) && !(last && isTemporary(error))) throw error;
      problem = error;
    }
    const earliest = problem instanceof RateLimitError ? problem.liftsAt : 0;
    if (Math.max(Date.now(), earliest) >= deadline) {
      if (!last) throw problem;
      ctx.warn(
        problem ? `The wait ended early. ${problem.message} ${problem.hint}` : "The wait reached its time limit.",
      );
      return last;
    }
    const ms = Math.max(Math.min(Date.now() + pause, deadline), earliest) - Date.now();
    ctx.progress(`Waiting. The next look is in ${Math.ceil(ms / 1000)} s`);
    await sleep(Math.max(ms, 0), undefined, { signal: ctx.signal });
  }
}

/** A lost connection or a server's bad minute should not end a long wait. */
function isTemporary(error: unknown): error is ForgeError {
  return error instanceof ForgeError && (["connection", "time-limit"].includes(error.kind) || error.status >= 500);
}
