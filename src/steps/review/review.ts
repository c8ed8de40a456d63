import { existsSync } from "node:fs";
import { readSkillFile } from "../../config/skill-file.ts";
import type { FileDiff } from "../../domain/diff/parse.ts";
import { fileInEachFolder, showPath } from "../../domain/diff/paths.ts";
import { packParts, type ShowOptions, showFiles } from "../../domain/diff/render.ts";
import { SUMMARY } from "../../domain/diff/summarize.ts";
import { Failure } from "../../domain/failure.ts";
import type { Guidance } from "../../domain/message/prompt.ts";
import { type Material, WrongAnswer } from "../../domain/prompt.ts";
import type { Finding, Review } from "../../domain/review/answer.ts";
import { combineReviews, contradictionIn, passes, placeFinding, topScoreFor } from "../../domain/review/findings.ts";
import { type ReviewRules, reviewPrompt } from "../../domain/review/prompt.ts";
import { checklistFor } from "../../domain/review/skills.ts";
import { listSome, once } from "../../domain/text.ts";
import type { Turn } from "../../session/turns.ts";
import type { Context } from "../context.ts";
import { partsSlot, reviewRulesSlot } from "../journal/review.ts";

const RULES_FILES = ["AGENTS.md", "CLAUDE.md"];

/** What a review is of: a snapshot, commits, a fix or a pull request. */
export interface ReviewTarget extends ShowOptions {
  key: string;
  /** `code-review` by default. */
  purpose?: string;
  rules: ReviewRules;
  /** How the brief names the diff, and which shortened views it replaces. */
  material: Pick<Material, "title" | "subject">;
  /** Masked and summarised. Called only when a request is written or a finding needs placing. */
  files(): Promise<FileDiff[]>;
  earlierFindings?: Finding[];
  context?: Material[];
  /** More sentences for the task, and the data that they refer to. */
  notes?(): Promise<Guidance[]>;
}

export interface ReviewProgress {
  /** Set once every part is answered, or any one part blocks. */
  review: Review | undefined;
  /** The answer to each part, where there is one. */
  answers: (Review | undefined)[];
  /** Files with any of their diff in a part that has no answer. */
  unreadPaths: string[];
}

/** The review settings, with the user's skill file read. Recorded, so that a resume asks by the same rules. */
export function loadReviewRules(ctx: Context, root: string): Promise<ReviewRules> {
  const { threshold, language, skill } = ctx.config.review;
  return ctx.session.read(reviewRulesSlot({ root }), () => ({
    threshold,
    language,
    skill: skill.id,
    customSkill: readSkillFile(ctx, "review", root),
    tuning: skill.promptTuning,
    rulesRoot: root,
  }));
}

/** Offers one turn for each part of the diff. It does not pause. */
export async function offerReview(ctx: Context, request: ReviewTarget): Promise<ReviewProgress> {
  const { key, rules, material, context = [] } = request;
  const { maxDiffChars, maxParts } = ctx.config.review;
  const parts = once(async () => packParts(showFiles(await request.files(), request), maxDiffChars));
  const pathsByPart = await ctx.session.read(partsSlot(request), async () => {
    const unshown = (await request.files()).filter(({ summarizedAs }) => summarizedAs === SUMMARY.tooLarge);
    if (unshown.length > 0)
      throw tooLarge(`Too large to review: ${listSome(unshown.map(({ path }) => showPath(path)))}.`, "");
    const { length } = await parts();
    if (length > maxParts) {
      throw tooLarge(
        `The review needs ${length} parts, and review.maxParts is ${maxParts}.`,
        ", or raise review.maxParts",
      );
    }
    return (await parts()).map(({ paths }) => paths);
  });

  const checklist = once(() => checklistFor(rules.skill, pathsByPart.flat()));
  const rulesFiles = once(() => (rules.rulesRoot ? nearestRulesFiles(rules.rulesRoot, pathsByPart.flat()) : []));
  const answers: (Review | undefined)[] = [];
  for (const index of pathsByPart.keys()) {
    const title =
      pathsByPart.length > 1 ? `${material.title}, part ${index + 1} of ${pathsByPart.length}` : material.title;
    const answer = await ctx.turns.offer<Review>({
      key: `${key}:part-${index + 1}`,
      purpose: request.purpose ?? "code-review",
      kind: "review",
      prompt: async () => {
        const diff = { ...material, title, text: (await parts())[index]?.text || "No file changed." };
        const earlierFindings = index === 0 ? request.earlierFindings : undefined;
        const notes = (await request.notes?.()) ?? [];
        return reviewPrompt(rules, {
          diff,
          checklist: checklist(),
          earlierFindings,
          context: [...context, ...notes.flatMap(({ materials }) => materials)],
          rulesFiles: rulesFiles(),
          notes: notes.map(({ text }) => text),
        });
      },
      ...answerReader(request),
    });
    answers.push(answer);
  }

  const given = answers.filter((answer) => answer !== undefined);
  const isDecided = given.length === answers.length || given.some((answer) => !passes(answer, rules.threshold));
  return {
    review: isDecided ? combineReviews(given) : undefined,
    unreadPaths: pathsByPart.filter((_, index) => !answers[index]).flat(),
    answers,
  };
}

/** An answer that contradicts itself is asked for again. If the last attempt still does, the review blocks. */
function answerReader({ rules, files }: ReviewTarget): Pick<Turn<Review>, "parse" | "fallback"> {
  let contradictory: Review | undefined;
  return {
    async parse(content) {
      const { review, isRefused } = await (await import("../../domain/review/answer.ts")).parseReview(content);
      const shown = review.details.some(({ quote }) => quote) ? await files() : [];
      const placed = { ...review, details: review.details.map((finding) => placeFinding(finding, shown)) };
      const contradiction = contradictionIn(placed, isRefused, rules.threshold);
      if (!contradiction) return placed;
      contradictory = placed;
      throw new WrongAnswer(contradiction, "REVIEW_BLOCKED");
    },
    fallback: () =>
      contradictory && { ...contradictory, score: Math.min(rules.threshold, topScoreFor(contradictory.details)) },
  };
}

function nearestRulesFiles(root: string, paths: string[]): string[] {
  const nearest = new Map<string, string | undefined>();
  const findFrom = (folder: string): string | undefined => {
    if (!nearest.has(folder)) {
      const own = RULES_FILES.map((name) => folder + name).find((path) => existsSync(`${root}/${path}`));
      nearest.set(folder, own ?? (folder ? findFrom(folderOf(folder.slice(0, -1))) : undefined));
    }
    return nearest.get(folder);
  };
  return [...new Set(fileInEachFolder(paths).map(folderOf).map(findFrom))].filter((path) => path !== undefined);
}

const folderOf = (path: string): string => path.slice(0, path.lastIndexOf("/") + 1);

function tooLarge(message: string, otherWay: string): Failure {
  const hint = `Make the change smaller, or list files that need no review in review.exclude${otherWay}.`;
  return new Failure("DIFF_TOO_LARGE", message, hint);
}

export function reviewBlocked({ score, summary }: Review, threshold: number, hint: string): Failure {
  return new Failure(
    "REVIEW_BLOCKED",
    `The review scored ${score}, and must be over ${threshold}. ${summary}`.trim(),
    hint,
  );
}
