import { describeFinding } from "../../domain/review/prompt.ts";
import { joinLines, listPaths, listSome } from "../../domain/text.ts";
import type { Envelope } from "../../engine/envelope.ts";
import { describeCommit } from "../commit/made.ts";
import type { PipelineFields } from "./schema.ts";

export const PIPELINE_OUTPUT = {
  blank: blankResult,
  text: resultText,
  stateFile: { name: "bridge-state.json", content: stateOf },
};

function blankResult(): PipelineFields {
  return {
    phase: "preflight",
    repositoryPath: null,
    commitMessage: null,
    commitMessageSource: null,
    score: null,
    threshold: null,
    reviewDecision: null,
    reviewSummary: null,
    reviewDetails: [],
    dismissedFindings: [],
    unreviewedCommits: [],
    summarizedFiles: [],
    didCommit: false,
    didPush: false,
    commitSha: null,
    commits: [],
    hookChangedFiles: [],
    pullRequestCreation: null,
    passHistory: { enabled: false, eventType: null, filePath: null },
    pullRequestSummary: { enabled: false, generated: false, outputFilePath: null, error: null },
  };
}

function resultText(result: PipelineFields & Envelope): string {
  const { error, commits, hookChangedFiles, pullRequestCreation, pullRequestSummary } = result;
  const unreviewed = result.unreviewedCommits.map(({ sha, subject }) => `${sha.slice(0, 7)} ${subject}`);
  return joinLines(
    !error && result.summary,
    result.reviewDecision === "pass" && `Review ${result.score}/10: ${result.reviewSummary}`,
    ...result.reviewDetails.map(describeFinding),
    ...result.dismissedFindings.map((finding) => `Dismissed: ${describeFinding(finding)}`),
    ...commits.map(describeCommit),
    unreviewed.length > 0 && `Not reviewed: ${listSome(unreviewed)}`,
    !error && commits.length === 0 && result.commitMessage && `Message: ${result.commitMessage}`,
    hookChangedFiles.length > 0 && `Changed by hooks: ${listPaths(hookChangedFiles)}`,
    error && result.didPush && "Pushed.",
    pullRequestCreation?.url && `Pull request (${pullRequestCreation.status}): ${pullRequestCreation.url}`,
    pullRequestSummary.outputFilePath && `Branch summary: ${pullRequestSummary.outputFilePath}`,
  );
}

/** The content of `bridge-state.json`. */
function stateOf(result: PipelineFields): object {
  const { commitMessage, commitMessageSource, score, reviewDecision, reviewSummary, reviewDetails } = result;
  const { didCommit, didPush, commitSha, pullRequestCreation } = result;
  const review = {
    reviewCompleted: reviewDecision !== null,
    reviewScore: score,
    reviewDecision,
    reviewSummary,
    reviewDetails,
  };
  return {
    version: 1,
    commitMessage,
    commitMessageSource,
    ...review,
    didCommit,
    didPush,
    commitSha,
    pullRequestCreation,
  };
}
