import { createHash } from "node:crypto";
import { join } from "node:path";
import { configError } from "../../domain/failure.ts";
import { fillTemplate } from "../../domain/text.ts";
import type { Command } from "../../engine/command.ts";
import { applyEdits, describeFiles, installRoot, readIfPresent, warnIfPathIsLocal } from "../install/files.ts";
import type { InstallFields } from "../install/schema.ts";
import type { installSkill } from "./definition.ts";
import template from "./skill.md";

const SKILL_FOLDERS = [".agents/skills", ".claude/skills"];

export const command: Command<typeof installSkill, InstallFields> = {
  blank: () => ({ files: [] }),
  text: describeFiles,
  async run(ctx, flags, report) {
    const root = await installRoot(ctx, flags.user);
    const paths = SKILL_FOLDERS.map((folder) => join(root, folder, "smart-commit", "SKILL.md"));
    const edited = paths.find((path) => isEdited(readIfPresent(path)));
    if (edited && !flags.force) {
      throw configError(
        `${edited} holds text that skill install did not write.`,
        "Move it away, or add --force to replace it.",
      );
    }
    const content = sealed(fillTemplate(template, { scha: ctx.spell() }));
    applyEdits(
      paths.map((path) => ({ path, content })),
      report,
    );
    warnIfPathIsLocal(ctx, flags.user);
    return { status: "ok", summary: "The skill is installed. Ask your agent to review or commit a change." };
  },
};

/** The checksum lets a later version replace its own text, and nobody else's. */
function sealed(body: string): string {
  return `${body}\n\n<!-- installed ${createHash("sha256").update(body).digest("hex").slice(0, 12)} -->\n`;
}

function isEdited(content: string | undefined): boolean {
  return !!content && content !== sealed(content.replace(/\n\n<!-- installed \w+ -->\n$/, ""));
}
