import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { requireFromConda } from "./conda.ts";

const actionlint = join(requireFromConda("actionlint"), "bin", "actionlint");
process.exitCode = spawnSync(actionlint, { stdio: "inherit" }).status ?? 1;
