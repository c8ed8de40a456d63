import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { toolCache } from "../../../scripts/conda.ts";

const PACKAGE = "@earendil-works/pi-coding-agent";
const VERSION = "1.12.0";

/** The words that start the real pi. Without them, CI fails and others are told. */
export function findPi(): string[] | undefined {
  const prefix = toolCache(`pi-${VERSION}`);
  if (!existsSync(prefix)) install(prefix);
  if (existsSync(prefix)) return [process.execPath, join(prefix, "node_modules/.bin/pi")];
  const problem = "npm could not install pi";
  if (process.env.CI === "true") throw new Error(problem);
  process.stderr.write(`\n*** SKIPPING THE TESTS IN THE REAL PI: ${problem}. ***\n\n`);
  return undefined;
}

/** Test files run side by side, so each installs apart and the first to finish gives its folder the final name. */
function install(prefix: string): void {
  const own = `${prefix}-${process.pid}`;
  const args = ["install", "--prefix", own, "--ignore-scripts", "--no-audit", "--no-fund", `${PACKAGE}@${VERSION}`];
  mkdirSync(own, { recursive: true });
  try {
    const { status } = spawnSync("npm", args, { cwd: own, stdio: ["ignore", 2, 2] });
    if (status === 0 && !existsSync(prefix)) renameSync(own, prefix);
  } finally {
    rmSync(own, { recursive: true, force: true });
  }
}
