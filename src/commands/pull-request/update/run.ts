import { configError, Failure } from "../../../domain/failure.ts";
import { joinLines, oneLine } from "../../../domain/text.ts";
import type { Command, FlagsOf } from "../../../engine/command.ts";
import type { Forge, PullRequest } from "../../../forge/types.ts";
import type { Context } from "../../../steps/context.ts";
import { editEffect, seenFieldsSlot } from "../../../steps/journal/pull-request.ts";
import { checkGiven } from "../../../steps/pull-request/content.ts";
import { applyEdit, EDITABLE, type Edit, editableFields, planEdit } from "../../../steps/pull-request/edit.ts";
import { fetchPullRequest } from "../../../steps/pull-request/fetch.ts";
import { assertOpen, checkedOutBranch, type FoundPull, findPullRequest } from "../../../steps/pull-request/find.ts";
import { assertSameChange, loadForReview, type PullUnderReview } from "../../../steps/pull-request/review.ts";
import { askForNewText } from "../../../steps/pull-request/reword.ts";
import { noteBaseOf } from "../../../steps/pull-request/target.ts";
import type { updatePullRequest } from "./definition.ts";
import type { UpdateFields } from "./schema.ts";

type Flags = FlagsOf<typeof updatePullRequest>;

export const command: Command<typeof updatePullRequest, UpdateFields> = {
  blank: () => ({
    url: null,
    title: null,
    description: null,
    targetBranch: null,
    draft: null,
    changed: [],
    dryRun: false,
  }),
  async run(ctx, flags, report) {
    report({ dryRun: ctx.isDryRun });
    const given = await editFromFlags(ctx, flags);
    const found = await findPullRequest(ctx, flags.url);
    const { forge } = found;
    const written = given ? undefined : await writeNewText(ctx, found);
    const edit = given ?? (written?.edit as Edit);

    const now = await forge.read(found.ref);
    report({ url: now.url });
    assertOpen(ctx, now);
    if (written) assertSameChange(ctx, written.subject, now);
    const scope = written?.subject ?? { key: "pull-request:" };
    const seen = await ctx.session.read(seenFieldsSlot(scope), () => editableFields(now));
    const plan = planEdit(now, seen, edit, given ? "typed" : "description");
    if (plan.overtaken.length > 0) {
      const hint = "To replace that all the same, run the command again.";
      throw new Failure(
        "REPOSITORY_MOVED",
        `Someone has changed the ${plan.overtaken.join(" and ")} of ${now.url} meanwhile.`,
        hint,
      );
    }
    if (plan.remaining.targetBranch) await assertTargetExists(forge, now, plan.remaining.targetBranch);

    let pull = { ...now, ...plan.remaining };
    if (!ctx.isDryRun) {
      await ctx.session.effect(editEffect(scope), {
        async act() {
          pull = await applyEdit(ctx, forge, now, plan);
          return true;
        },
      });
      const source = await checkedOutBranch(found, pull);
      if (source) await noteBaseOf(ctx, source, pull);
    }
    const after = editableFields(pull);
    const changed = EDITABLE.filter((field) => edit[field] !== undefined && after[field] !== seen[field]);
    const [title, description] = await Promise.all([ctx.mask(pull.title), ctx.mask(pull.description)]);
    report({ title, description, targetBranch: pull.targetBranch, draft: pull.draft, changed });
    const what = changed.map(
      (field) => ({ targetBranch: "target branch", draft: "draft state" })[field as string] ?? field,
    );
    const done = ctx.isDryRun ? "Would update" : "Updated";
    return {
      status: "ok",
      summary: changed.length > 0 ? `${done} the ${what.join(", ")}.` : "It is that way already.",
    };
  },
  text: ({ error, summary, title, description, targetBranch, draft, url, dryRun }) =>
    joinLines(
      !error && summary,
      title && `${oneLine(title)} (${draft ? "draft, " : ""}into ${targetBranch})`,
      dryRun && description,
      !error && url,
    ),
};

/** Undefined when no flag says what to change. */
async function editFromFlags(ctx: Context, flags: Flags): Promise<Edit | undefined> {
  const targetBranch = flags["target-branch"]?.trim();
  if (targetBranch === "") throw configError("--target-branch is empty.", "Name a branch of the project.");
  const edit = {
    ...(await checkGiven(ctx, flags)),
    targetBranch,
    draft: flags.ready ? false : flags.draft || undefined,
  };
  return Object.values(edit).some((value) => value !== undefined) ? edit : undefined;
}

async function writeNewText(ctx: Context, found: FoundPull): Promise<{ subject: PullUnderReview; edit: Edit }> {
  const subject = await loadForReview(ctx, "pull-request", async (scope) => {
    const now = await found.forge.read(found.ref);
    assertOpen(ctx, now);
    ctx.session.record(seenFieldsSlot(scope), editableFields(now));
    return fetchPullRequest(ctx, found.forge, now);
  });
  const source = await checkedOutBranch(found, subject.pull);
  if (source && source.repo.head !== subject.pull.headSha)
    ctx.warn(`${source.repo.branch} differs from what is pushed. The text describes what the pull request holds.`);
  return { subject, edit: await askForNewText(ctx, subject) };
}

/** The forges answer a wrong name with errors that do not say so. */
async function assertTargetExists(forge: Forge, pull: PullRequest, name: string): Promise<void> {
  const hint = "Pass --target-branch with another branch of that project.";
  if (name === pull.sourceBranch && !pull.fromFork)
    throw configError(`A pull request cannot go from ${name} to itself.`, hint);
  if (!(await forge.branch(pull.project, name))) throw configError(`${pull.project} has no branch ${name}.`, hint);
}
