import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { linesOf } from "../../domain/diff/parse.ts";
import { showPath } from "../../domain/diff/paths.ts";
import { configError } from "../../domain/failure.ts";
import type { Guidance } from "../../domain/message/prompt.ts";
import type { Finding } from "../../domain/review/answer.ts";
import { describeFinding } from "../../domain/review/prompt.ts";
import { assertCleanText } from "../../domain/secrets/gate.ts";
import { shorten, squeeze } from "../../domain/text.ts";
import type { Repository } from "../../git/repository.ts";
import { loadDismissals, storeDismissal } from "../../receipts/dismissals.ts";
import { lstatIfPresent } from "../../system/files.ts";
import type { Context } from "../context.ts";
import { blockedRoundSlot, dismissalEffect, dismissalsSlot } from "../journal/review.ts";
import type { ReviewTarget } from "./review.ts";

const MESSAGE_CHARS = 300;
const MOST_TOLD = 20;
const NOTE = "The user has dismissed the findings listed as such. Report one again only if its reason no longer holds.";

/** Records the user's word that findings of the blocked review are wrong. */
export async function dismissFindings(
  ctx: Context,
  repo: Repository,
  numbers: string[],
  typedReason: string | undefined,
): Promise<void> {
  if (numbers.length === 0 && typedReason === undefined) return;
  const reason = squeeze(typedReason ?? "");
  if (numbers.length === 0 || reason === "") {
    throw configError(
      "--dismiss and --reason go together.",
      "Give the finding's number, and the user's reason why it is wrong.",
    );
  }
  await assertCleanText(reason, "(reason)", ctx.secrets);
  const blocked = ctx.session.recall(blockedRoundSlot(repo));
  const known = ctx.session.recall(dismissalsSlot(repo)) ?? [];
  const fresh = numbers
    .flatMap((typed) => typed.split(","))
    .flatMap((typed) => {
      const finding = blocked?.findings.find(({ number }) => number === Number(typed));
      if (blocked && finding) return { ...finding, reason, round: blocked.key };
      if (known.some(({ number, round }) => number === Number(typed) && (!blocked || round === blocked.key))) return [];
      throw configError(
        blocked
          ? `The blocked review has no finding ${shorten(typed, 20)}.`
          : "This session has no blocked review, and a secret cannot be dismissed.",
        blocked
          ? `Its findings are: ${blocked.findings.map(({ number }) => number).join(", ") || "none"}.`
          : "Resume without --dismiss.",
      );
    });
  if (ctx.isDryRun) return;
  for (const dismissal of fresh) {
    await ctx.session.effect(dismissalEffect(dismissal), {
      async act() {
        const { filePath: path, message, quote } = dismissal;
        const unquoted = shorten(quote?.trim() ? message.replaceAll(quote.trim(), "…") : message, MESSAGE_CHARS);
        if (path)
          storeDismissal(repo, { path, lineHash: await hashOfLine(repo, dismissal), message: unquoted, reason });
        ctx.session.record(dismissalsSlot(repo), [...(ctx.session.recall(dismissalsSlot(repo)) ?? []), dismissal]);
        return true as const;
      },
    });
  }
}

async function lineHasher(): Promise<(line: string) => string> {
  const { createHash } = await import("node:crypto");
  return (line) => createHash("sha256").update(squeeze(line)).digest("hex").slice(0, 16);
}

/** Undefined if the line is not known, and the dismissal then goes with any later change of the file. */
async function hashOfLine(
  { root }: Repository,
  { filePath = "", lineNumber, quote }: Finding,
): Promise<string | undefined> {
  const file = resolve(root, filePath);
  if (!lineNumber || !file.startsWith(root) || !lstatIfPresent(file)?.isFile()) return undefined;
  const line = readFileSync(file, "utf8").split("\n")[lineNumber - 1];
  // The file may have been edited since the review, and then the number points elsewhere.
  const isQuoted = !quote || squeeze(line ?? "").includes(squeeze(quote.replace(/^[-+]/, "")));
  return line?.trim() && isQuoted ? (await lineHasher())(line) : undefined;
}

/** Tells a review what the user has dismissed on the lines that it shows. */
export async function dismissalNotes(
  ctx: Context,
  repo: Repository,
  { key, files }: Pick<ReviewTarget, "key" | "files">,
): Promise<Guidance[]> {
  const own = ctx.session.recall(dismissalsSlot(repo)) ?? [];
  const told = own.map(
    (dismissal) => `${describeFinding({ ...dismissal, number: undefined })}\nReason: ${dismissal.reason}`,
  );
  const stored = loadDismissals(repo).filter(
    ({ path, reason }) => !own.some((other) => other.filePath === path && other.reason === reason),
  );
  const paths = new Set(stored.map(({ path }) => path));
  for (const file of paths.size > 0 ? (await files()).filter(({ path }) => paths.has(path)) : []) {
    const hashes = new Set(Array.from(linesOf(file.body), ({ text }) => text).map(await lineHasher()));
    const relevant = stored.filter(({ path, lineHash }) => path === file.path && (!lineHash || hashes.has(lineHash)));
    told.push(...relevant.map(({ message, reason }) => `${showPath(file.path)}: ${message}\nReason: ${reason}`));
  }
  if (told.length === 0) return [];
  return [
    { text: NOTE, materials: [{ title: "dismissed findings", subject: key, text: told.slice(-MOST_TOLD).join("\n") }] },
  ];
}
