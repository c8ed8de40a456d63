import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { delimiter, join } from "node:path";
import { installFromConda, toolCache } from "../../../scripts/conda.ts";

const PACKAGE = "@earendil-works/pi-coding-agent";
const VERSION = "1.11.0";

/** The words that start the real pi, on the Node 22 that it needs. Without them, CI fails and others are told. */
export function findPi(): string[] | undefined {
  const node = installFromConda("nodejs=22");
  const prefix = toolCache(`pi-${VERSION}`);
  if (node && !existsSync(prefix)) install(node, prefix);
  if (node && existsSync(prefix)) return [join(node, "bin/node"), join(prefix, "node_modules/.bin/pi")];
  const problem = node ? "npm could not install pi" : "Node 22 could not be installed with micromamba";
  if (process.env.CI === "true") throw new Error(problem);
  process.stderr.write(`\n*** SKIPPING THE TESTS IN THE REAL PI: ${problem}. ***\n\n`);
  return undefined;
}

/** Test files run side by side, so each installs apart and the first to finish gives its folder the final name. */
function install(node: string, prefix: string): void {
  const own = `${prefix}-${process.pid}`;
  const env = { ...process.env, PATH: [join(node, "bin"), process.env.PATH].join(delimiter) };
  const args = ["install", "--prefix", own, "--ignore-scripts", "--no-audit", "--no-fund", `${PACKAGE}@${VERSION}`];
  mkdirSync(own, { recursive: true });
  try {
    const { status } = spawnSync("npm", args, { cwd: own, env, stdio: ["ignore", 2, 2] });
    if (status === 0 && !existsSync(prefix)) renameSync(own, prefix);
  } finally {
    rmSync(own, { recursive: true, force: true });
  }
}
