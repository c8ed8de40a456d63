import { readFileSync } from "node:fs";
import { configError } from "../../domain/failure.ts";
import type { Command } from "../../engine/command.ts";
import { countPages, pagePath, readManifest } from "../../session/folder.ts";
import type { brief } from "./definition.ts";
import type { BriefFields } from "./schema.ts";

export const command: Command<typeof brief, BriefFields> = {
  blank: () => ({ page: null, pageCount: null, text: null }),
  async run(_ctx, flags, report) {
    const folder = flags.session;
    readManifest(folder);
    const [page, pageCount] = [Number(flags.page ?? 1), countPages(folder)];
    if (pageCount === 0) throw configError("This session has no brief.", "Resume it to see where it stands.");
    if (!Number.isInteger(page) || page < 1 || page > pageCount) {
      throw configError(`The brief has no page ${flags.page}.`, `Pass --page with a number from 1 to ${pageCount}.`);
    }
    report({ page, pageCount, text: readFileSync(pagePath(folder, page), "utf8") });
    return { status: "ok", summary: `Page ${page} of ${pageCount}.` };
  },
  text: ({ text }) => text?.replace(/\n$/, "") ?? "",
};
