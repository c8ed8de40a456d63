import { loadCommitterSettings, reachesMinChanges } from "../../config/committer-file.ts";
import type { CommitterSettings } from "../../config/committer-keys.ts";
import { plural } from "../../domain/text.ts";
import type { Answerer } from "../drive.ts";
import { fingerprint } from "../fingerprint.ts";
import { run } from "../library/run.ts";
import { changedPaths, findRoot } from "../work-tree.ts";
import type { Pi, PiContext } from "./api.ts";
import { CUSTOM_TYPE, diagnose, notify, openWidget } from "./display.ts";
import { touchedFolders } from "./history.ts";
import { modelAnswerer } from "./model.ts";
import { levelOf, NOTHING, type Report, reportError, reportResult } from "./report.ts";

export interface CommitRequest {
  message?: string;
  verbatim?: string;
  /** A trigger asked, and not the user or the agent. */
  isAutomatic?: boolean;
  /** Cancels the commit, unless it has gone to the background. */
  signal?: AbortSignal;
}

interface Job extends CommitRequest {
  ctx: PiContext;
  controller: AbortController;
  isInBackground: boolean;
  /** Lets the caller go on. Only the first call counts. */
  release(report: Report): void;
}

/** Runs the `commit` command for one pi session, one request at a time. */
export class Committer {
  /** From /commit-model. It wins over `subagent_model`; "" is the conversation's model. */
  chosenModel: string | undefined;
  private queue: Promise<void> = Promise.resolve();
  private readonly jobs = new Set<Job>();
  /** The changes that the last commit left behind when it failed or was cancelled. */
  private givenUpOn: string | undefined;
  private isClosing = false;
  private readonly pi: Pi;

  constructor(pi: Pi) {
    this.pi = pi;
  }

  get hasBackgroundWork(): boolean {
    return [...this.jobs].some(({ isInBackground }) => isInBackground);
  }

  /** Resolves when the commit has ended, or when its content is fixed and the rest goes on in the background. */
  commit(ctx: PiContext, request: CommitRequest): Promise<Report> {
    return new Promise((release) => {
      const job: Job = { ...request, ctx, release, controller: new AbortController(), isInBackground: false };
      const abort = (): void => void (job.isInBackground || job.controller.abort());
      if (job.signal?.aborted) abort();
      job.signal?.addEventListener("abort", abort);
      this.jobs.add(job);
      this.queue = this.queue.then(async () => {
        const report = await this.perform(job).catch(reportError);
        job.signal?.removeEventListener("abort", abort);
        this.jobs.delete(job);
        release(report);
      });
    });
  }

  /** Returns whether there was anything to cancel. */
  cancel(): boolean {
    for (const { controller } of this.jobs) controller.abort();
    return this.jobs.size > 0;
  }

  /** The model is pi's, so pi has to stay until the last commit is made. */
  finish(): Promise<void> {
    this.isClosing = true;
    return this.queue;
  }

  private async perform(job: Job): Promise<Report> {
    const settings = await loadCommitterSettings(job.ctx.cwd);
    const folders = touchedFolders(job.ctx);
    if (folders.length === 0 && !job.isAutomatic) throw new Error(`${job.ctx.cwd} is not in a git repository.`);
    const changed = await findChanges(folders, job);
    // Otherwise a failure's message would start a turn, whose end would start the same commit, for ever.
    if (changed.size === 0 || (job.isAutomatic && fingerprint(changed) === this.givenUpOn)) return NOTHING;

    const report = await this.runCommand(job, settings, changed);
    if (job.isInBackground) this.announce(job.ctx, report, settings);
    this.givenUpOn =
      report.status === "committed" ? undefined : fingerprint(await findChanges(folders, { isAutomatic: true }));
    return report;
  }

  private async runCommand(job: Job, settings: CommitterSettings, changed: Map<string, string[]>): Promise<Report> {
    const { ctx, controller } = job;
    const count = [...changed.values()].flat().length;
    const files = plural(count, "file");
    // Without a UI, pi exits after one reply, and nobody would hear the result.
    const isLarge = ctx.hasUI && settings.async_threshold > 0 && count >= settings.async_threshold;
    const askModel = modelAnswerer(
      this.pi,
      ctx,
      this.chosenModel ?? settings.subagent_model,
      settings.subagent_thinking_level,
    );
    // By the first pause, the content of every repository is fixed.
    const answer: Answerer = (questions) => {
      job.isInBackground = isLarge;
      if (isLarge) job.release({ status: "background", text: `Committing ${files} in the background.` });
      return askModel(questions);
    };

    const widget = openWidget(ctx, `Committing ${files}`, () => this.cancel() && job.isInBackground);
    const wording = job.verbatim ? { verbatim: job.verbatim } : { message: job.message || undefined };
    const { result } = await run(
      "commit",
      { repo: [...changed.keys()], all: true, "keep-snapshot": true, ...wording },
      { cwd: ctx.cwd, answer, signal: controller.signal, onProgress: widget.step },
    );
    widget.close();
    for (const warning of result.warnings) if (warning.startsWith("The agent")) diagnose(this.pi, ctx, warning);
    return reportResult(job.isInBackground ? "Background commit" : "Commit", result, controller.signal.aborted);
  }

  private announce(ctx: PiContext, report: Report, settings: CommitterSettings): void {
    notify(ctx, report.text, levelOf(report));
    if (!settings.notify_async_completion) return;
    const triggerTurn = !this.isClosing && report.status !== "cancelled";
    this.pi.sendMessage(
      { customType: CUSTOM_TYPE, content: report.text, display: false },
      { deliverAs: "followUp", triggerTurn },
    );
  }
}

/** The changed paths of each folder's repository that has any, or for a trigger, enough. */
async function findChanges(folders: string[], { isAutomatic }: CommitRequest): Promise<Map<string, string[]>> {
  const changed = new Map<string, string[]>();
  for (const folder of folders) {
    const settings = await loadCommitterSettings(folder);
    const paths = await changedPaths(findRoot(folder) as string, settings.exclude_patterns);
    if (isAutomatic ? reachesMinChanges(paths, settings) : paths.length > 0) changed.set(folder, paths);
  }
  return changed;
}
