import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { findTicket } from "../../src/domain/message/ticket.ts";
import { didYouMean } from "../../src/domain/nearest.ts";
import { COMMAND_SYNONYMS, FLAG_SYNONYMS } from "../../src/domain/synonyms.ts";

const COMMANDS = ["commit", "undo", "push", "rewrite", "config resolve", "pull-request create", "pull-request review"];
const FLAGS = ["--all", "--no-push", "--no-commit", "--dry-run", "--commit-message", "--output", "-- PATH"];

test.each([
  ["amend", "commit --amend"],
  ["psuh", "push"],
  ["comit now", "commit"],
  ["squash main", "rewrite"],
  ["config", "config resolve"],
  ["pull-request craete", "pull-request create"],
  ["pull-request-create", "pull-request create"],
  ["pull-request view", undefined],
  ["pull", undefined],
  ["redo", undefined],
  ["constructor", undefined],
  ["--only", "-- PATH"],
  ["--dry", "--dry-run"],
  ["--dryrun", "--dry-run"],
  ["--json", "--output json"],
  ["--no-pull", undefined],
  ["--no-verify", undefined],
  ["--push", undefined],
  ["--signoff", undefined],
])("%s suggests %s", (typed, meant) => {
  const [known, synonyms] = typed.startsWith("-") ? [FLAGS, FLAG_SYNONYMS] : [COMMANDS, COMMAND_SYNONYMS];
  expect(didYouMean(typed, known, synonyms)).toBe(meant ? `Did you mean ${meant}?` : "");
});

test.each([
  ["fix/PROJ-123-2fa", "PROJ-123"],
  ["PROJ-123_login", "PROJ-123"],
  ["feature_PROJ-123", "PROJ-123"],
  ["FIX-PROJ-123", "PROJ-123"],
  ["BUG-12", "BUG-12"],
  ["fix: mend it (PROJ-12).", "PROJ-12"],
  ["MY_APP-12", "MY_APP-12"],
  ["INC-2024-0042-disk", "INC-2024-0042"],
  ["ABC-12-34", undefined],
  ["ABC-1.2", undefined],
  ["ABC-1.2x", undefined],
  ["REL-2024-01-15", undefined],
  ["ISO-8859-1 and SHA3-256 and AES-GCM-256 and CWE-79 and GHSA-2345-abcd-efgh and BSD-3-Clause", undefined],
])("the ticket in %s is %s", (text, ticket) => {
  expect(findTicket(text)).toBe(ticket);
});

test("a checkout with autocrlf keeps LF in prompts and scripts", () => {
  const paths = ["src/domain/message/task.md", "src/commands/skill/skill.md", ".ci/run"];
  const cwd = new URL("../..", import.meta.url);
  for (const path of paths) {
    const args = ["-c", "core.autocrlf=true", "cat-file", "--filters", `:${path}`];
    expect(execFileSync("git", args, { cwd, encoding: "utf8" })).toMatch(/^[^\r]+\n$/);
  }
});
