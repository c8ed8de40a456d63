import { defineCommand } from "../../engine/command.ts";
import { DATES, FORGE_FLAGS, REPEATED_REPO, settingFlag } from "../shared-flags.ts";

export const listMyCommits = defineCommand({
  description: "List my commits on the forge",
  flags: {
    ...REPEATED_REPO,
    ...FORGE_FLAGS,
    "my-commit-scope": settingFlag("myCommit.scope", "account|workspace"),
    "my-commit-range": settingFlag("myCommit.range", "range"),
    ...DATES,
    "my-commit-author-aliases": settingFlag("myCommit.authorAliases", "names"),
    "my-commit-include-merge-commits": {
      ...settingFlag("myCommit.includeMergeCommits", "true|false"),
      type: "boolean",
      takesValue: true,
    },
    "my-commit-output-format": settingFlag("myCommit.outputFormat", "full|compact"),
    "my-commit-concurrency": settingFlag("myCommit.concurrency", "1-10"),
    "my-commit-request-delay-ms": settingFlag("myCommit.requestDelayMs", "0-5000"),
  },
});
