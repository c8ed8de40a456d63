import { closeSync, mkdirSync, openSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { StringDecoder } from "node:string_decoder";
import type { ShownCheck } from "../../domain/pull-request/feedback.ts";
import { LogExcerpt, plainLog } from "../../domain/pull-request/log-excerpt.ts";
import { shorten, squeeze } from "../../domain/text.ts";
import { ForgeError } from "../../forge/error.ts";
import type { Check, Forge, LogOutcome, LogRef } from "../../forge/types.ts";
import type { Context } from "../context.ts";

const EXCERPT_CHARS = 3000;
const ALL_EXCERPTS_CHARS = 15_000;
/** A matrix of jobs mostly fails for one reason, so the later ones are only named. */
const MOST_LOGS = 10;
/** Text is masked in small batches, since V8 is slow to free large strings. */
const BATCH_BYTES = 16 * 1024;
/** A longer line is cut between words. A private key is shorter too. */
const LONGEST_LINE_CHARS = 24 * 1024;

/** Each failed check with the part of its log that shows the failure. The whole goes, masked, into the session. */
export function readFailedChecks(ctx: Context, forge: Forge, failed: Check[]): Promise<ShownCheck[]> {
  const excerptChars = Math.min(EXCERPT_CHARS, ALL_EXCERPTS_CHARS / Math.min(failed.length, MOST_LOGS));
  return Promise.all(
    failed.map(async ({ name: rawName, log, summary = "", url = "" }, index) => {
      const name = shorten(squeeze(await ctx.mask(rawName)), 200);
      const saved = log && index < MOST_LOGS ? await saveLog(ctx, forge, log, { name, index }) : undefined;
      if (saved) return { name, source: saved.source, excerpt: saved.excerpt.render(excerptChars) };
      const excerpt = shorten(await ctx.mask(plainLog(summary)), index < MOST_LOGS ? excerptChars : 200);
      return { name, source: `no log${url && `; see ${squeeze(await ctx.mask(url))}`}`, excerpt };
    }),
  );
}

async function saveLog(
  ctx: Context,
  forge: Forge,
  log: LogRef,
  { name, index }: { name: string; index: number },
): Promise<{ source: string; excerpt: LogExcerpt } | undefined> {
  const folder = join(ctx.session.folder(), "logs");
  mkdirSync(folder, { recursive: true });
  const path = join(folder, `${index + 1}.log`);
  const [file, excerpt, decoder] = [openSync(path, "w"), new LogExcerpt(), new StringDecoder()];
  let [pending, size] = ["", 0];
  const flush = async (end: number): Promise<void> => {
    const lines = await ctx.mask(plainLog(pending.slice(0, end)));
    pending = pending.slice(end + 1);
    writeFileSync(file, `${lines}\n`);
    excerpt.add(lines);
  };
  let outcome: LogOutcome;
  try {
    outcome = await forge.streamLog(log, async (chunk) => {
      size += chunk.length;
      for (let start = 0; start < chunk.length; start += BATCH_BYTES) {
        pending += decoder.write(chunk.subarray(start, start + BATCH_BYTES));
        const end = pending.length < BATCH_BYTES / 2 ? -1 : batchEnd(pending);
        if (end > 0) await flush(end);
      }
    });
    if (pending) await flush(pending.length);
  } catch (error) {
    if (!(error instanceof ForgeError) || error.kind === "rate-limit") throw error;
    ctx.warn(`The log of ${name} could not be read. ${error.message}`);
    return undefined;
  } finally {
    closeSync(file);
  }
  if (outcome === "unavailable" || size === 0) return undefined;
  return { source: `${outcome === "cut" ? "start of the" : "whole"} log: ${path}`, excerpt };
}

/** Where to end a batch so that no secret lies across the cut, or -1 to wait for more. */
function batchEnd(text: string): number {
  const keyStart = text.lastIndexOf("-----BEGIN");
  const isInKey =
    keyStart >= 0 && text.length - keyStart < LONGEST_LINE_CHARS && !/-----END.*\n/.test(text.slice(keyStart));
  const lineEnd = text.lastIndexOf("\n", isInKey ? keyStart : text.length);
  if (lineEnd > 0 || text.length < LONGEST_LINE_CHARS * (isInKey ? 2 : 1)) return lineEnd;
  const wordEnd = Math.max(text.lastIndexOf("\r"), text.lastIndexOf(" "));
  return wordEnd > 0 ? wordEnd : text.length;
}
