import type { CommitterSettings } from "../../config/committer-keys.ts";
import { messageOf } from "../../domain/failure.ts";
import type { Answerer } from "../drive.ts";
import type { Pi, PiContext, PiModel } from "./api.ts";
import { diagnose } from "./display.ts";

type ThinkingLevel = CommitterSettings["subagent_thinking_level"];

const SYSTEM_PROMPT = "You write git commits. You have no tools: answer from the text that you are given.";
const PATIENCE_MS = 600_000;

export function modelName({ provider, id }: PiModel): string {
  return `${provider}/${id}`;
}

/** Only among the models that the user has set up in pi, by `provider/id` or by id alone. */
export function findModel(ctx: PiContext, name: string): PiModel | undefined {
  const available = ctx.modelRegistry.getAvailable();
  return available.find((model) => modelName(model) === name) ?? available.find(({ id }) => id === name);
}

/** Answers pauses with the named model, or the conversation's, outside the conversation. */
export function modelAnswerer(pi: Pi, ctx: PiContext, name: string, thinking: ThinkingLevel): Answerer {
  return async ({ brief, requests, signal }) => {
    const named = name ? findModel(ctx, name) : undefined;
    const attempt = Math.max(...requests.map((request) => request.attempt));
    if (attempt > 1) diagnose(pi, ctx, `The model's answer was refused. This is attempt ${attempt}.`);
    else if (name && !named) diagnose(pi, ctx, `pi has no model ${name}, so the conversation's model is used.`);
    try {
      return await ask(pi, ctx, named ?? ctx.model, thinking, brief, signal);
    } catch (error) {
      if (!signal?.aborted) diagnose(pi, ctx, messageOf(error));
      throw error;
    }
  };
}

async function ask(
  pi: Pi,
  ctx: PiContext,
  model: PiModel | undefined,
  thinking: ThinkingLevel,
  brief: string,
  signal: AbortSignal | undefined,
): Promise<string> {
  if (!model) throw new Error("pi has no model selected.");
  const messages = [{ role: "user", content: brief, timestamp: Date.now() }];
  const limits = [AbortSignal.timeout(PATIENCE_MS), ...(signal ? [signal] : [])];
  const options = { signal: AbortSignal.any(limits), reasoning: thinking === "off" ? undefined : thinking };
  const { content, stopReason, errorMessage, usage } = await ctx.modelRegistry
    .streamSimple(model, { systemPrompt: SYSTEM_PROMPT, messages }, options)
    .result();
  if (stopReason === "error" || stopReason === "aborted")
    throw new Error(`${modelName(model)} failed: ${errorMessage ?? stopReason}`);
  pi.appendUsage?.({ kind: "commit", provider: model.provider, model: model.id, usage });
  return typeof content === "string" ? content : content.map(({ text }) => text ?? "").join("");
}
